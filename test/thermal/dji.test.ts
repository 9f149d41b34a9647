import { expect, test } from "vitest";
import { openThermal, readFrame } from "../../src/thermal/index.js";
import { grid, laidOut, largestGap, pack } from "./build/bytes.js";
import { airTable, djiJpeg, h20tJpeg, iirp, STORED } from "./build/dji.js";

const celsius = grid(12, 9, (x, y) => 5 + 12 * x + y);
const fourth = (c) => (c + 273.15) ** 4;

/** The forward model: what a camera stores of an object through air that lets a share through. */
function countOf(object, share, { emissivity = 0.9, air = 20, reflected = air } = {}) {
  const seen =
    share * (emissivity * fourth(object) + (1 - emissivity) * fourth(reflected)) + (1 - share) * fourth(air);
  return 4 * Math.round(16 * seen ** 0.25);
}

const open = (counts, table, options?) => openThermal(djiJpeg(counts, iirp(12, 9), airTable(table)), options);
async function expectScene(recording) {
  // Half of a step of 1/16 K, over the transmission and the emissivity.
  expect(largestGap((await recording.frame()).values, celsius)).toBeLessThan(0.06);
}

test("the reflected temperature counts only where the table says so", async () => {
  const flagged = await open(
    celsius.map((c) => countOf(c, 15 / 16, { reflected: 35 })),
    { version: 0x12c, flags: { 20: 1 } },
  );
  expect(flagged).toMatchObject({
    format: "dji-rjpeg",
    camera: "DJI M3T",
    time: "2024-04-08T16:37:18",
    basis: "measured",
  });
  await expectScene(flagged);
  const counts = celsius.map((c) => countOf(c, 15 / 16));
  const plain = await open(counts, { version: 0x12c });
  await expectScene(plain);
  expect(plain.settings).toEqual({ emissivity: 0.9, distance: 4, airTemperature: 20 });
  await expect(plain.frame(0, { reflectedTemperature: 9 })).rejects.toMatchObject({
    code: "settings-not-applicable",
  });
});

test("overrides apply, and the table is read between its distances", async () => {
  // Columns 42 and 43 are 6.5 and 7 m.
  const entryAt = (column) => ({ 42: 15_000, 43: 14_000 })[column] ?? 9000;
  const counts = celsius.map((c) => countOf(c, 14_800 / 16_384, { emissivity: 0.8, air: 5 }));
  await expectScene(
    await open(counts, { version: 0x12c, entryAt }, { distance: 6.6, emissivity: 0.8, airTemperature: 5 }),
  );
});

test.each([
  [undefined, {}, 1],
  [0x42, {}, 1],
  [0x110, {}, 0.6],
  [0x119, {}, 0.3],
  [0x12c, { 12: 1, 14: 2 }, 0.6],
])("version %s with the flags %j corrects for humidity with k = %d", async (version, flags, k) => {
  // At 40 °C the vapour pressure is held at its variant's most.
  const pressure = k === 1 ? 3000 : 4000;
  const [count, share] = [countOf(60, 15 / 16, { air: 40 }), 15 / 16];
  const solve = (t) => (((count / 64) ** 4 - (0.1 * t + 1 - t) * fourth(40)) / (0.9 * t)) ** 0.25;
  const g = 0.01 * ((410.15 / solve(share)) ** 4 - 1) - 0.04;
  const expected = solve(share * (pressure / 1425) ** (k * g * Math.log2(4))) - 273.15;
  const recording = await open(Array(108).fill(count), { version, flags }, { airTemperature: 40 });
  expect((await recording.frame()).values[0]).toBeCloseTo(expected, 3);
});

test("a Mavic 2's table without a header is used as far as it is valid", async () => {
  const table = airTable({ entryAt: (_, row) => (row < 24 ? 15_360 : 0) });
  const counts = new Uint16Array(640 * 512).fill(countOf(600, 15 / 16));
  const file = djiJpeg(counts, laidOut(224, { 0: pack("Float", STORED) }), table);
  expect((await readFrame(file, { distance: 1 })).values[0]).toBeCloseTo(600, 1);
});

test("an H20T's counts go through its curve, at settings that cannot be changed", async () => {
  // code = 100 · 158 / 79 + 4 · 800 + 40 − 2 · 10 − 1 − (8 + 12) + (2 + 6) = 3407, and ⌊3409 / 4⌋ = 852.
  const counts = new Uint16Array(640 * 512).fill(20_100);
  const recording = await openThermal(h20tJpeg(counts));
  expect(recording.settings).toEqual({ emissivity: 1, distance: 5, humidity: 70 });
  expect((await recording.frame()).values[0]).toBeCloseTo(35.2, 4);
  const scaled = h20tJpeg(counts, { 84: pack("Int16", [50, 15, -3000]), 100: pack("Float", [20]) });
  expect((await readFrame(scaled)).values[0]).toBeCloseTo(35.2 / 2 + 1.5, 4);
  await expect(recording.frame(0, { emissivity: 0.9 })).rejects.toMatchObject({
    code: "settings-not-applicable",
  });
});

test.each([
  ["erased", iirp(12, 9), airTable({ version: 0xffff })],
  ["invalid", iirp(12, 9), airTable({ version: 2, entryAt: (_, row) => (row === 2 ? 16_385 : 15_360) })],
  ["own software", iirp(12, 9, "girp"), airTable({ version: 2 })],
])("where the message says %j, the counts stay relative", async (reason, app4, app5) => {
  const counts = celsius.map((c) => 19_000 + c);
  const recording = await openThermal(djiJpeg(counts, app4, app5));
  expect(recording).toMatchObject({
    unit: "relative",
    picture: false,
    warnings: [expect.stringMatching(new RegExp(`${reason}.*float TIFF`))],
  });
  expect(largestGap((await recording.frame()).values, counts)).toBe(0);
});

test("the XT S has its pixels in APP4", async () => {
  const pixels = new Uint8Array(new Uint16Array(640 * 512).fill(300).buffer);
  expect(await readFrame(djiJpeg([1, 2], pixels))).toMatchObject({
    width: 640,
    unit: "relative",
    values: { 0: 300 },
  });
});

test("a file is whole without its picture's end, but not without its table's", async () => {
  const file = djiJpeg(
    celsius.map((c) => countOf(c, 15 / 16)),
    iirp(12, 9),
    airTable({ version: 0x12c }),
  );
  await expectScene(await openThermal(file.subarray(0, -3)));
  await expect(openThermal(file.subarray(0, -500))).rejects.toThrow(/DJI.*cut short/);
});
