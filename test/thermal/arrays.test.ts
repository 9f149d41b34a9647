import { zipSync, zlibSync } from "fflate";
import { describe, expect, test } from "vitest";
import { encodeTiff } from "../../src/io/codecs/index.js";
import { openThermal, readFrame } from "../../src/thermal/index.js";
import { grid, join, largestGap, pack } from "./build/bytes.js";
import { npy } from "./build/cameras.js";
import { COUNTS, DEGREES, fixture } from "./build/fixtures.js";

test.each(["f32-be-deflate-tiled.tif", "f32-lzw-predictor.tif", "f64-bigtiff.tif", "f16.tif", "named.npz"])(
  "%s holds floats, which pass unchanged and are no degrees",
  async (name) => {
    const recording = await openThermal(fixture(name));
    expect(recording).toMatchObject({ width: 37, height: 21, frames: 1, unit: "relative", lacksUnit: true });
    expect(largestGap((await recording.frame()).values, DEGREES)).toBe(0);
  },
);

test.each([
  "u16-be-predictor.tif",
  "u16-lzw-predictor.tif",
  "u16-packbits.tif",
  "u16.png",
  "u16-interlaced.png",
])("%s holds integers, which are relative until their scale is given", async (name) => {
  const raw = await openThermal(fixture(name));
  expect(raw).toMatchObject({
    unit: "relative",
    picture: false,
    warnings: [expect.stringContaining("`scale`")],
  });
  expect(largestGap((await raw.frame()).values, COUNTS)).toBe(0);

  const scaled = await readFrame(fixture(name), { scale: 0.01, unit: "kelvin" });
  expect(
    largestGap(
      scaled.values,
      COUNTS.map((count) => count / 100 - 273.15),
    ),
  ).toBeLessThan(1e-5);
});

test.each([
  [{ unit: "fahrenheit" }, "celsius", 100],
  [{ unit: "kelvin" }, "celsius", -61.15],
  [{ scale: 0.1, offset: -100 }, "celsius", -78.8],
  [{ offset: 20, unit: "fahrenheit" }, "celsius", 1000 / 9],
  [{ unit: "relative" }, "relative", 212],
])("%j says what 212.0 means", async (options, unit, value) => {
  const frame = await readFrame(npy("<f8", [1, 2], pack("Double", [212, 0.5])), options);
  expect(frame.unit).toBe(unit);
  expect(frame.values[0]).toBeCloseTo(value, 4);
});

test.each([
  [84.3, 70.1],
  [300.2, 293.5],
  [21.5, 36.6],
])("bare numbers such as %d are not shown as °C", async (...values) => {
  const recording = await openThermal(npy("<f4", [1, 2], pack("Float", values)));
  expect(recording).toMatchObject({
    unit: "relative",
    warnings: [expect.stringContaining("`unit: celsius`")],
  });
  expect([...(await recording.frame()).values]).toEqual(values.map(Math.fround));
});

describe("a value that stands for no data or saturation", () => {
  const read = async (scene, changes) => {
    const values = Object.assign([...scene], changes);
    const frame = await readFrame(npy("<f4", [21, 37], pack("Float", values)));
    return [...frame.values.keys()].filter((i) => Number.isNaN(frame.values[i]));
  };
  const skin = DEGREES.map((value) => 30 + value / 10);

  test.each([65_535, 32_767, 9999, -9999, -99, 999.9, -32_768, 3.4e38, -3.4e38, 0])(
    "is left out: %d",
    async (marker) => {
      expect(await read(skin, { 5: marker, 700: marker })).toEqual([5, 700]);
    },
  );

  test("is left out beside another one, and where the scene rises up to it", async () => {
    expect(await read(COUNTS, { 1: 0, 2: 65_535, 3: 9999 })).toEqual([1, 2, 3]);
    expect(await read(COUNTS, { 1: 65_000, 2: 65_535, 3: 65_535 })).toEqual([2, 3]);
  });

  test("stays where it is a reading", async () => {
    const around = (middle) => DEGREES.map((value) => middle + 10 * (value - 20));
    expect(await read(around(9999), { 5: 9999 })).toEqual([]);
    expect(
      await read(
        DEGREES.map((value) => value + 5),
        { 1: 0 },
      ),
    ).toEqual([]);
    expect(await read(skin, { 5: 150 })).toEqual([]);
    const stretched = DEGREES.map((value) => Math.round((65_535 * (value + 5)) / 77));
    expect(await read(stretched, { 5: 65_535 })).toEqual([]);
  });
});

test("a scale meant for other files in the folder is flagged", async () => {
  const open = (...values) =>
    openThermal(npy("<f4", [1, 2], pack("Float", values)), { scale: 0.01, unit: "kelvin" });
  expect((await open(20.5, 31.2)).warnings).toEqual([expect.stringContaining("suit this file")]);
  expect((await open(29_315, 30_400)).warnings).toEqual([]);
});

describe("TIFF", () => {
  test("the T-linear gain in the file may be repeated, but not contradicted", async () => {
    for (const options of [{}, { unit: "celsius" }, { scale: 0.01, unit: "kelvin" }])
      expect((await readFrame(fixture("u16-tlinear.tif"), options)).values[0]).toBeCloseTo(16.85, 4);
    for (const options of [{ scale: 5 }, { unit: "fahrenheit" }, { unit: "relative" }])
      await expect(readFrame(fixture("u16-tlinear.tif"), options)).rejects.toMatchObject({
        code: "settings-not-applicable",
      });
  });

  test("signed integers keep their sign", async () => {
    expect((await readFrame(fixture("i32-negative.tif"))).values[1]).toBe(-29_300);
  });

  test("a no-data value is no temperature", async () => {
    const { values } = await readFrame(fixture("f32-nodata.tif"));
    expect(
      largestGap(
        values,
        DEGREES.map((value, i) => (i % 37 === 3 ? Number.NaN : value)),
      ),
    ).toBe(0);
  });

  test("pages are frames, and thumbnails are not", async () => {
    const stack = await openThermal(fixture("f32-pages.tif"));
    expect(stack.frames).toBe(3);
    expect(
      largestGap(
        (await stack.frame(2)).values,
        DEGREES.map((value) => value + 2),
      ),
    ).toBe(0);
  });

  test("an ImageJ stack with more images than pages does not pass for one image", async () => {
    const frame = await readFrame(fixture("f16.tif"));
    const warningsOf = async (images) =>
      (
        await openThermal(
          encodeTiff({ ...frame, description: `ImageJ=1.53t\nimages=${images}\n` }, frame.values),
          { unit: "celsius" },
        )
      ).warnings;
    expect(await warningsOf(5)).toEqual([expect.stringContaining("5 images")]);
    expect(await warningsOf(1)).toEqual([]);
  });

  test("a cut file, and pages that lead in a circle, are errors", async () => {
    await expect(readFrame(fixture("f16.tif").subarray(0, -2))).rejects.toThrow(
      /a TIFF image, but it is cut short/,
    );
    const circle = fixture("f16.tif");
    circle.writeUInt32LE(8, 10 + 12 * circle.readUInt16LE(8));
    await expect(readFrame(circle)).rejects.toThrow(/circle/);
  });
});

describe("NumPy", () => {
  const at = (frame, x, y) => 100 * frame + 10 * y + x + 0.5;
  const frames = [0, 1].map((frame) => grid(4, 3, (x, y) => at(frame, x, y)));
  // In Fortran order the first axis, the frame, runs fastest.
  const fortran = Array.from({ length: 24 }, (_, i) => at(i % 2, Math.floor(i / 6), Math.floor(i / 2) % 3));
  const member = (values) => npy("<f4", [3, 4, 1], pack("Float", values));

  test.each([
    ["C order", npy("<f4", [2, 3, 4], pack("Float", frames.flat()))],
    ["big-endian, version 2", npy(">f8", [2, 3, 4], pack("Double", frames.flat(), "BE"), { version: 2 })],
    ["Fortran order", npy("<f8", [2, 3, 4], pack("Double", fortran), { fortran: true })],
    ["npz", zipSync({ "arr_0.npy": member(frames[0]), "arr_1.npy": member(frames[1]) })],
  ])("a stack in %s", async (_, bytes) => {
    const stack = await openThermal(bytes);
    expect(stack).toMatchObject({ width: 4, height: 3, frames: 2 });
    for (const index of [0, 1]) expect([...(await stack.frame(index)).values]).toEqual(frames[index]);
  });

  test.each([
    ["a vector", npy("<f4", [2], pack("Float", [1, 2]))],
    ["frames last", npy("|u1", [24, 32, 8], Buffer.alloc(24 * 32 * 8))],
    ["objects", npy("|O", [2, 2], "pickle")],
    ["two unrelated arrays", zipSync({ "left.npy": member(frames[0]), "mask.npy": member(frames[1]) })],
    ["a zip of other things", zipSync({ "notes.txt": join("hello") })],
  ])("%s is refused", async (_, bytes) => {
    await expect(openThermal(bytes)).rejects.toMatchObject({ code: "unsupported-format" });
  });
});

describe("limits are checked before memory is taken", () => {
  const withSize = (width, height) => {
    const bytes = fixture("grey.png");
    pack("UInt32", [width, height], "BE").copy(bytes, 16);
    return bytes;
  };

  test("pixels", async () => {
    await expect(readFrame(withSize(60_000, 60_000))).rejects.toMatchObject({ code: "too-large" });
    await expect(readFrame(withSize(37, 22))).rejects.toThrow(/cut short/);
  });

  test("frames", async () => {
    const header = npy("|u1", [3_000_000, 8, 8], "");
    const source = { size: 2e8, read: async (offset, length) => header.subarray(offset, offset + length) };
    await expect(openThermal(source)).rejects.toMatchObject({ code: "too-large" });
  });

  test("unpacked size", async () => {
    const zip = Buffer.from(zipSync({ "a.npy": Buffer.alloc(1e6) }, { level: 0 }));
    zip.writeUInt32LE(1e9, zip.indexOf("PK\x01\x02") + 24);
    await expect(readFrame(zip)).rejects.toMatchObject({ code: "too-large" });

    const flood = zlibSync(Buffer.alloc(1e6));
    const png = join(
      withSize(2, 2).subarray(0, 33),
      pack("UInt32", [flood.length], "BE"),
      "IDAT",
      flood,
      "\0\0\0\0\0\0\0\0IEND\0\0\0\0",
    );
    await expect(readFrame(png)).rejects.toMatchObject({ code: "damaged-file" });
  });
});
