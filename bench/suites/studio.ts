// Stroke or click to mask, in real Chromium: from the pointer's release to the screen update that shows the new mask.
import { linkSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Locator, Page } from "playwright-core";
import { boxOf, encodeLabels, type LabelMap, runsByClass, UNLABELLED } from "thermologit/labels";
import { simulateScenes } from "thermologit/segment";
import { encodeFrameTiff } from "thermologit/thermal";
import { type Random, seededRandom } from "../../src/core/random.js";
import { sweepDisc } from "../../src/studio/page/label/brush.js";
import { launchChromium } from "../../test/support/browser.js";
import { inTemporaryFolder, startTable } from "../harness.js";
import { drawStroke, launchStudio, type Point, settled } from "../studio/drive.js";
import { strokeInside } from "../studio/strokes.js";

interface Case {
  readonly name: string;
  readonly width: number;
  readonly labelled: number;
  readonly images: number;
  /** Strokes on the backbone's features or on the filters alone, or clicks on an object. */
  readonly action: "features" | "filters" | "clicks";
}

const USUAL = { width: 640, labelled: 6, images: 6, action: "features" } as const;
const CASES: readonly Case[] = [
  { ...USUAL, name: "usual" },
  { ...USUAL, name: "filters", action: "filters" },
  { ...USUAL, name: "clicks", action: "clicks" },
  // Here the backbone is still at work on other images while the strokes are timed.
  { ...USUAL, name: "many-images", images: 5000 },
  { ...USUAL, name: "small", width: 320, labelled: 1, images: 1 },
  { ...USUAL, name: "large", width: 1280 },
  { ...USUAL, name: "many-labels", labelled: 60, images: 60 },
];
const FOLDER_SIZES = [500, 5000];
const DEFAULT_CASES = ["usual", "filters", "clicks", "many-images", "folders"];
const READY = { features: "Pretrained features ready", filters: "Learned from", clicks: "next object" };
const TIMED_ACTIONS = 11;

/** Words choose cases by name. Scenes, strokes and clicks are simulated. It needs the weights of both networks. */
export async function run(words: string[]): Promise<void> {
  const names = words.length > 0 ? words : DEFAULT_CASES;
  const browser = await launchChromium();
  try {
    const cases = CASES.filter(({ name }) => names.includes(name));
    if (cases.length > 0) await timeCases(browser, cases);
    if (names.includes("folders")) await timeFolders(browser);
  } finally {
    await browser.close();
  }
}

async function timeCases(browser: Browser, cases: readonly Case[]): Promise<void> {
  const printRow = startTable(
    ...[
      "Case",
      "Frame",
      "Labelled / all images",
      "Command to first image (ms)",
      "Then to network ready (ms)",
    ],
    ...["To mask: first (ms)", "Median (ms)", "Slowest (ms)", "Longest pause of the page (ms)"],
  );
  for (const chosen of cases) {
    const { name, width, labelled, images, action } = chosen;
    const figures = await withStudio(browser, chosen, async (page, truth) => {
      const start = performance.now();
      if (action === "clicks") await page.keyboard.press("w");
      await page.getByText(READY[action]).or(page.locator(".weights button")).waitFor();
      if (await page.locator(".weights button").count()) throw new Error("Run `thermologit weights` first.");
      await settled(page);
      const waited = performance.now() - start;
      return [waited, ...(await timeActions(page, (action === "clicks" ? clicker : painter)(page, truth)))];
    });
    printRow(name, `${width} × ${width * 0.75}`, `${labelled} / ${images}`, ...figures.map(Math.round));
  }
}

/** A whole folder with the quick model, on the filters alone so that the backbone does not hide the studio's own time. */
async function timeFolders(browser: Browser): Promise<void> {
  const printRow = startTable(
    ...["Images of 320 × 240", "Command to first image (ms)", "Measure all (ms)", "Reload the results (ms)"],
    ...["Sort them (ms)", "Open a row's mask (ms)", "Take in a correction (ms)"],
  );
  for (const images of FOLDER_SIZES) {
    const study = { width: 320, labelled: 6, images, action: "filters" } as const;
    const figures = await withStudio(browser, study, async (page) => {
      const press = (name: RegExp) => page.getByRole("button", { name }).click();
      const upToDate = page.locator('.measure-step[aria-busy="false"]').getByText("Up to date");
      const times: number[] = [];
      async function time(act: () => Promise<unknown>, outcome: Locator): Promise<void> {
        const start = performance.now();
        await act();
        await outcome.first().waitFor();
        times.push(performance.now() - start);
      }
      await press(/^Measure .*…$/);
      await time(() => press(/^Measure .* images$/), upToDate);
      await time(() => page.reload(), upToDate);
      await time(() => press(/^Pixels$/), page.locator('th[aria-sort="ascending"]').getByText("Pixels"));
      await time(
        () => page.locator("tbody tr").first().click(),
        page.getByText("the mask that was measured"),
      );
      await drawStroke(page, [[9, 9]]);
      await settled(page);
      await time(() => press(/^Back to the results$/), upToDate);
      return times;
    });
    printRow(images, ...figures.map(Math.round));
  }
}

/** Opens a new folder in the studio. Gives the time to its first image, and then the figures of `work`. */
function withStudio(
  browser: Browser,
  study: Omit<Case, "name">,
  work: (page: Page, firstTruth: LabelMap) => Promise<number[]>,
): Promise<number[]> {
  return inTemporaryFolder(async (folder) => {
    const truth = writeStudy(folder, study);
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    page.setDefaultTimeout(300_000);
    const backbone = study.action === "features" ? "auto" : "none";
    const env = { ...process.env, HF_HUB_OFFLINE: "1" };
    const start = performance.now();
    const studio = await launchStudio([folder, "--port", "0", "--no-open", "--backbone", backbone], { env });
    try {
      await page.goto(studio.address);
      await page.locator("canvas.thermal").waitFor();
      return [performance.now() - start, ...(await work(page, truth))];
    } finally {
      await page.close();
      await studio.kill();
    }
  });
}

/** The unlabelled images are links to the labelled ones. Gives the true mask of the first. */
function writeStudy(folder: string, { width, labelled, images }: Omit<Case, "name">): LabelMap {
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
  return scenes[0].labels;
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

/** Strokes of the two classes in turn. */
function painter(page: Page, truth: LabelMap): (count: number) => Promise<void> {
  const random = seededRandom(2);
  return async (count) => {
    await page.keyboard.press(String(count % 2));
    await drawStroke(page, strokeInside(truth, count % 2, random).points, 12);
  };
}

/** The region's box, and then clicks inside and outside the region in turn. */
function clicker(page: Page, truth: LabelMap): (count: number) => Promise<void> {
  const random = seededRandom(2);
  const { x, y, width, height } = boxOf(runsByClass(truth)[1]);
  const box: Point[] = [
    [x, y],
    [x + width, y + height],
  ];
  return (count) =>
    drawStroke(page, count === 0 ? box : strokeInside(truth, count % 2, random).points.slice(0, 1));
}

async function timeActions(page: Page, act: (count: number) => Promise<void>): Promise<number[]> {
  const times: number[] = [];
  let pause = 0;
  for (let count = 0; count < TIMED_ACTIONS; count++) {
    const watch = await page.evaluateHandle(WATCH_STROKE);
    await act(count);
    const timing = await watch.evaluate(
      (it) => (it as { timing: Promise<{ latency: number; gap: number }> }).timing,
    );
    times.push(timing.latency);
    pause = Math.max(pause, timing.gap);
    await settled(page);
  }
  const sorted = times.toSorted((a, b) => a - b);
  return [times[0], sorted[TIMED_ACTIONS >> 1], sorted[TIMED_ACTIONS - 1], pause];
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
