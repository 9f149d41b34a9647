import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { segmentationReport } from "../../src/plot/index.js";
import { addPoint, createCurve } from "../../src/plot/segmentation-report/curve.js";
import { pngOf } from "../labels/maps.js";
import { launchChromium, skipBrowserTests } from "../support/browser.js";
import { temporaryFolder } from "../support/command.js";

const region = (mean, more = {}) => ({
  class: "hand",
  classIndex: 1,
  unit: "celsius",
  pixels: 9,
  leftOut: 0,
  shaved: 0,
  mean,
  min: mean - 1,
  max: mean + 1,
  ...more,
});
const titles = (page) => Array.from(page.matchAll(/<header><h3>(.*?)<\/h3>/g), ([, title]) => title);

function* video(count, more = {}) {
  for (let frame = 0; frame < count; frame++) {
    yield {
      file: "run.seq",
      frame,
      confidence: 1 - frame / count,
      regions: [region(30 - Math.abs(frame - 77) / count)],
      ...more,
    };
  }
}

test("the masks to check come before the charts, each of which says what it is of", async () => {
  const stills = ["a", "b"].map((file) => ({ file, confidence: 0.5, regions: [region(20)] }));
  const page = await segmentationReport({ frames: [...video(2), ...stills] });
  expect(page).toMatch(/Masks to check first.*<figure><h3>run\.seq<.*<figure><h3>Single images</s);
});

test("doubtful frames come first, and corrected ones last", async () => {
  const frames = [
    ["a", 0.9],
    ["b", 0.1, true],
    ["c", 0.2],
    ["d", 0.9],
  ].map(([file, confidence, corrected]) => ({ file, confidence, corrected, regions: [] }));
  expect(titles(await segmentationReport({ frames }))).toEqual(["c", "a", "d", "b"]);
});

test("it shows totals, settings, notes, downloads and problems", async () => {
  const page = await segmentationReport({
    title: "Week 3",
    frames: [30, 33].map((mean) => ({ file: `${mean}.tif`, regions: [region(mean)] })),
    settings: [["Emissivity", 0.98]],
    notes: ["One class was never labelled."],
    downloads: ["regions.csv"],
    problems: [
      { file: "cut.jpg", kind: "failed", reason: "cut short" },
      { file: "photo.jpg", kind: "skipped", reason: "a plain picture" },
    ],
  });
  const parts = [
    "<h1>Week 3",
    "31.5 °C",
    "29.0 °C",
    "34.0 °C",
    "<td>0.98",
    "never labelled",
    'href="regions.csv"',
    "Failed (1)",
    "<td>a plain picture",
    "Image, in file order",
  ];
  for (const part of parts) expect(page).toContain(part);
});

test("doubtful and clipped temperatures are marked, on the frame and where they are the run's hottest", async () => {
  const frames = [
    { file: "a", confidence: 0.9, regions: [region(20)] },
    { file: "b", confidence: 0.1, doubtful: true, regions: [region(149, { clipped: true })] },
  ];
  const page = await segmentationReport({ frames });
  expect(page).toContain("<td>b <mark>Doubtful mask</mark> <mark>Clipped</mark></td>");
  expect(page.match(/<li><mark>/g)).toHaveLength(2);
});

test("differences from the reference are totalled, the parts of a class by their pixels", async () => {
  const over = (mean, reference, more) =>
    region(mean, { difference: mean - reference, maxDifference: mean - reference - 1, ...more });
  const frames = [
    {
      file: "a",
      regions: [
        over(30, 20, { part: 1, count: 2, pixels: 30 }),
        over(38, 20, { part: 2, count: 2, pixels: 10 }),
      ],
    },
    { file: "b", regions: [over(31, 25, { part: 1, count: 1 })] },
  ];
  // The means are 32 and 31, which lie 12 and 6 above their references.
  expect(await segmentationReport({ frames })).toMatch(/>3<.*>31\.5 °C<.*>\+9\.0 °C<.*>\+17\.0 °C</);
});

test("each series has its own curve, and parts that do not last are drawn as one class", async () => {
  const frames = [1, 2, 3, 4, 5, 6].map((part) => ({
    file: `${part}.tif`,
    series: part % 2 ? "cow 7" : "cow 9",
    regions: [region(30, { part, time: `2024-05-0${part}T10:00:00` })],
  }));
  const page = await segmentationReport({ frames });
  expect(page).toMatch(/<figure><h3>cow 7<.*from 2024-05-01.*<figure><h3>cow 9<.*from 2024-05-02/s);
  expect(page.match(/<figcaption>.*?<\/figcaption>/g).join()).not.toMatch(/hand \d/);
});

test("estimated degrees are marked, and relative values are never degrees", async () => {
  expect(await segmentationReport({ frames: video(1, { basis: "estimated" }) })).toContain(
    "<mark>Degrees are estimated",
  );
  const relative = await segmentationReport({
    frames: video(3, { regions: [region(5, { unit: "relative" })] }),
  });
  expect(relative).toContain("Mean (relative)");
  expect(relative).not.toMatch(/°|Temperature/);
});

test("relative levels are averaged within a file, but not across files", async () => {
  const pageOf = (...files) =>
    segmentationReport({
      frames: files.map((file, i) => ({ file, regions: [region(10 + 27 * i, { unit: "relative" })] })),
    });
  expect(await pageOf("a.seq", "a.seq")).toContain("23.5 relative");
  expect(await pageOf("a.png", "b.png")).not.toContain("23.5 relative");
});

test("a series is drawn against the camera's clock", async () => {
  const frames = ["10:30", "10:00"].map((time) => ({
    file: time,
    regions: [region(30, { time: `2024-05-01T${time}:00+02:00` })],
  }));
  const page = await segmentationReport({ frames });
  expect(page).toContain("Capture time, from 2024-05-01 10:00:00");
  expect(page).toContain(">10:30<");
});

test("a curve keeps every point's weight and its extremes in a few hundred buckets", () => {
  const curve = createCurve();
  for (let i = 0; i < 5000; i++) addPoint(curve, (i * 7919) % 5000, i === 99 ? 80 : i === 7 ? undefined : 1);
  const buckets = [...curve.buckets.values()];
  expect(buckets.length).toBeLessThanOrEqual(400);
  expect(buckets.reduce((sum, bucket) => sum + bucket.sum, 0)).toBe(4998 + 80);
  expect(Math.max(...buckets.map(({ high }) => high))).toBe(80);
});

test("past 10,000 frames the page stops growing, and keeps the most doubtful", async () => {
  const page = await segmentationReport({ frames: video(40_000) });
  expect(titles(page)).toHaveLength(10_000);
  expect(titles(page)[0]).toBe("run.seq, frame 39999");
  expect(page).toContain("10,000 least confident of 40,000");
  expect(page.length).toBeLessThan(4e6);
});

test.skipIf(skipBrowserTests)(
  "in a browser, 10,000 frames can be paged, searched and sorted, and names stay text",
  async () => {
    const folder = temporaryFolder();
    const name = `</template></script><img src=x onerror="document.title='run'">`;
    mkdirSync(join(folder, "día #1"));
    writeFileSync(join(folder, "día #1", "50%.png"), pngOf([[0, 255]]));
    const odd = {
      file: name,
      frame: 0,
      overlay: "día #1/50%.png",
      confidence: 0,
      regions: [region(20, { class: name })],
    };
    const frames = [...video(9998), odd, { ...odd, frame: 1, confidence: 0.5 }];
    const problems = [{ file: name, kind: "failed", reason: name }];
    writeFileSync(
      join(folder, "report.html"),
      await segmentationReport({ frames, problems, settings: [[name, name]], notes: [name] }),
    );

    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(pathToFileURL(join(folder, "report.html")).href);
    const first = () => page.locator("#cards h3").first().textContent();
    expect(await first()).toBe(`${name}, frame 0`);
    expect(await page.locator("article").count()).toBe(24);
    expect(await page.locator("img").evaluate((image) => image.decode().then(() => image.naturalWidth))).toBe(
      2,
    );
    await page.click("#forward");
    expect([await first(), await page.textContent("#position")]).toEqual([
      "run.seq, frame 9974",
      "25–48 of 10,000",
    ]);
    await page.selectOption("#order", "heat");
    expect(await first()).toBe("run.seq, frame 77");
    await page.fill("#search", "FRAME 4321");
    expect(await page.locator("#cards h3").allTextContents()).toEqual(["run.seq, frame 4321"]);
    await page.fill("#search", "frame 12");
    await page.click("#all");
    // Frames 12, 120 to 129 and 1,200 to 1,299.
    expect(await page.locator("article").count()).toBe(111);
    expect(await page.title()).toBe("Segmentation report");
  },
);

test.skipIf(skipBrowserTests)(
  "in a browser, the report keeps its place, finds failed files, and fits a phone and a sheet",
  async () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, "overlay.png"), pngOf([[0, 255]]));
    const measured = (file, mean, unit) => ({
      file,
      overlay: "overlay.png",
      regions: [region(mean, { unit, difference: 1, maxDifference: 2 })],
    });
    const frames = [
      measured("pump-1", 30, "celsius"),
      measured("pump-2", 9000, "relative"),
      measured("pump-3", 40, "celsius"),
      measured("fan", 20, "celsius"),
    ];
    const problems = [{ file: "cut.jpg", kind: "failed", reason: "cut short" }];
    writeFileSync(join(folder, "report.html"), await segmentationReport({ frames, problems }));
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 390, height: 800 } });
    await page.goto(pathToFileURL(join(folder, "report.html")).href);

    await page.fill("#search", "pump");
    await page.selectOption("#order", "heat");
    await page.locator("#cards a").first().click();
    await page.waitForURL(/overlay/);
    await page.goBack();
    expect(await page.locator("#cards h3").allTextContents()).toEqual(["pump-3", "pump-1", "pump-2"]);
    await page.fill("#search", "cut.");
    expect(await page.textContent("#elsewhere")).toBe("cut.jpg (failed): cut short");

    expect((await page.locator("svg:visible text").first().boundingBox()).height).toBeGreaterThan(11);
    // The printable width of an A4 sheet.
    await page.setViewportSize({ width: 700, height: 800 });
    await page.emulateMedia({ media: "print" });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(700);
  },
);
