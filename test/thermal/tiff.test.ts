import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fromArrayBuffer } from "geotiff";
import { describe, expect, test } from "vitest";
import { tiffPieces } from "../../src/io/codecs/index.js";
import { encodeFrameTiff, openThermal, readFrame } from "../../src/thermal/index.js";
import { temporaryFolder } from "../support/command.js";
import { grid, largestGap, pack } from "./build/bytes.js";
import { DEGREES, fixture, GREY } from "./build/fixtures.js";
import { tiff } from "./build/tiff.js";

const TYPES = { UInt8: [8, 1], UInt16: [16, 1], Float: [32, 3] };

/** One row, of `bands` samples a pixel. */
function row(type, samples, fields = {}, { bands = 1, order = "LE" } = {}) {
  const [bits, format] = TYPES[type].map((value) => Array(bands).fill(value));
  const layout = { 256: samples.length / bands, 257: 1, 258: bits, 262: 1, 277: bands, 339: format };
  return { strips: [pack(type, samples, order)], fields: { ...layout, ...fields } };
}
const valuesOf = async (file, options?) => [...(await readFrame(file, options)).values];
const gdal = (...items) => ({
  42112: `<GDALMetadata>${items.map(([name, text, band = 0]) => `<Item name="${name}" sample="${band}" role="x">${text}</Item>`).join("")}</GDALMetadata>`,
});
const MAP = { 33550: ["Double", 0.1, 0.2, 0], 33922: ["Double", 0, 0, 0, 500_000, 4e6, 0] };
const geoKeys = (rasterType) => ({
  34735: [1, 1, 0, 3, 1024, 0, 1, 1, 1025, 0, 1, rasterType, 3072, 0, 1, 32_633],
});

describe.each(["LE", "BE"])("in %s", (order) => {
  test("a palette", async () => {
    const table = grid(256, 3, (index) => 256 * (255 - index));
    expect(await valuesOf(tiff([row("UInt8", [5, 200], { 262: 3, 320: table }, { order })], order))).toEqual([
      250, 55,
    ]);
  });

  test("many strips", async () => {
    const counts = grid(2, 700, (x, y) => 20_000 + 7 * y + x);
    const strips = grid(1, 700, (_, y) => pack("UInt16", counts.slice(2 * y, 2 * y + 2), order));
    expect(await valuesOf(tiff([{ strips, fields: { 256: 2, 257: 700, 258: 16, 278: 1 } }], order))).toEqual(
      counts,
    );
  });

  test("64-bit integers, and 64-bit floats as differences of their bits", async () => {
    const fields = { 256: 2, 257: 1, 258: 64 };
    const integers = { strips: [pack("BigInt64", [-5n, 70_000n], order)], fields: { ...fields, 339: 2 } };
    expect(await valuesOf(tiff([integers], order))).toEqual([-5, 70_000]);
    const [first, second] = new BigUint64Array(Float64Array.of(20.25, 21.5).buffer);
    const strips = [pack("BigUInt64", [first, second - first], order)];
    expect(await valuesOf(tiff([{ strips, fields: { ...fields, 317: 2, 339: 3 } }], order))).toEqual([
      20.25, 21.5,
    ]);
  });

  test("12 bits, with each row filled up to a whole byte", async () => {
    const strips = [Buffer.from("1234567890abcdef1230", "hex")];
    const values = await valuesOf(tiff([{ strips, fields: { 256: 3, 257: 2, 258: 12 } }], order));
    expect(values).toEqual([0x123, 0x456, 0x789, 0xabc, 0xdef, 0x123]);
  });
});

test("a mask page, an alpha band and a no-data value leave pixels out, at any depth", async () => {
  const mask = {
    strips: [Uint8Array.of(0b1010_0000)],
    fields: { 254: ["UInt32", 4], 256: 3, 257: 1, 262: 4 },
  };
  for (const type of Object.keys(TYPES)) {
    for (const pages of [
      [row(type, [20, 21, 22]), mask],
      [row(type, [20, 9, 21, 0, 22, 9], { 338: 2 }, { bands: 2 })],
      [row(type, [20, 21, 22], { 42113: "21" })],
    ])
      expect(await valuesOf(tiff(pages))).toEqual([20, Number.NaN, 22]);
  }
});

describe("what a file says of its numbers", () => {
  test.each([
    [gdal(["UNITTYPE", "degF"]), {}, 100],
    [gdal(["UNITTYPE", "deg. F"]), {}, 100],
    [gdal(["UNITTYPE", "Celsius (°C)"]), {}, 212],
    [gdal(["UNITTYPE", "K"], ["SCALE", 0.5], ["OFFSET", 200]), {}, 32.85],
    [gdal(["SCALE", 0.1]), { unit: "celsius" }, 21.2],
    [gdal(["SCALE", 0.1]), { scale: 0.1 }, 21.2],
    [{ 270: "ImageJ=1.54f\ncf=0\nc0=-10\nc1=0.5\nvunit=\\u00B0C" }, {}, 96],
  ])("%j with %j gives degrees", async (fields, options, expected) => {
    const frame = await readFrame(tiff([row("UInt16", [212], fields)]), options);
    expect([frame.unit, frame.values[0]]).toEqual(["celsius", expect.closeTo(expected, 4)]);
  });

  test("a scale without a unit is applied once, and gives no degrees", async () => {
    const file = tiff([row("UInt16", [212], gdal(["SCALE", 0.5]))]);
    expect(await readFrame(file)).toMatchObject({ unit: "relative", values: { 0: 106 } });
    await expect(readFrame(file, { scale: 0.01 })).rejects.toMatchObject({ code: "settings-not-applicable" });
  });

  test("a file's own scale is of its palette's indexes, and the user's is of the greys", async () => {
    const reversed = { 262: 3, 320: grid(256, 3, (index) => 256 * (255 - index)) };
    expect(await valuesOf(tiff([row("UInt8", [10], { ...reversed, ...gdal(["SCALE", 2]) })]))).toEqual([20]);
    expect(await valuesOf(tiff([row("UInt8", [10], reversed)]), { scale: 2 })).toEqual([490]);
  });

  test("ImageJ's signed integers get their sign back before the user's scale", async () => {
    const file = tiff([
      row("UInt16", [35_268, 32_268], { 270: "ImageJ=1.54f\ncf=0\nc0=-32768.0\nc1=1.0\nvunit=Gray Value" }),
    ]);
    expect(await valuesOf(file, { scale: 0.01 })).toEqual([25, -5]);
  });
});

describe("bands", () => {
  const bands = (fields) =>
    tiff([row("Float", [1, 0, 21, 2, 0, 22], { 338: [0, 0], ...fields }, { bands: 3 })]);

  test("the one named as thermal is read, with its own unit, unless another is asked for", async () => {
    const file = bands(gdal(["DESCRIPTION", "Red", 0], ["DESCRIPTION", "LWIR", 2], ["UNITTYPE", "C", 2]));
    expect(await readFrame(file)).toMatchObject({ unit: "celsius", values: { 0: 21, 1: 22 } });
    for (const band of [1, "red"])
      expect(await readFrame(file, { band })).toMatchObject({ unit: "relative", values: { 0: 1, 1: 2 } });
  });

  test("a band that the file calls alpha can be chosen", async () => {
    const file = tiff([row("UInt8", [1, 2, 3, 0, 4, 5, 6, 90], { 262: 2, 338: 2 }, { bands: 4 })]);
    expect(await valuesOf(file, { band: 4 })).toEqual([0, 90]);
  });

  test.each([undefined, 4, "LWIR"])("without names, %s is no choice", async (band) => {
    await expect(readFrame(bands({}), { band })).rejects.toMatchObject({
      code: "no-such-band",
      remedy: expect.stringContaining("from 1 to 3"),
    });
  });
});

test("Zstandard and JPEG compression", async () => {
  expect(await valuesOf(fixture("f32-zstd.tif"))).toEqual(DEGREES);
  for (const name of ["grey-jpeg.tif", "ycbcr-jpeg.tif"])
    expect(largestGap(await valuesOf(fixture(name)), GREY)).toBeLessThan(4);
});

test.each(["f32-be-deflate-tiled.tif", "f64-bigtiff.tif", "f16.tif", "f32-lzw-predictor.tif", "named.npz"])(
  "a window of %s is that part of the frame",
  async (name) => {
    const recording = await openThermal(fixture(name));
    const { values } = await recording.window({ left: 13, top: 3, width: 22, height: 15 });
    expect([...values]).toEqual(grid(22, 15, (x, y) => DEGREES[37 * (y + 3) + x + 13]));
    await expect(recording.window({ left: 30, top: 0, width: 8, height: 1 })).rejects.toMatchObject({
      code: "no-such-pixel",
    });
  },
);

test("of a map of 20,000 × 20,000 pixels, only what is asked for is read", async () => {
  const side = 20_000;
  const fields = { 256: side, 257: side, 258: 8, ...MAP };
  const head = tiff([{ strips: [Buffer.alloc(0)], fields }]);
  // The one strip follows the directory, and each of its rows holds its own number.
  pack("UInt32", [head.length]).copy(head, head.lastIndexOf(pack("UInt16", [273, 4])) + 8);
  pack("UInt32", [side * side]).copy(head, head.lastIndexOf(pack("UInt16", [279, 4])) + 8);
  let bytesRead = 0;
  const read = async (offset, length) => {
    bytesRead += length;
    if (offset < head.length) return head.subarray(offset, offset + length);
    return new Uint8Array(length).fill(((offset - head.length) / side) % 251);
  };
  const map = await openThermal({ size: head.length + side * side, read });
  expect((await map.window({ left: 9, top: 19_000, width: 2, height: 1 })).values[1]).toBe(19_000 % 251);
  expect(bytesRead).toBeLessThan(5e6);
  await expect(map.frame()).rejects.toMatchObject({ code: "too-large" });
});

describe("a place on a map", () => {
  const turned = { 34264: ["Double", 0.1, 0.02, 0, 7, 0.03, -0.2, 0, 9, 0, 0, 0, 0, 0, 0, 0, 1] };

  test.each([
    [{ ...MAP, ...geoKeys(1) }, [500_000, 0.1, 0, 4e6, 0, -0.2]],
    [{ ...MAP, ...geoKeys(2) }, [499_999.95, 0.1, 0, 4_000_000.1, 0, -0.2]],
    [{ ...turned, ...geoKeys(1) }, [7, 0.1, 0.02, 9, 0.03, -0.2]],
  ])("is read and written back (%#)", async (fields, transform) => {
    const near = transform.map((value) => expect.closeTo(value, 6));
    const map = await openThermal(tiff([row("Float", [20.5, 21.5], fields)]));
    expect(map.georeference).toMatchObject({ transform: near, keys: { ProjectedCSTypeGeoKey: 32_633 } });
    const written = encodeFrameTiff(await map.frame(), map);
    expect((await openThermal(written)).georeference).toMatchObject({ ...map.georeference, transform: near });

    const path = join(temporaryFolder(), "map.tif");
    writeFileSync(path, written);
    const { stdout, error } = spawnSync("gdalinfo", ["-json", path]);
    if (!error)
      expect(JSON.parse(String(stdout))).toMatchObject({
        geoTransform: near,
        coordinateSystem: { wkt: expect.stringContaining("33N") },
      });
  });

  test("a compressed TIFF is written from rows in any number", async () => {
    const [width, height] = [700, 450];
    const samples = Uint16Array.from({ length: width * height }, (_, i) => i >> 9);
    const rows = [
      [0, 1],
      [1, 400],
      [400, 450],
    ].map(([from, to]) => samples.subarray(width * from, width * to));
    const pieces = [];
    for await (const piece of tiffPieces({ width, height, type: "uint16", noData: 7 }, rows))
      pieces.push(piece);
    const file = new Uint8Array(Buffer.concat(pieces));
    const image = await (await fromArrayBuffer(file.buffer)).getImage();
    expect([largestGap((await image.readRasters())[0], samples), image.getGDALNoData()]).toEqual([0, 7]);
    expect(file.length).toBeLessThan(samples.length / 20);
    await expect(tiffPieces({ width, height, type: "uint16" }, rows.slice(1)).next()).rejects.toThrow(
      RangeError,
    );
  });
});
