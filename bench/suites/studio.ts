// Stroke to mask, in real Chromium: from the pointer's release to the screen update that shows the new mask.
import { linkSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { encodeLabels, type LabelMap, UNLABELLED } from "thermologit/labels";
import { type Random, seededRandom } from "../../src/core/random.js";
import { simulateScenes } from "thermologit/segment";
import { sweepDisc } from "../../src/studio/page/label/brush.js";
import { encodeFrameTiff } from "thermologit/thermal";
import { launchChromium } from "../../test/support/browser.js";
import { inTemporaryFolder, startTable } from "../harness.js";
import { drawStroke, launchStudio, settled } from "../studio/drive.js";
import { strokeInside } from "../studio/strokes.js";

interface Case {
  readonly name: string;
  readonly width: number;
  readonly labelled: number;
  readonly images: number;
}

const CASES: readonly Case[] = [
  { name: "usual", width: 640, labelled: 6, images: 6 },
  { name: "small", width: 320, labelled: 1, images: 1 },
  { name: "large", width: 1280, labelled: 6, images: 6 },
  { name: "many-labels", width: 640, labelled: 60, images: 60 },
  { name: "many-images", width: 640, labelled: 6, images: 5000 },
];
const TIMED_STROKES = 11;

/** Words choose cases by name. Scenes and strokes are simulated. */
export async function run(words: string[]): Promise<void> {
  const printRow = startTable(
    ...["Case", "Frame", "Labelled / all images", "Command to first image (ms)"],
    ...["Stroke to mask, median (ms)", "Slowest (ms)", "Longest pause of the page (ms)"],
  );
  const browser = await launchChromium();
  try {
    for (const chosen of CASES.filter(({ name }) => words.length === 0 || words.includes(name))) {
      const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
      const figures = await inTemporaryFolder((folder) => timeCase(page, folder, chosen));
      const { name, width, labelled, images } = chosen;
      printRow(name, `${width} × ${width * 0.75}`, `${labelled} / ${images}`, ...figures.map(Math.round));
      await page.close();
    }
  } finally {
    await browser.close();
  }
}

async function timeCase(page: Page, folder: string, { width, labelled, images }: Case): Promise<number[]> {
  const scenes = simulateScenes(labelled, { width, seed: 5 });
  const pathOf = (number: number) => join(folder, `${number}.tif`);
  mkdirSync(join(folder, "labels"));
  for (const [number, { frame, labels }] of scenes.entries()) {
    writeFileSync(pathOf(number), encodeFrameTiff(frame));
    writeFileSync(
      join(folder, "labels", `${number}.png`),
      encodeLabels(strokeLabels(labels, seededRandom(number))),
    );
  }
  for (let number = labelled; number < images; number++) linkSync(pathOf(number % labelled), pathOf(number));

  const start = performance.now();
  const studio = await launchStudio([folder, "--port", "0", "--no-open"]);
  try {
    await page.goto(studio.address);
    await page.locator("canvas.thermal").waitFor();
    const opening = performance.now() - start;
    await settled(page);
    return [opening, ...(await timeStrokes(page, scenes[0].labels))];
  } finally {
    await studio.kill();
  }
}

/** One stroke in the region and two in the background. */
function strokeLabels(truth: LabelMap, random: Random): LabelMap {
  const indexes = new Uint8Array(truth.indexes.length).fill(UNLABELLED);
  for (const index of [1, 0, 0]) {
    const [from, to] = strokeInside(truth, index, random).points;
    sweepDisc(truth, from, to, truth.width / 100, (pixel) => {
      indexes[pixel] = index;
    });
  }
  return { ...truth, indexes };
}

async function timeStrokes(page: Page, truth: LabelMap): Promise<number[]> {
  const random = seededRandom(2);
  const times: number[] = [];
  let pause = 0;
  for (let count = 0; count < TIMED_STROKES; count++) {
    await page.keyboard.press(String(count % 2));
    const watch = await page.evaluateHandle(WATCH_STROKE);
    await drawStroke(page, strokeInside(truth, count % 2, random).points, 12);
    const timing = await watch.evaluate(
      (it) => (it as { timing: Promise<{ latency: number; gap: number }> }).timing,
    );
    times.push(timing.latency);
    pause = Math.max(pause, timing.gap);
    await settled(page);
  }
  times.sort((a, b) => a - b);
  return [times[TIMED_STROKES >> 1], times[TIMED_STROKES - 1], pause];
}

/** Runs in the page. It is text, since the benchmark's compiler adds calls to functions that the page lacks. */
const WATCH_STROKE = `({ timing: (async () => {
  const stage = document.querySelector(".stage");
  let released, wasBusy = false, gap = 0, last = performance.now();
  stage.addEventListener("pointerup", (event) => { released = event.timeStamp; }, { once: true });
  for (let drawn = false; !drawn; ) {
    drawn = wasBusy && stage.ariaBusy === "false";
    wasBusy ||= stage.ariaBusy === "true";
    await new Promise(requestAnimationFrame);
    gap = Math.max(gap, performance.now() - last);
    last = performance.now();
    if (last - released > 60000) throw new Error("The stroke gave no new mask.");
  }
  return { latency: last - released, gap };
})() })`;
