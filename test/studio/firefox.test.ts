// Playwright drives only its own build of Firefox, so the stock one is driven over WebDriver BiDi.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { savedAt } from "./browser.js";
import { folderWith, startStudio, THREE_DISCS, WIDTH } from "./support.js";

const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["firefox-esr", "firefox"].map((name) => join(folder, name)));
const executablePath = process.env.THERMOLOGIT_FIREFOX ?? onPath.find((path) => existsSync(path));

test.skipIf(!executablePath && !process.env.CI)(
  "in Firefox a new user paints, draws a spot, measures, corrects a mask and opens the report",
  async () => {
    const folder = folderWith(THREE_DISCS);
    const { address } = await startStudio([folder]);
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath,
      defaultViewport: { width: 1280, height: 768 },
    });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const faults = [];
    page.on("pageerror", (fault) => faults.push(fault.message));
    const shows = (text) =>
      page.waitForFunction((wanted) => document.body.textContent.includes(wanted), {}, text);
    const press = (text) =>
      page.locator(`::-p-xpath(//button[not(@disabled)][normalize-space()="${text}"])`).click();
    const column = (key) =>
      page.$$eval(`td[data-column="${key}"]`, (cells) => cells.map((cell) => cell.textContent));
    async function draw(key, first, ...rest) {
      await page.keyboard.press(key);
      await page.waitForSelector('.stage[aria-busy="false"][style*="crosshair"]');
      const { x, y, width } = await (await page.$("canvas.thermal")).boundingBox();
      const moveTo = ([column, row]) =>
        page.mouse.move(x + (column * width) / WIDTH, y + (row * width) / WIDTH);
      await moveTo(first);
      await page.mouse.down();
      for (const point of rest) await moveTo(point);
      await page.mouse.up();
    }

    await page.goto(address);
    await shows("Start here");
    await draw("1", [28, 30], [52, 30], [40, 18], [40, 42]);
    await draw("0", [3, 3], [22, 12], [22, 48], [58, 48], [58, 12], [22, 12]);
    await shows("Learned from 1 image");
    expect([savedAt(folder, 40, 30), savedAt(folder, 22, 30)]).toEqual([1, 0]);
    await draw("s", [70.5, 5.5]);
    await shows("20.0 °C");

    await press("Measure 3 images…");
    await press("Measure 3 images");
    await shows("Up to date");
    expect(await column("median")).toEqual(["35.00", "20.00", "37.00", "33.00"]);
    await page.locator("tbody tr:last-child").click();
    await shows("This is the mask that was measured");
    await draw("1", [66, 55], [76, 55]);
    await press("Back to the results");
    await page.waitForSelector("tbody tr.corrected:last-child");
    expect((await column("min")).at(-1)).toBe("20.00");

    await page.goto(await page.$eval('a[target="_blank"]', (link) => link.href));
    await page.$eval('img[src*="overlays/"]', (image) => image.scrollIntoView() ?? image.decode());
    expect(faults).toEqual([]);
  },
);
