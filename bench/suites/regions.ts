import { decodeLabels, encodeLabels, labelLegend, type Roi, scoreMasks } from "thermologit/labels";
import { renderFrame, renderOverlay, segmentationReport } from "thermologit/plot";
import { matchObjects, measureRegions, outlines } from "thermologit/regions";
import { findRegion, isFeatureless, simulateScenes } from "thermologit/segment";
import type { Frame } from "thermologit/thermal";
import { startTable } from "../harness.js";
import { medianMilliseconds } from "../timing.js";

const WIDTHS = [160, 640, 2048];

/** Words: `steps`, `report`. */
export async function run(words: string[]): Promise<void> {
  if (words.length === 0 || words.includes("steps")) await timeSteps();
  if (words.length === 0 || words.includes("report")) await timeReport();
}

function stepsOn(frame: Frame): Record<string, () => unknown> {
  const { mask } = findRegion(frame);
  const everything = { ...mask, indexes: mask.indexes.map(() => 1) };
  const bytes = encodeLabels(mask);
  const [{ median }] = measureRegions(frame, everything);
  const rois = Array.from({ length: 100 }, (_, i): Roi => {
    const corner = (step: number) =>
      [(((i % 10) + step) * frame.width) / 10, ((Math.floor(i / 10) + step) * frame.height) / 10] as const;
    return { name: `${i}`, kind: "ellipse", points: [corner(0), corner(1)] };
  });
  return {
    isFeatureless: () => isFeatureless(frame),
    "findRegion, warm": () => findRegion(frame),
    "findRegion, hotspots": () => findRegion(frame, { find: "hotspots" }),
    measureRegions: () => measureRegions(frame, mask),
    "measureRegions, split and shaved": () => measureRegions(frame, mask, { split: true, shave: 2 }),
    "measureRegions, every pixel": () => measureRegions(frame, everything),
    "measureRegions, 100 drawn ellipses": () => measureRegions(frame, undefined, { rois }),
    "measureRegions, above a threshold": () => measureRegions(frame, undefined, { above: median }),
    matchObjects: () => matchObjects(mask, mask),
    outlines: () => outlines(mask),
    encodeLabels: () => encodeLabels(mask),
    decodeLabels: () => decodeLabels(bytes),
    labelLegend: () => labelLegend([{ bytes }]),
    scoreMasks: () => scoreMasks([{ mask, labels: everything }]),
    renderFrame: () => renderFrame(frame),
    renderOverlay: () => renderOverlay(frame, mask),
  };
}

async function timeSteps(): Promise<void> {
  const frames = WIDTHS.map((width) => simulateScenes(1, { width, seed: 7 })[0].frame);
  const steps = frames.map(stepsOn);
  const printRow = startTable(
    "Milliseconds a frame",
    ...frames.map(({ width, height }) => `${width} × ${height}`),
  );
  for (const name of Object.keys(steps[0])) {
    const times: string[] = [];
    for (const [size, step] of steps.entries()) {
      times.push((await medianMilliseconds(step[name], size < 2 ? 25 : 5)).toFixed(2));
    }
    printRow(name, ...times);
  }
}

async function timeReport(): Promise<void> {
  const [{ frame, labels }] = simulateScenes(1);
  const regions = measureRegions(frame, labels);
  function* frames(count: number) {
    for (let i = 0; i < count; i++) {
      yield {
        file: "run.seq",
        frame: i,
        overlay: `overlays/run/${i}.png`,
        confidence: Math.sin(i) ** 2,
        regions,
      };
    }
  }
  const printRow = startTable("Frames in the report", "Milliseconds", "Megabytes");
  for (const count of [100, 10_000, 100_000]) {
    let length = 0;
    const time = await medianMilliseconds(async () => {
      length = (await segmentationReport({ frames: frames(count) })).length;
    }, 3);
    printRow(count, time.toFixed(0), (length / 1e6).toFixed(2));
  }
}
