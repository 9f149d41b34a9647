import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { drawStroke, screenPoints, settled } from "../../bench/studio/drive.js";
import { UNLABELLED } from "../../src/labels/index.js";
import { needsBackbone } from "../../src/segment/index.js";
import { describeNetwork } from "../pretrained/weights.js";
import { temporaryFolder } from "../support/command.js";
import { column, describePage, measure, openTab, PATIENT, press, savedLabels, shows } from "./browser.js";
import { discScene, folderWith, RADIUS, STROKES, startStudio, THREE_DISCS, WIDTH } from "./support.js";

describePage("the pretrained networks in Chromium", () => {
  test("the page shows a download and its failure, and painting waits for neither", async () => {
    const asked = [];
    const hub = createServer((request, response) => {
      asked.push(request.url);
      response.write(new Uint8Array(1e6));
    }).listen(0, "127.0.0.1");
    await once(hub, "listening");
    onTestFinished(() => hub.close());
    const env = {
      ...process.env,
      HF_HUB_OFFLINE: "",
      HF_HUB_DOWNLOAD_TIMEOUT: "100",
      HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`,
    };
    const studio = await startStudio(
      [folderWith(THREE_DISCS), "--backbone", "auto", "--models", temporaryFolder()],
      { env },
    );
    await studio.paint("a.csv", STROKES);
    const page = await openTab(studio);
    await shows(page, "Downloading DINOv2-small (88 MB, Apache-2.0 licence)");
    await shows(page, "Learned from 1 image");
    await expect
      .poll(() => page.locator(".weights progress").evaluate((bar) => bar.value), PATIENT)
      .toBeGreaterThan(0);
    hub.closeAllConnections();
    await shows(page, "DINOv2-small could not be downloaded");

    await press(page, "Object");
    await page.getByRole("button", { name: "Download 156 MB" }).waitFor();
    expect(asked).toEqual(["/facebook/dinov2-small/resolve/main/model.safetensors"]);
  });

  describeNetwork("outliner", "with the outliner", () => {
    test("a box gives an object's outline, a click can be taken back, and it becomes a whole mask", async () => {
      const folder = folderWith(THREE_DISCS);
      const page = await openTab(await startStudio([folder]));
      await press(page, "Object");
      await drawStroke(page, [
        [40 - RADIUS, 30 - RADIUS],
        [40 + RADIUS, 30 + RADIUS],
      ]);
      await shows(page, "Click what is missing");
      await page.mouse.click(...(await screenPoints(page))([40, 30]));
      await page.locator('.dot[fill="red"]').waitFor();
      await page.keyboard.press("Backspace");
      await page.keyboard.press("Enter");
      await press(page, "The rest is background");
      await settled(page);

      const labels = savedLabels(folder);
      const distance = (pixel) =>
        Math.hypot((pixel % WIDTH) + 0.5 - 40, Math.floor(pixel / WIDTH) + 0.5 - 30);
      const wrong = [...labels.keys()].filter((pixel) => labels[pixel] !== Number(distance(pixel) <= RADIUS));
      // Only the rim may differ.
      expect(wrong.filter((pixel) => Math.abs(distance(pixel) - RADIUS) > 2)).toEqual([]);
      await press(page, "Undo");
      await settled(page);
      expect(savedLabels(folder)).toEqual(labels.map((index) => index || UNLABELLED));
    });
  });

  describeNetwork("backbone", "with the backbone", () => {
    test("the odd image is among the five suggested, and the quick model paints and measures on the features", async () => {
      const alike = Object.fromEntries(
        [36, 37, 38, 39, 40, 41].map((x) => [`disc-${x}.csv`, discScene(x, 35)]),
      );
      const stripes = Array.from({ length: 60 }, (_, y) => Array(WIDTH).fill(20.5 + (y % 8))).join("\n");
      const folder = folderWith({ ...alike, "stripes.csv": `# unit: celsius\n${stripes}` });
      const studio = await startStudio([folder, "--backbone", "auto"]);
      const page = await openTab(studio);
      await page.locator('.suggestions [title="stripes.csv"]').waitFor({ timeout: 100_000 });
      expect(await page.locator(".suggestions .thumbnail").count()).toBe(5);

      await studio.paint("disc-40.csv", STROKES);
      await shows(page, "Learned from 1 image");
      await shows(page, "Pretrained features ready");
      const { bytes } = await studio.packet("mask", "disc-36.csv");
      await measure(page);
      expect((await column(page, "median"))[0]).toBe("35.00");
      expect(needsBackbone(await studio.json("download", { file: "model.json" }))).toBe(true);
      expect((await studio.packet("mask", "disc-36.csv", { measured: true })).bytes).toEqual(bytes);
    });
  });
});
