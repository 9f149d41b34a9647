import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openThermalFile } from "../../src/batch/inputs/open-input.js";
import { summarizeFrame } from "../../src/thermal/index.js";
import { dataPath, describeRealData } from "../support/real-data.js";
import { largestGap } from "./build/bytes.js";

const open = (path, options?) => openThermalFile(dataPath("cameras", path), options);
const valuesOf = async (path, options?) => (await (await open(path, options)).frame()).values;

function expectReference(frame, { min, max, mean, pixels }, tolerance) {
  const summary = summarizeFrame(frame);
  const actual = [
    summary.min,
    summary.max,
    summary.mean,
    ...pixels.map(({ x, y }) => frame.values[y * frame.width + x]),
  ];
  expect(largestGap(actual, [min, max, mean, ...pixels.map(({ c }) => c)])).toBeLessThanOrEqual(tolerance);
}

describeRealData("real cameras' files", () => {
  const files = ["expected.json", "expected-more.json"].flatMap(
    (name) => JSON.parse(readFileSync(dataPath("cameras", name), "utf8")).files,
  );

  test.each(files.map((file) => [file.path, file]))("%s", async (path, file) => {
    const { width, height, frames, grade, reference, perFrame = [] } = file;
    const hasDegrees = ["vendor", "formula", "self"].includes(grade);
    const unit = hasDegrees ? "celsius" : "relative";
    // Bare numbers have to be told their unit. All other files give it themselves.
    const given = hasDegrees && (await open(path)).lacksUnit ? { unit } : {};
    expect(await open(path, given)).toMatchObject({
      width,
      height,
      frames,
      unit,
    });
    if (!hasDegrees && grade !== "assumed-scale") return;

    const recording = await open(path, hasDegrees ? given : { scale: 0.04, unit: "kelvin" });
    const tolerance = Math.max(file.tolerance, 0.001);
    const first = await recording.frame();
    expectReference(first, reference, tolerance);
    expect(first.clipped ?? 0).toBe((file.pixelsBelowMinClip ?? 0) + (file.pixelsAboveMaxClip ?? 0));
    for (const expected of perFrame) {
      const frame = await recording.frame(expected.frame);
      expectReference(frame, expected, tolerance);
      expect(frame.time).toBe(expected.time.replace(/^(\d+):(\d+):(\d+) /, "$1-$2-$3T"));
    }
    if (file.vendorExport)
      expect(largestGap(first.values, await valuesOf(file.vendorExport))).toBeLessThan(tolerance);
  });

  test("overrides give the black-body temperatures that another program computed", async () => {
    const ours = await valuesOf("flir-jpeg/a320.jpg", { emissivity: 1, distance: 0 });
    expect(largestGap(ours, await valuesOf("tiff/float64-a320.tif"))).toBeLessThan(0.001);
  });

  test("a false-colour picture gives the camera's temperatures to two levels", async () => {
    // The picture has no colour bar. Its ends are where the camera's temperatures reach the palette's ends.
    const [picture, truth] = [
      "not-radiometric/falsecolour-no-bar-e40bx.png",
      await valuesOf("flir-jpeg/e40bx.jpg"),
    ];
    const levels = await valuesOf(picture, { range: [0, 255] });
    const within = truth.filter((_, i) => levels[i] > 0 && levels[i] < 255);
    const [min, max] = [Math.min(...within), Math.max(...within)];
    const shown = truth.map((value) => Math.min(Math.max(value, min), max));
    expect(largestGap(await valuesOf(picture, { range: [min, max] }), shown)).toBeLessThan(
      (2 * (max - min)) / 255,
    );
  });

  test("a colour has one level throughout a series of cool and hot motors", async () => {
    const folder = dataPath("segmentation", "motor", "train", "images");
    const levelByColour = new Map();
    let clashes = 0;
    for (const name of readdirSync(folder)) {
      const bytes = readFileSync(`${folder}/${name}`);
      const { values } = await (await openThermalFile(`${folder}/${name}`)).frame();
      // The file's row 119 from the bottom is the frame's row 120.
      for (let x = 0; x < 320; x++) {
        const [colour, level] = [bytes.readUIntLE(54 + 3 * (119 * 320 + x), 3), values[120 * 320 + x]];
        if ((levelByColour.get(colour) ?? level) !== level) clashes++;
        levelByColour.set(colour, level);
      }
    }
    expect([clashes, levelByColour.size > 100]).toEqual([0, true]);
  });
});
