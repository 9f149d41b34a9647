import { readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { settled } from "../../bench/studio/drive.js";
import { decodeLabels } from "../../src/labels/index.js";
import { launchChromium, skipBrowserTests } from "../support/browser.js";
import { WIDTH } from "./support.js";

export const PATIENT = { timeout: 30_000 };

let browser: Browser;

/** Declares tests that share one Chromium. */
export function describePage(name, declare) {
  describe.skipIf(skipBrowserTests)(name, () => {
    beforeAll(async () => {
      browser = await launchChromium();
    });
    afterAll(() => browser?.close());
    declare();
  });
}

/** The test fails on any error in the page, and on any request to another server. */
export async function newWindow(width = 1366) {
  const context = await browser.newContext({ viewport: { width, height: 768 } });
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

export async function openTab({ address }, context = undefined) {
  const page = await (context ?? (await newWindow())).newPage();
  await page.goto(address);
  await settled(page);
  return page;
}

export const across = (y, from = 32, to = 48) => [
  [from, y + 0.5],
  [to, y + 0.5],
];
export const savedLabels = (folder, name = "a") =>
  decodeLabels(readFileSync(join(folder, "labels", `${name}.png`))).indexes;
export const savedAt = (folder, x, y) => savedLabels(folder)[y * WIDTH + x];
export const shows = (page, text) => page.getByText(text).first().waitFor();
export const press = (page, name) => page.getByRole("button", { name }).first().click();
export const colourAt = (page, layer, x, y) =>
  page
    .locator(`canvas.${layer}`)
    .evaluate((canvas, at) => [...canvas.getContext("2d").getImageData(...at, 1, 1).data], [x, y]);
export const opacityAt = async (...place) => (await colourAt(...place))[3];
export const column = (page, key) => page.locator(`td[data-column="${key}"]`).allTextContents();

export async function type(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

/** Goes to the second step, measures with the model that it offers, and waits for the results. */
export async function measure(page) {
  await page.locator("nav").getByText("Measure").click();
  await press(page, /^Measure \d+ images?$/);
  await page.locator('.measure-step[aria-busy="false"]').getByText("Up to date").waitFor();
}

export async function downloadTable(page, link = "Table (CSV)") {
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: link }).click();
  const download = await downloading;
  const text = readFileSync(await download.path(), "utf8");
  const { data } = Papa.parse(text, { header: true, dynamicTyping: true, skipEmptyLines: true });
  return { name: download.suggestedFilename(), rows: data };
}
