import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drawStroke, screenPoints, settled } from "../../bench/studio/drive.js";
import { UNLABELLED } from "../../src/labels/index.js";
import {
  across,
  colourAt,
  column,
  describePage,
  downloadTable,
  newWindow,
  opacityAt,
  openTab,
  PATIENT,
  press,
  savedAt,
  savedLabels,
  shows,
  type,
} from "./browser.js";
import { boxes, film, folderWith, HEIGHT, RADIUS, startStudio, THREE_DISCS, WIDTH } from "./support.js";

describePage("painting in Chromium", () => {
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
    await expect.poll(() => column(page, "median"), PATIENT).toEqual(["33.00", "35.00", "37.00"]);

    await page.getByRole("cell", { name: "c.csv" }).click();
    await page.locator(".frame-name").getByText("c.csv").waitFor();
    await press(page, "Back to the results");
    // b.csv is the warmest of three, so its dot is in the middle, at the top.
    const chart = await page.locator(".plot canvas").boundingBox();
    await page.mouse.click(chart.x + chart.width / 2 + 20, chart.y + 25);
    await page.locator(".frame-name").getByText("b.csv").waitFor();
    await shows(page, "This is the mask that was measured");
    await settled(page);
    await page.keyboard.press("1");
    await drawStroke(page, across(55, 66, 76));
    await press(page, "Back to the results");
    await expect
      .poll(() => column(page, "corrected"), PATIENT)
      .toEqual(["predicted", expect.any(String), "corrected"]);

    const [a, b] = (await downloadTable(page)).rows;
    expect(a).toMatchObject({
      file: "a.csv",
      class: "region",
      unit: "celsius",
      median: 35,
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

    const predicted = (await studio.packet("mask", "a.csv")).bytes;
    const strokes = savedLabels(folder);
    await keys("a", "e");
    expect(savedLabels(folder)).toEqual(
      strokes.map((index, at) => (index === UNLABELLED ? predicted[at] : index)),
    );
    await drawStroke(page, across(27));
    await settled(page);
    expect(savedAt(folder, 40, 27)).toBe(0);
  });

  test("no stroke is lost to a second tab, a failed save or a killed server, and no tab says that it is saved", async () => {
    const folder = folderWith(THREE_DISCS);
    const studio = await startStudio([folder]);
    const context = await newWindow();
    const [one, two] = [await openTab(studio, context), await openTab(studio, context)];

    writeFileSync(join(folder, "labels"), "a file in the folder's place");
    await drawStroke(one, across(10));
    await shows(two, "Not saved yet: 1 edit");
    rmSync(join(folder, "labels"));
    await drawStroke(two, across(20));
    await shows(one, "Labels saved");

    await studio.kill();
    await drawStroke(one, across(30));
    await shows(two, "Not saved yet: 1 edit");
    expect(await two.locator(".save-state").textContent()).toBe("Not saved");
    await one.close();
    await drawStroke(two, across(40));
    await openTab(await startStudio([folder, "--port", studio.port]), context);
    await drawStroke(two, across(50));
    await shows(two, "Labels saved");
    expect([10, 20, 30, 40, 50].map((y) => savedAt(folder, 40, y))).toEqual([1, 1, 1, 1, 1]);
  });

  test("a stroke that was left at another port is known of, and spares newer work when it is saved", async () => {
    const folder = folderWith(THREE_DISCS);
    const [first, second] = await Promise.all([startStudio([folder]), startStudio([folder])]);
    const context = await newWindow();
    const old = await openTab(first, context);
    await first.kill();
    await drawStroke(old, across(30));
    await shows(old, "Not saved yet: 1 edit");
    await old.close();

    await second.paint("a.csv", boxes([40, 0, WIDTH, HEIGHT, 0]));
    const page = await openTab(second, context);
    expect(await page.locator(".save-state").textContent()).toBe("Not saved");
    await press(page, "Save them now");
    await shows(page, "Labels saved");
    expect([35, 45].map((x) => savedAt(folder, x, 30))).toEqual([1, 0]);
  });

  test("an undo that calls for a removed class, and an edit that no longer fits, hold up no later stroke", async () => {
    const folder = folderWith(THREE_DISCS);
    const studio = await startStudio([folder]);
    const page = await openTab(studio);
    await press(page, "Add class");
    await page.getByLabel("Class name").press("Enter");
    await drawStroke(page, across(10));
    await press(page, "Clear this image's labels");
    await press(page, "Remove region 2");
    await page.getByText("region 2").waitFor({ state: "detached" });
    await press(page, "Undo");
    await drawStroke(page, across(20));
    await settled(page);
    expect([10, 20].map((y) => savedAt(folder, 40, y))).toEqual([UNLABELLED, 1]);

    const { id } = await studio.json("folder");
    const misfit = JSON.stringify({ id: "0", image: "a.csv", frame: 0, pixels: 9, patch: [0, 9, 255, 1] });
    await page.evaluate(([key, edit]) => localStorage.setItem(key, edit), [`${id}/0`, misfit]);
    await page.reload();
    await settled(page);
    await drawStroke(page, across(30));
    await settled(page);
    expect(savedAt(folder, 40, 30)).toBe(1);
    page.once("dialog", (dialog) => dialog.accept());
    await shows(page, "Not saved yet: 1 edit");
    await press(page, "Discard");
    await shows(page, "Labels saved");
  });

  test("LabelMe's file beside an image can be touched up, and a cut one blocks only its own image", async () => {
    const shapes = [
      {
        label: "disc",
        shape_type: "rectangle",
        points: [
          [30, 25],
          [50, 35],
        ],
      },
    ];
    const drawn = JSON.stringify({ imagePath: "a.png", imageWidth: WIDTH, imageHeight: HEIGHT, shapes });
    const folder = folderWith({ ...THREE_DISCS, "a.json": drawn, "labels/b.json": drawn.slice(0, 40) });
    const page = await openTab(await startStudio([folder]));
    await shows(page, "35.0 to 35.0 · 200 pixels");
    await drawStroke(page, across(20));
    await settled(page);
    expect([20, 22, 30].map((y) => savedAt(folder, 40, y))).toEqual([1, 0, 1]);
    await press(page, "Rename disc");
    await page.keyboard.type("plate\n");
    await shows(page, 'know this class as "disc"');
    await page.keyboard.press("ArrowDown");
    await page.locator(".hint.bad").getByText("b.json").waitFor();
  });

  test("two regions without background get a hint, and Accept waits for the mask of the last stroke", async () => {
    const folder = folderWith(THREE_DISCS);
    const studio = await startStudio([folder]);
    await studio.post("classes/add");
    await studio.paint("a.csv", boxes([28, 28, 52, 32, 1], [2, 6, 78, 10, 2]));
    const page = await openTab(studio);
    await press(page, "Paint background");

    let release = () => {};
    const released = new Promise((resolve) => {
      release = resolve;
    });
    await page.route("**/api/mask?*", (route) => released.then(() => route.continue()));
    await drawStroke(page, across(54, 4, 76));
    await page.keyboard.press("a");
    await shows(page, "Labels saved");
    const strokes = savedLabels(folder);
    expect(strokes).toContain(UNLABELLED);
    const learned = (await studio.packet("mask", "a.csv")).bytes.subarray(0, strokes.length);
    release();
    await shows(page, "This is a whole mask");
    await settled(page);
    expect(savedLabels(folder)).toEqual(learned);
  });

  test("the readout is of the pixel under the pointer after a zoom by key, and after a change of image", async () => {
    const ramp = (width, height) =>
      `# unit: celsius\n${Array.from({ length: height }, () => Array.from({ length: width }, (_, x) => x + 0.5)).join("\n")}`;
    const page = await openTab(
      await startStudio([folderWith({ "a.csv": ramp(80, 60), "b.csv": ramp(40, 30) })]),
    );
    const [x, y] = (await screenPoints(page))([10.5, 30.5]);
    await page.mouse.move(x, y);
    await shows(page, "10.5 °C");
    // Zooming by 1.5 about the middle leaves the pointer 29.5 / 1.5 pixels left of column 40.
    await page.keyboard.press("+");
    await shows(page, "20.5 °C");
    await page.keyboard.press("ArrowDown");
    await shows(page, /^5.5 °C/);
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

  test("a video has a slider, also on a bad frame, and labels for each frame; range and palette set the colours", async () => {
    const folder = folderWith({ "film.npy": film([20.5, 21.5, 22.5, 23.5, 44.5, 25.5]) });
    const page = await openTab(await startStudio([folder, "--unit", "celsius"]));
    await page.route("**/api/frame?*frame=5*", (route) =>
      route.fulfill({ status: 422, body: "The frame is cut." }),
    );
    await page.getByRole("slider", { name: "Frame" }).fill("5");
    await shows(page, "The frame is cut.");
    await page.getByRole("slider", { name: "Frame" }).fill("3");
    await settled(page);
    await page.getByLabel("Palette").selectOption("white-hot");
    // The bottom is typed above the present top.
    await page.getByLabel("Bottom of the range").fill("42,5");
    await page.keyboard.press("Tab");
    await type(page, "Top of the range", "52.5");
    await page.keyboard.press("ArrowRight");
    // 44.5 °C is a fifth of the way from black to white.
    await expect.poll(() => colourAt(page, "thermal", 5, 5), PATIENT).toEqual([51, 51, 51, 255]);
    await settled(page);
    await drawStroke(page, across(30));
    await settled(page);
    expect(savedLabels(folder, "film/000004")[30 * WIDTH + 40]).toBe(1);
  });
});
