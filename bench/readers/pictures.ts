import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Frame, readFrame } from "thermologit/thermal";
import { startTable } from "../harness.js";

/**
 * The FLIR files whose picture has a colour bar and shows the thermal grid's whole view, with the numbers at the
 * bar's ends (model-labelled: read off the pictures). Those in °F say so.
 */
const BARS: Readonly<Record<string, readonly [number, number, "fahrenheit"?]>> = {
  a320: [18.6, 25.5],
  b360: [11.8, 17.2],
  "b60-raw": [9, 25.8, "fahrenheit"],
  e30bx: [-5.5, 12.6],
  e40bx: [4.3, 35.7],
  e60: [17, 25],
  e60bx: [35, 47],
  i7: [45, 64, "fahrenheit"],
  infracam: [90, 161, "fahrenheit"],
  sc640: [17.2, 27.8],
  sc660: [22.9, 30.2],
  "t420-png": [34.1, 186.4],
  "t420-raw": [-32, 0],
  t440: [-40, -0.2],
  t630sc: [20.3, 24.4],
};

/** Reads each file's picture without its sensor data, and holds the estimated degrees against the true ones. */
export async function scorePictures(folder: string): Promise<void> {
  const printRow = startTable(
    "Picture",
    "Left out, %",
    "Median error, °C",
    "Pairs in order, %",
    "Truly hot among the hottest, %",
  );
  for (const [name, [min, max, unit = "celsius"]] of Object.entries(BARS)) {
    const bytes = readFileSync(join(folder, `${name}.jpg`));
    const truth = await readFrame(bytes);
    const picture = await readFrame(withoutSensorData(bytes), { range: [min, max], unit });
    const [low, high] = [min, max].map((end) => (unit === "celsius" ? end : (end - 32) / 1.8));
    const pairs = pairsOf(picture, truth).map(([ours, real]) => [ours, Math.min(high, Math.max(low, real))]);
    const errors = Float64Array.from(pairs, ([ours, real]) => Math.abs(ours - real)).sort();
    const tenth = (high - low) / 10;
    // Pairs of pixels from all over the picture that truly differ by a tenth of the bar.
    const distinct = pairs
      .map((pair, i) => [pair, pairs[(i * 7919) % pairs.length]])
      .filter(([a, b]) => Math.abs(a[1] - b[1]) > tenth);
    // Of the hottest 0.1 % of the picture, the share that is truly within a tenth of the bar of what it seems to be.
    const hottest = pairs.toSorted((a, b) => b[0] - a[0]).slice(0, Math.ceil(pairs.length / 1000));
    printRow(
      name,
      (100 * (1 - pairs.length / picture.values.length)).toFixed(0),
      errors[errors.length >> 1].toFixed(2),
      (
        (100 * distinct.filter(([a, b]) => (a[0] - b[0]) * (a[1] - b[1]) > 0).length) /
        distinct.length
      ).toFixed(1),
      ((100 * hottest.filter(([ours, real]) => ours - real <= tenth).length) / hottest.length).toFixed(0),
    );
  }
}

/** The sensor's segments are renamed to something that any JPEG may carry. */
function withoutSensorData(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString("latin1").replace(/(\xff\xe1..)FLIR\0/gs, "$1http:"), "latin1");
}

/** Each pixel of the picture that has a value, with the temperature at its place. */
function pairsOf(picture: Frame, truth: Frame): number[][] {
  const place = (index: number, side: "width" | "height") =>
    Math.floor(((index + 0.5) * truth[side]) / picture[side]);
  return Array.from(picture.values, (value, i) => [
    value,
    truth.values[
      place(Math.floor(i / picture.width), "height") * truth.width + place(i % picture.width, "width")
    ],
  ]).filter(([ours, real]) => !Number.isNaN(ours + real));
}
