import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { drawStroke, screenPoints, settled } from "../../bench/studio/drive.js";
import { decodeLabels, UNLABELLED } from "../../src/labels/index.js";
import { launchChromium, skipBrowserTests } from "../support/browser.js";
import { boxes, folderWith, HEIGHT, RADIUS, STROKES, startStudio, THREE_DISCS, WIDTH } from "./support.js";

const PATIENT = { timeout: 30_000 };
const across = (y, from = 32, to = 48) => [
  [from, y + 0.5],
  [to, y + 0.5],
];
const savedLabels = (folder, name = "a") =>
  decodeLabels(readFileSync(join(folder, "labels", `${name}.png`))).indexes;
const savedAt = (folder, x, y) => savedLabels(folder)[y * WIDTH + x];
const shows = (page, text) => page.getByText(text).first().waitFor();
const press = (page, name) => page.getByRole("button", { name }).first().click();
const colourAt = (page, layer, x, y) =>
  page
    .locator(`canvas.${layer}`)
    .evaluate((canvas, at) => [...canvas.getContext("2d").getImageData(...at, 1, 1).data], [x, y]);
const opacityAt = async (...place) => (await colourAt(...place))[3];

describe.skipIf(skipBrowserTests)("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** The test fails on any error in the page, and on any request to another server. */
  async function newWindow() {
    const context = await browser.newContext({ viewport: { width: 1366, height: 768 } });
    const faults = [];
    context.on("weberror", (fault) => faults.push(fault.error().message));
    context.on(
      "request",
      (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()),
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    return context;
  }

  async function openTab({ address }, context = undefined) {
    const page = await (context ?? (await newWindow())).newPage();
    await page.goto(address);
    await settled(page);
    return page;
  }

  test("a new user paints, sees the mask, reloads, measures, corrects a mask and downloads the table", async () => {
    const folder = folderWith(THREE_DISCS);
    const page = await openTab(await startStudio([folder]));
    await shows(page, "Start here");
    await drawStroke(page, [
      [28, 30],
      [52, 30],
      [40, 18],
      [40, 42],
    ]);
    await shows(page, "35.0 °C");
    await press(page, "Paint background");
    await drawStroke(page, [
      [3, 3],
      [22, 12],
      [22, 48],
      [58, 48],
      [58, 12],
      [22, 12],
    ]);
    await settled(page);
    await page.reload();
    await settled(page);
    expect(await opacityAt(page, "labels", 40, 30)).toBeGreaterThan(0);
    await press(page, "Fill");
    await expect.poll(() => opacityAt(page, "mask", 35, 35), PATIENT).toBeGreaterThan(0);
    expect(await opacityAt(page, "mask", 70, 30)).toBe(0);

    await press(page, "Measure 3 images…");
    await press(page, "Measure 3 images");
    await press(page, "Median");
    const column = (key) => page.locator(`td[data-column="${key}"]`).allTextContents();
    await expect.poll(() => column("median")).toEqual(["33.00", "35.00", "37.00"]);

    await page.getByRole("cell", { name: "c.csv" }).click();
    await page.locator(".frame-name").getByText("c.csv").waitFor();
    await press(page, "Back to the results");
    // b.csv is the warmest of three, so its dot is in the middle, at the top.
    const chart = await page.locator(".plot canvas").boundingBox();
    await page.mouse.click(chart.x + chart.width / 2 + 20, chart.y + 25);
    await page.locator(".frame-name").getByText("b.csv").waitFor();
    await shows(page, "This is the mask that was measured");
    await settled(page);
    await drawStroke(page, across(55, 66, 76));
    await press(page, "Back to the results");
    await expect.poll(() => column("corrected"), PATIENT).toEqual(["predicted", "predicted", "corrected"]);

    const downloading = page.waitForEvent("download");
    await page.getByRole("link", { name: "Table (CSV)" }).click();
    const [a, b] = Papa.parse(readFileSync(await (await downloading).path(), "utf8"), {
      header: true,
      dynamicTyping: true,
    }).data;
    expect(a).toMatchObject({
      file: "a.csv",
      class: "region",
      unit: "celsius",
      median: 35,
      corrected: false,
    });
    // A pixel's width around the rim is a seventh of the disc.
    expect(Math.abs(a.pixels / (Math.PI * RADIUS ** 2) - 1)).toBeLessThan(2 / RADIUS);
    const pixels = savedLabels(folder, "b").filter((index) => index === 1).length;
    expect(b).toMatchObject({ file: "b.csv", min: 20, median: 37, pixels, corrected: true });
  });

  test("polygon, eraser, undo, redo, a pen, zoom and accepting a mask", async () => {
    const folder = folderWith(THREE_DISCS);
    const studio = await startStudio([folder]);
    const page = await openTab(studio);
    const keys = async (...list) => {
      for (const key of list) await page.keyboard.press(key);
      await settled(page);
    };
    await keys("p", "+");
    const onScreen = await screenPoints(page);
    for (const corner of [
      [30, 25],
      [50, 25],
      [50, 35],
      [30, 35],
    ])
      await page.mouse.click(...onScreen(corner));
    await keys("Enter", "f", "e");
    const square = boxes([30, 25, 50, 35, 1]);
    expect(savedLabels(folder)).toEqual(square);
    await drawStroke(page, across(30));
    await keys("Control+z");
    expect(savedLabels(folder)).toEqual(square);
    await keys("Control+Shift+z", "0");
    expect(savedAt(folder, 40, 30)).toBe(UNLABELLED);

    const [x, y] = (await screenPoints(page))([10.5, 10.5]);
    const pen = await page.context().newCDPSession(page);
    for (const type of ["mousePressed", "mouseReleased"]) {
      await pen.send("Input.dispatchMouseEvent", { type, x, y, button: "left", pointerType: "pen" });
    }
    await settled(page);
    expect(savedAt(folder, 10, 10)).toBe(0);

    const predicted = (await studio.packet("mask", "a.csv", { model: "quick" })).bytes;
    const strokes = savedLabels(folder);
    await keys("a", "e");
    expect(savedLabels(folder)).toEqual(
      strokes.map((index, at) => (index === UNLABELLED ? predicted[at] : index)),
    );
    await drawStroke(page, across(27));
    await settled(page);
    expect(savedAt(folder, 40, 27)).toBe(0);
  });

  test("no stroke is lost to a second tab, a failed save or a killed server", async () => {
    const folder = folderWith(THREE_DISCS);
    const studio = await startStudio([folder]);
    const context = await newWindow();
    const [one, two] = [await openTab(studio, context), await openTab(studio, context)];

    writeFileSync(join(folder, "labels"), "a file in the folder's place");
    await drawStroke(one, across(10));
    await shows(one, "Not saved yet: 1 edit");
    rmSync(join(folder, "labels"));
    await drawStroke(two, across(20));
    await expect.poll(() => opacityAt(two, "labels", 40, 10), PATIENT).toBeGreaterThan(0);

    await studio.kill();
    await drawStroke(one, across(30));
    await shows(one, "The studio has stopped");
    await one.close();
    await drawStroke(two, across(40));
    await openTab(await startStudio([folder, "--port", studio.port]), context);
    await drawStroke(two, across(50));
    await shows(two, "Labels saved");
    expect([10, 20, 30, 40, 50].map((y) => savedAt(folder, 40, y))).toEqual([1, 1, 1, 1, 1]);
  });

  test("names stay text, an unreadable file says why, and a long strip holds few thumbnails", async () => {
    const markup = process.platform === "win32" ? "a &lt;b&gt; #1.csv" : "a <img src=x> #1.csv";
    const many = Object.fromEntries(Array.from({ length: 500 }, (_, number) => [`z${number}.jpg`, ""]));
    const page = await openTab(await startStudio([folderWith({ [markup]: THREE_DISCS["a.csv"], ...many })]));
    await press(page, "Rename region");
    await page.keyboard.type("<b>be</b>\n");
    await shows(page, "<b>be</b>");
    expect(await page.locator(".frame-name p").first().textContent()).toBe(markup);
    expect(await page.locator(".thumbnail").count()).toBeLessThan(15);
    await page.keyboard.press("ArrowDown");
    await page
      .locator(".stage")
      .getByText(/z0\.jpg: .*empty/)
      .waitFor();
    await page.keyboard.press("ArrowUp");
    await settled(page);
  });

  test("a video has a slider and labels for each frame, and the range and palette set the colours", async () => {
    const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (6, ${HEIGHT}, ${WIDTH}), }`.padEnd(
      117,
    );
    const values = Float32Array.from(
      { length: 6 * STROKES.length },
      (_, at) => 20.5 + Math.floor(at / STROKES.length),
    );
    const npy = Buffer.concat([
      Buffer.from(`\x93NUMPY\x01\0\x76\0${header}\n`, "latin1"),
      Buffer.from(values.buffer),
    ]);
    const folder = folderWith({ "film.npy": npy });
    const page = await openTab(await startStudio([folder, "--unit", "celsius"]));
    await page.getByRole("slider", { name: "Frame" }).fill("4");
    await settled(page);
    await drawStroke(page, across(30));
    await shows(page, "24.5 °C");
    await page.getByLabel("Palette").selectOption("white-hot");
    await page.getByLabel("Bottom of the range").fill("20.5");
    await page.getByLabel("Top of the range").fill("40.5");
    await page.keyboard.press("Enter");
    // 24.5 °C is a fifth of the way from black to white.
    await expect.poll(() => colourAt(page, "thermal", 5, 5)).toEqual([51, 51, 51, 255]);
    await settled(page);
    expect(savedLabels(folder, "film/000004")[30 * WIDTH + 40]).toBe(1);
  });
});
