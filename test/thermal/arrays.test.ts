import { zipSync, zlibSync } from "fflate";
import { describe, expect, test } from "vitest";
import { openThermal, readFrame } from "../../src/thermal/index.js";
import { encodeTiff } from "../../src/thermal/tiff/encode-tiff.js";
import { grid, join, largestGap, pack } from "./build/bytes.js";
import { npy } from "./build/cameras.js";
import { COUNTS, DEGREES, fixture } from "./build/fixtures.js";

test.each(["f32-be-deflate-tiled.tif", "f32-lzw-predictor.tif", "f64-bigtiff.tif", "f16.tif", "named.npz"])(
  "%s holds floats, which are assumed to be °C",
  async (name) => {
    const recording = await openThermal(fixture(name));
    expect(recording).toMatchObject({ width: 37, height: 21, frames: 1, unit: "celsius", basis: "assumed" });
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
    warnings: [expect.stringContaining("--scale")],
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

test("floats that look like kelvin are flagged, and those that look like counts are not degrees", async () => {
  const open = (...values) => openThermal(npy("<f4", [1, 2], pack("Float", values)));
  expect((await open(293.5, 301.2)).warnings[0]).toContain("--unit kelvin");
  expect((await open(7400, 7611)).unit).toBe("relative");
  expect((await open(1200.5, 1350.25)).unit).toBe("celsius");
});

test.each([0, -9999, Number.NaN])(
  "a mosaic's border of %d does not pass off counts or kelvin as °C",
  async (gap) => {
    const open = (...values) => openThermal(npy("<f4", [1, 5], pack("Float", [gap, gap, gap, ...values])));
    expect((await open(7400.25, 7611.5)).unit).toBe("relative");
    expect((await open(293.5, 301.2)).warnings[0]).toContain("--unit kelvin");
    expect((await open(20.5, 31.2)).warnings).toEqual([]);
  },
);

test("a scale meant for other files in the folder is flagged", async () => {
  const open = (...values) =>
    openThermal(npy("<f4", [1, 2], pack("Float", values)), { scale: 0.01, unit: "kelvin" });
  expect((await open(20.5, 31.2)).warnings).toEqual([expect.stringContaining("suit this file")]);
  expect((await open(29_315, 30_400)).warnings).toEqual([]);
});

describe("TIFF", () => {
  test("the T-linear gain in the file wins over the user's scale", async () => {
    const frame = await readFrame(fixture("u16-tlinear.tif"), { scale: 5 });
    expect(frame.values[0]).toBeCloseTo(16.85, 4);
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
      (await openThermal(encodeTiff(frame, `ImageJ=1.53t\nimages=${images}\n`))).warnings;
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
