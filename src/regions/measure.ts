import { BACKGROUND, checkSameSize, type LabelMap, UNLABELLED } from "../labels/label-map.js";
import { paintRuns, type RunMask, type Runs, runMaskOf } from "../labels/runs.js";
import type { Frame } from "../thermal/frame.js";
import { type Area, findAreas, type RegionName } from "./areas.js";
import { checkMeasureOptions, type MeasureOptions, wantedStatistics } from "./options.js";
import { describeAreas, type Measurement, type Reading, type Region } from "./region.js";
import { gather, noTotals, scratchFor, summarize, type WantedStatistics, type Window } from "./statistics.js";
import { hasThreshold, pastThreshold } from "./threshold.js";

/**
 * Measures every class but the background, also one that is absent, in the order of their indexes, and then every
 * drawn region. With neither a mask nor `rois`, a threshold makes the one region.
 */
export function measureRegions(
  frame: Frame,
  mask: LabelMap | RunMask | undefined,
  options: MeasureOptions = {},
): Region[] {
  return measure(frame, mask, options).regions;
}

/** `measureRegions`, with each region's pixels, and with the mask as a threshold and `minPixels` leave it. */
export function measureFrame(
  frame: Frame,
  mask: LabelMap | undefined,
  options: MeasureOptions = {},
): Measurement & { readonly mask?: LabelMap } {
  const measured = measure(frame, mask, options);
  const { regions, runs, classes } = measured;
  if (classes.length === 0 || !(hasThreshold(options) || options.minPixels)) return { ...measured, mask };
  const { width, height } = frame;
  const indexes = new Uint8Array(width * height).fill(classes[0] === BACKGROUND ? 0 : UNLABELLED);
  const kept = { width, height, indexes };
  for (const [i, { drawn, classIndex }] of regions.entries())
    if (!drawn) paintRuns(kept, runs[i], classIndex);
  const objects = mask?.objects?.map((number, at) => (indexes[at] === mask.indexes[at] ? number : 0));
  return { ...measured, mask: objects ? { ...kept, objects } : kept };
}

function measure(frame: Frame, mask: LabelMap | RunMask | undefined, options: MeasureOptions): Measurement {
  checkMeasureOptions(options);
  const { classFrames = {}, roiFrames = new Map<string, Frame>() } = options;
  for (const other of [mask, ...Object.values(classFrames), ...roiFrames.values()])
    if (other && "width" in other) checkSameSize(other, frame);
  const frameOf = (name: RegionName) =>
    (name.drawn ? roiFrames.get(name.class) : classFrames[name.classIndex]) ?? frame;
  const past = new Map<Frame, Runs>();
  const pastIn = (name: RegionName) => {
    const source = frameOf(name);
    if (hasThreshold(options) && !past.has(source))
      past.set(source, pastThreshold(windowOf(source), options));
    return past.get(source);
  };
  const needsObjects = options.split || options.instances || options.minPixels;
  const runMask = mask && runMaskOf(needsObjects ? mask : { ...mask, objects: undefined });
  const wanted = wantedStatistics(options);
  return describeAreas(
    findAreas(frame, runMask, options, pastIn),
    (area) => readArea(frameOf(area.name), area, wanted),
    options,
  );
}

function readArea(frame: Frame, { core, line }: Area, wanted: WantedStatistics): Reading {
  const totals = noTotals();
  const summary = summarize(gather(windowOf(frame), core, totals, scratchFor(core)), totals, wanted);
  return { ...summary, frame, profile: line?.map(({ x, y }) => frame.values[y * frame.width + x]) };
}

function windowOf({ width, height, values }: Frame): Window {
  return { x: 0, y: 0, width, height, values };
}
