import { describe, expect, test } from "vitest";
import { openThermal, readFrame } from "../../src/thermal/index.js";
import { grid, join, largestGap } from "./build/bytes.js";
import { COUNTS, fixture } from "./build/fixtures.js";
import { countOf, flirBlock, flirJpeg, flirVideo, SETTINGS } from "./build/flir.js";
import { exif } from "./build/jpeg.js";

const celsius = grid(12, 9, (x, y) => -10 + 4 * x + y * y);
const scene = { width: 12, height: 9, celsius };
// Half a count, at the cold end where a count is widest and with half the signal lost on the way.
const ROUNDING = 0.015;

describe("a FLIR JPEG gives back the temperatures that made its counts", () => {
  test.each([
    { order: "LE", headerOrder: "BE" },
    { order: "BE", headerOrder: "BE" },
    { order: "LE", headerOrder: "LE", pieceBytes: 100 },
    { order: "LE", png: true },
    { order: "BE", png: true },
    { settings: { emissivity: 0.7, distance: 40, humidity: 90, windowTransmission: 0.7 } },
    { settings: { distance: 0 } },
  ])("%j", async (variant) => {
    const frame = await readFrame(flirJpeg({ ...scene, ...variant }));
    expect(frame).toMatchObject({ width: 12, height: 9, unit: "celsius", clipped: 0 });
    expect(largestGap(frame.values, celsius)).toBeLessThan(ROUNDING);
  });
});

test("camera, local time, position and settings are kept", async () => {
  expect(await openThermal(flirJpeg(scene, exif("FLIR", "other")))).toMatchObject({
    format: "flir-jpeg",
    basis: "measured",
    camera: "FLIR T-test",
    // 1,700,000,000 s is 22:13:20 UTC, and the camera is two hours east.
    time: "2023-11-15T00:13:20.250+02:00",
    gps: { latitude: -12.5, longitude: 45.25 },
    settings: SETTINGS,
    warnings: [],
  });
});

test.each([
  ["emissivity", 0.8],
  ["distance", 60],
  ["reflectedTemperature", 60],
  ["airTemperature", 45],
  ["humidity", 95],
  ["windowTransmission", 0.6],
  ["windowTemperature", 50],
])("overriding %s mends a file that stores the wrong one", async (name, truth) => {
  const stored = { ...SETTINGS, distance: 20, windowTransmission: 0.8 };
  const bytes = flirJpeg({ ...scene, settings: { ...stored, [name]: truth }, stored });
  const [asStored, mended] = [await openThermal(bytes), await openThermal(bytes, { [name]: truth })];

  expect(largestGap((await asStored.frame()).values, celsius)).toBeGreaterThan(0.3);
  expect(largestGap((await mended.frame()).values, celsius)).toBeLessThan(ROUNDING);
  expect(await asStored.frame(0, { [name]: truth })).toEqual(await mended.frame());
  expect(mended.settings[name]).toBe(truth);
});

test("pixels beyond the limits are held there and counted, and those with no solution are NaN", async () => {
  const counts = [countOf(-55), countOf(20), 65_535, 10];
  const { values, clipped } = await readFrame(flirJpeg({ width: 2, height: 2, counts, settings: SETTINGS }));
  expect(values[0]).toBeCloseTo(-40, 3);
  expect(values[1]).toBeCloseTo(20, 1);
  expect(values[3]).toBeNaN();
  expect(clipped).toBe(1);

  const hot = await readFrame(flirJpeg({ width: 1, height: 1, counts: [65_535] }), { emissivity: 0.3 });
  expect([Math.round(hot.values[0]), hot.clipped]).toEqual([150, 1]);
});

test("every count is within 0.0002 °C of the Planck curve in float64, and each held one is counted once", async () => {
  // The built camera's constants. With nothing between it and a black body, the curve is all there is.
  const exact = (count) => 1400 / Math.log(2 ** 21 / (count - 6000) + 1.25) - 273.15;
  const counts = Array.from({ length: 243 * 245 }, (_, i) => 6001 + i).reverse();
  const settings = { emissivity: 1, distance: 0 };
  const { values, clipped } = await readFrame(flirJpeg({ width: 243, height: 245, counts, settings }));
  const expected = counts.map((count) => Math.min(Math.max(exact(count), -40), 150));
  expect(largestGap(values, expected)).toBeLessThan(2e-4);
  expect(clipped).toBe(counts.filter((count) => exact(count) < -40).length);
});

test("a slip in an override is flagged", async () => {
  const warningsAt = async (settings) => (await openThermal(flirJpeg(scene), settings)).warnings;
  expect(await warningsAt({ airTemperature: 295 })).toEqual([
    expect.stringContaining("given air temperature"),
  ]);
  expect(await warningsAt({ humidity: 0.5 })).toEqual([expect.stringContaining("per cent")]);
  expect(await warningsAt({ airTemperature: 22, humidity: 50 })).toEqual([]);
});

test("an implausible stored setting is flagged, and an impossible one refused, until it is overridden", async () => {
  const slip = flirJpeg({ ...scene, stored: { reflectedTemperature: 298 } });
  expect((await openThermal(slip)).warnings).toEqual([
    expect.stringMatching(/reflected temperature, 298 °C/),
  ]);
  expect((await openThermal(slip, { reflectedTemperature: 18 })).warnings).toEqual([]);

  const zero = flirJpeg({ ...scene, stored: { emissivity: 0 } });
  await expect(readFrame(zero)).rejects.toMatchObject({ code: "bad-settings" });
  expect(largestGap((await readFrame(zero, { emissivity: 0.95 })).values, celsius)).toBeLessThan(ROUNDING);
  await expect(readFrame(slip, { emissivity: 95 })).rejects.toMatchObject({ code: "bad-option" });
});

test("without calibration the counts are relative", async () => {
  const frame = await readFrame(flirJpeg({ width: 2, height: 1, counts: [7, 9], R1: 0 }));
  expect([frame.unit, ...frame.values]).toEqual(["relative", 7, 9]);
});

test("a cut FLIR JPEG is named as one, and never falls back to its picture", async () => {
  const bytes = flirJpeg({ ...scene, pieceBytes: 300 });
  for (const length of [100, 700, bytes.length - 1]) {
    await expect(readFrame(bytes.subarray(0, length), { name: "a.jpg" })).rejects.toThrow(
      "a.jpg: this seems to be a FLIR radiometric JPEG, but it is cut short.",
    );
  }
});

describe("video", () => {
  const scenes = [0, 1, 2].map((i) => ({
    ...scene,
    celsius: celsius.map((value) => value + i),
    settings: { emissivity: 0.9 - i / 10 },
    png: i === 1,
  }));

  test("each frame has its own size in bytes, calibration and time", async () => {
    const video = await openThermal(new Blob([flirVideo(scenes)]));
    expect(video.frames).toBe(3);
    for (const index of [2, 0, 1]) {
      const frame = await video.frame(index);
      expect(largestGap(frame.values, scenes[index].celsius)).toBeLessThan(ROUNDING);
      expect(frame.time).toBe(`2023-11-15T00:13:2${index}.250+02:00`);
    }
    await expect(video.frame(3)).rejects.toMatchObject({ code: "no-such-frame" });
  });

  test("pixels that imitate a header, and padding, make no frames", async () => {
    const block = flirBlock({ width: 80, height: 1, packed: flirBlock(scene).subarray(0, 160) });
    expect(await openThermal(join(block, Buffer.alloc(500), block, Buffer.alloc(9)))).toMatchObject({
      frames: 2,
      warnings: [],
    });
  });

  test("damage costs only the frames that it touches", async () => {
    const blocks = [...scenes, scene].map(flirBlock);
    blocks[1].fill(0xff, 0, 40);
    const video = await openThermal(join(...blocks).subarray(0, -50), { name: "run.seq" });
    expect(video.warnings).toEqual([expect.stringContaining("2 of its 4 frames")]);
    expect(largestGap((await video.frame(2)).values, scenes[2].celsius)).toBeLessThan(ROUNDING);
    await expect(video.frame(1)).rejects.toMatchObject({
      code: "damaged-file",
      at: { file: "run.seq", frame: 1 },
    });
    await expect(video.frame(3)).rejects.toThrow(/frame 3: .* cut short/);
  });

  test("a recording of 12 GB is read a frame at a time", async () => {
    const block = flirBlock({ width: 640, height: 480, counts: Array(640 * 480).fill(countOf(30)) });
    let longest = 0;
    const read = async (offset, length) => {
      longest = Math.max(longest, length);
      return block.subarray(offset % block.length, (offset % block.length) + length);
    };
    const video = await openThermal({ size: 20_000 * block.length, read });
    expect(video.frames).toBe(20_000);
    expect((await video.frame(19_999)).values[5]).toBeCloseTo(30, 1);
    expect(longest).toBe(block.length);
  });

  test("CSQ frames are JPEG-LS", async () => {
    const block = (packed) => flirBlock({ width: 37, height: 21, packed, R1: 0 });
    await expect(readFrame(block(fixture("counts.jls").subarray(0, 200)))).rejects.toMatchObject({
      code: "damaged-file",
    });
    expect([...(await readFrame(block(fixture("counts.jls")))).values]).toEqual(COUNTS);
  });
});
