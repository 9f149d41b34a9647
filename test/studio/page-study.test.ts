import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drawStroke, screenPoints } from "../../bench/studio/drive.js";
import { seededRandom } from "../../src/core/random.js";
import { encodePng } from "../../src/io/codecs/index.js";
import { thermologit } from "../support/command.js";
import { flirBlock, flirVideo } from "../thermal/build/flir.js";
import { GREY_JPEG } from "../thermal/build/jpeg.js";
import {
  across,
  column,
  describePage,
  downloadTable,
  measure,
  newWindow,
  openTab,
  PATIENT,
  press,
  shows,
  type,
} from "./browser.js";
import { boxes, discScene, folderWith, HEIGHT, STROKES, startStudio, THREE_DISCS, WIDTH } from "./support.js";

const unfold = (page, title) => page.locator("summary").getByText(title).click();
const attach = (page, label, name, contents) =>
  page.getByLabel(label).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });

async function openReport(page) {
  const opening = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "Open the report" }).click();
  return opening;
}

/** Two blocks of 40 °C, of 100 and 60 pixels, and a speck of 4, before a wall of 20 °C. All in °F, and unsaid. */
const BLOCKS = Array.from({ length: HEIGHT }, (_, y) =>
  Array.from(
    boxes([10, 10, 20, 20, 1], [40, 10, 50, 16, 1], [60, 40, 62, 42, 1]).subarray(y * WIDTH, (y + 1) * WIDTH),
    (index) => (index === 1 ? "104.0" : "68.0"),
  ),
).join("\n");

const evenScene = (celsius) => ({ width: 4, height: 3, celsius: Array(12).fill(celsius) });
const flirFilm = (frames) => flirVideo(Array(frames).fill(evenScene(30)));

/** A FLIR file of a far, shiny object at 35 °C, which claims to be of a near, matt one. It has a photo. */
function misadjustedFlir() {
  const settings = { emissivity: 0.5, distance: 150.5 };
  const block = Buffer.from(
    flirBlock({ ...evenScene(35), settings, stored: { emissivity: 0.95, distance: 2 } }),
  );
  const photo = Buffer.concat([Buffer.alloc(32), GREY_JPEG]);
  // The second entry of the block's index is free.
  block.writeUInt16BE(0x0e, 96);
  block.writeUInt32BE(block.length, 108);
  block.writeUInt32BE(photo.length, 112);
  return Buffer.concat([block, photo]);
}

describePage("a whole study in Chromium", () => {
  test("results are marked when an image is replaced, added or removed, and stay through a double click", async () => {
    const folder = folderWith(THREE_DISCS);
    const studio = await startStudio([folder]);
    await studio.set("above", 30);
    const page = await openTab(studio);
    await measure(page);

    writeFileSync(join(folder, "b.csv"), discScene(36, 40));
    writeFileSync(join(folder, "d.csv"), discScene(36, 31));
    rmSync(join(folder, "c.csv"));
    await shows(page, /Out of date.*1 image.*1 new image.*Removed since: 1 image/);
    expect(await page.locator('tr.outdated [data-column="image"]').allTextContents()).toEqual([
      "b.csv",
      "c.csv",
    ]);
    expect((await downloadTable(page)).name).toBe("regions (out of date).csv");
    const report = await openReport(page);
    await shows(report, "These are not the results of the folder as it is now");
    expect((await downloadTable(report, "regions.csv")).name).toBe("regions (out of date).csv");
    await page.bringToFront();
    await page.getByRole("cell", { name: "b.csv" }).click();
    await shows(page, "this file was changed or copied after its mask was measured");
    await press(page, "Back to the results");

    await page.getByRole("button", { name: "Measure 3 images" }).dblclick();
    await shows(page, "Up to date");
    expect(await column(page, "mean")).toEqual(["35.00", "40.00", "31.00"]);
    expect((await downloadTable(page)).name).toBe("regions.csv");
  });

  test("during a run a row opens the mask that was measured, and after Cancel the results are still there", async () => {
    const studio = await startStudio([folderWith(THREE_DISCS)]);
    await studio.paint("a.csv", STROKES);
    await studio.measure("quick");
    const { rows } = await studio.json("results");
    // The other way round, so that the quick model's mask is no longer the measured one.
    await studio.paint(
      "a.csv",
      STROKES.map((index) => (index === 255 ? index : 1 - index)),
    );
    const page = await openTab(studio);
    await press(page, "Measure 3 images…");
    await page.getByLabel("Full model").click();
    await press(page, "Train, then measure");
    await shows(page, /^Training [1-9]/);

    await page.getByRole("cell", { name: "b.csv" }).click();
    await shows(page, "This is the mask that was measured");
    await shows(page, ` · ${rows[1].pixels.toLocaleString("en")} pixels`);
    await press(page, "Back to the results");
    await press(page, "Cancel");
    await page.locator('.measure-step[aria-busy="false"]').waitFor();
    expect(await column(page, "pixels")).toEqual(rows.map(({ pixels }) => String(pixels)));
    expect((await downloadTable(page)).rows).toHaveLength(3);
    expect(await page.getByRole("alert").count()).toBe(0);
  });

  test("results that a command wrote are marked, and its °F stay °F", async () => {
    const folder = folderWith(THREE_DISCS);
    const page = await openTab(await startStudio([folder]));
    await press(page, "Measure 3 images…");
    const out = join(folder, "thermologit-results");
    thermologit(["segment", folder, "--above", "30", "--fahrenheit", "--out", out]);
    await shows(page, "A command wrote these results");
    await shows(page, "Mean by image, °F");
    expect([(await column(page, "mean"))[0], (await column(page, "unit"))[0]]).toEqual(["95.00", "°F"]);
  });

  test("a picture that cannot be read opens once its palette is named", async () => {
    const random = seededRandom(1);
    const samples = Uint8Array.from({ length: WIDTH * HEIGHT * 3 }, () => 256 * random());
    const picture = encodePng({ width: WIDTH, height: HEIGHT, channels: 3, samples });
    const page = await (await newWindow()).newPage();
    await page.goto((await startStudio([folderWith({ "a.png": picture })])).address);
    await shows(page, "name its palette");
    await unfold(page, "Temperatures");
    await page.getByLabel("Its palette").selectOption("white-hot");
    await shows(page, "80 × 60");
  });

  test("an image says why the regions drawn on another keep it from being measured", async () => {
    const small = THREE_DISCS["a.csv"].split("\n").slice(0, 31).join("\n");
    const studio = await startStudio([folderWith({ "a.csv": THREE_DISCS["a.csv"], "b.csv": small })]);
    await studio.set("above", 30);
    const page = await openTab(studio);
    await press(page, "Spot");
    await drawStroke(page, [[5.5, 5.5]]);
    await page.getByTitle("Has drawn regions").waitFor();
    await page.keyboard.press("ArrowDown");
    await shows(page, "Other images have drawn regions");
    await page.keyboard.press("ArrowUp");
    await page.getByLabel("Name of spot 1").waitFor();
    await page.getByLabel("The same on every image").click();
    await page.keyboard.press("ArrowDown");
    await shows(page, "made on an image of another size");
  });

  test("a unit, a threshold, a count and a field log reach the table and the report", async () => {
    const page = await openTab(await startStudio([folderWith({ "a.csv": BLOCKS })]));
    await unfold(page, "Temperatures");
    await page.getByLabel("Unit", { exact: true }).selectOption("fahrenheit");
    await unfold(page, "Threshold");
    await type(page, "Only above, °C", "30");
    await shows(page, "40.0 to 40.0 · 164 pixels");
    await page.getByLabel("Count objects").click();
    await shows(page, "3 objects");
    await type(page, "Smallest, pixels", "5");
    await shows(page, "2 objects");

    await unfold(page, "Field log");
    await attach(page, "Attach a table…", "notes.csv", "file,animal\nnone.csv,Daisy\n");
    await shows(page, /^notes.csv: no row names one of the images/);
    await attach(page, "Attach a table…", "notes.csv", "file;animal\na.csv;Daisy\n");
    await shows(page, "Daisy");
    await measure(page);
    expect(await column(page, "log animal")).toEqual(["Daisy", "Daisy"]);
    expect((await downloadTable(page)).rows).toMatchObject([
      { animal: "Daisy", count: 2, pixels: 100, mean: 40, unit: "celsius" },
      { animal: "Daisy", count: 2, pixels: 60, mean: 40, unit: "celsius" },
    ]);

    const overlay = (await openReport(page)).locator('img[src*="overlays/"]').first();
    await overlay.scrollIntoViewIfNeeded();
    await expect.poll(() => overlay.evaluate((image) => image.naturalWidth), PATIENT).toBeGreaterThan(0);
  });

  test("boxes, spots and lines show their values, and are measured on one image or on all", async () => {
    const page = await openTab(await startStudio([folderWith(THREE_DISCS)]));
    const row = (name) => page.locator(".drawn-regions li", { has: page.getByLabel(`Name of ${name}`) });
    await press(page, "Box");
    await drawStroke(page, [
      [35, 25],
      [45, 35],
    ]);
    await row("box 1").getByText("35.0 to 35.0 · 100 pixels").waitFor();
    await drawStroke(page, [
      [45, 35],
      [40, 35],
    ]);
    await row("box 1").getByText("50 pixels").waitFor();
    await type(page, "Name of box 1", "core");
    await press(page, "Spot");
    await drawStroke(page, [[5.5, 5.5]]);
    await row("spot 1").getByText("20.0 °C").waitFor();
    await press(page, /^Line$/);
    await drawStroke(page, across(30, 10.5, 70.5));
    await row("line 1").locator(".profile").getByText("60 pixels").waitFor();

    await measure(page);
    expect(await column(page, "class")).toEqual(["core", "spot 1", "line 1"]);
    const profile = (await downloadTable(page, "Profiles")).rows;
    expect(profile.map(({ x }) => x)).toEqual(Array.from({ length: 61 }, (_, step) => 10 + step));

    await page.goBack();
    await page.getByLabel("The same on every image").click();
    await page.keyboard.press("ArrowDown");
    await row("core").getByText("37.0 to 37.0").waitFor();
    await row("line 1").waitFor();
    await measure(page);
    expect((await column(page, "mean")).filter((_, at) => at % 3 === 0)).toEqual(["35.00", "37.00", "33.00"]);
  });

  test("a saved model measures a new folder under its own class names", async () => {
    const first = await startStudio([folderWith(THREE_DISCS)]);
    await first.post("classes/rename", { index: 1, name: "disc" });
    await first.paint("a.csv", STROKES);
    await first.measure("quick");
    const model = await (await first.get("download", { file: "model.json" })).text();

    const page = await openTab(await startStudio([folderWith({ "new.csv": discScene(30, 36) })]));
    await press(page, "Measure 1 image…");
    await page.getByLabel("Saved model").click();
    await attach(page, "Choose its file…", "model.json", "{}");
    await page
      .getByRole("alert")
      .getByText(/^model.json: /)
      .waitFor();
    await attach(page, "Choose its file…", "model.json", model);
    await measure(page);
    expect([await column(page, "class"), await column(page, "median")]).toEqual([["disc"], ["36.00"]]);
  });

  test("at 960 pixels nothing is cut or overlaps; relative values sort apart; Reload and Back keep the place", async () => {
    const files = { ...THREE_DISCS, "hot.csv": discScene(40, 1234.5), "levels.csv": discScene(40, 36, "") };
    const studio = await startStudio([folderWith(files)]);
    await studio.paint("a.csv", STROKES);
    const page = await openTab(studio, await newWindow(960));
    await page.mouse.move(...(await screenPoints(page))([40, 30]));
    const boxesOnScreen = await page
      .locator(".workbench :is(button, input, select, .readout)")
      .evaluateAll((controls) => controls.map((control) => control.getBoundingClientRect().toJSON()));
    const overlap = (a, b) =>
      a !== b && a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
    expect(boxesOnScreen.filter((a) => boxesOnScreen.some((b) => overlap(a, b)))).toEqual([]);
    expect(Math.max(...boxesOnScreen.map(({ right }) => right))).toBeLessThan(
      (await page.locator(".panel").boundingBox()).x,
    );

    await measure(page);
    const cut = await page
      .locator("td, th button")
      .evaluateAll((cells) =>
        cells.filter((cell) => cell.scrollWidth > cell.clientWidth).map((cell) => cell.textContent),
      );
    expect(cut).toEqual([]);
    await page.locator("th").getByText("Max").click();
    const order = ["c.csv", "a.csv", "b.csv", "hot.csv", "levels.csv"];
    expect(await column(page, "image")).toEqual(order);

    await page.getByRole("cell", { name: "b.csv" }).click();
    await page.reload();
    await shows(page, "This is the mask that was measured");
    await page.goBack();
    await page.reload();
    await expect.poll(() => column(page, "image"), PATIENT).toEqual(order);
    expect(await page.locator('tr[aria-current="true"] td').first().textContent()).toBe("b.csv");
  });

  test("each video has a chart of its own against time, whose tip gives the chosen quantity", async () => {
    const studio = await startStudio([folderWith({ "one.seq": flirFilm(3), "two.seq": flirFilm(5) })]);
    await studio.set("above", -100);
    const page = await openTab(studio);
    await measure(page);
    await page.getByLabel("Series").selectOption("two.seq");
    await press(page, "Area");
    await shows(page, "Area by time");
    const chart = await page.locator(".plot canvas").boundingBox();
    await page.mouse.move(chart.x + chart.width - 35, chart.y + chart.height / 2 - 8);
    await page
      .locator(".tip")
      .getByText(/two.seq, frame 4.*: 12 pixels/)
      .waitFor();
    expect(await page.locator(".plot text").last().textContent()).toBe("4 s");
  });

  test("emissivity and distance correct the temperatures on the screen, beside the camera's photo", async () => {
    const page = await openTab(await startStudio([folderWith({ "a.fff": misadjustedFlir() })]));
    await expect
      .poll(() => page.locator(".photo img").evaluate((image) => image.naturalWidth), PATIENT)
      .toBeGreaterThan(0);
    await press(page, "Spot");
    await drawStroke(page, [[0.5, 0.5]]);
    await unfold(page, "Temperatures");
    expect(Number(await page.locator(".drawn-regions output").textContent())).toBeLessThan(30);
    await type(page, "Emissivity", "0.5");
    await type(page, "Distance, m", "150,5");
    await page.locator(".drawn-regions").getByText("35.0 °C").waitFor();
    await type(page, "Emissivity", "7");
    await shows(page, "cannot be 7");
    expect(await page.getByLabel("Emissivity").inputValue()).toBe("0.5");
  });
});
