import { deflateSync } from "node:zlib";
import { decode, encode } from "fast-png";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { decodePng, encodePng } from "../../src/io/codecs/index.js";
import { openThermal, PALETTE_NAMES, palettes, readFrame } from "../../src/thermal/index.js";
import { grid, join, largestGap, pack } from "./build/bytes.js";
import { bmp } from "./build/cameras.js";
import { BITS, fixture, GREY, RGB } from "./build/fixtures.js";
import { GREY_JPEG } from "./build/jpeg.js";
import { withBar } from "./build/screen.js";
import { tiff } from "./build/tiff.js";

const luma = ([red, green, blue]) => 0.299 * red + 0.587 * green + 0.114 * blue;
const colourOf = (name, level) => [...palettes[name].subarray(3 * level, 3 * level + 3)];
const rgbPng = (width, colours) =>
  encodePng({
    width,
    height: colours.length / width,
    channels: 3,
    samples: Uint8ClampedArray.from(colours.flat()),
  });
const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

describe("decoding", () => {
  test.each([
    ["grey.png", GREY, 0],
    ["grey-rle.bmp", GREY.map((level) => level & 0xe0), 0],
    ["1bit.png", BITS.map((bit) => 255 * bit), 0],
    ["1bit-interlaced.png", BITS.map((bit) => 255 * bit), 0],
    ["1bit.bmp", BITS.map((bit) => 255 * bit), 0],
    ["rgb.png", RGB.map(luma), 1e-4],
    ["rgb-interlaced.png", RGB.map(luma), 1e-4],
    ["rgb.bmp", RGB.map(luma), 1e-4],
    ["rgb-planar.tif", RGB.map(luma), 1e-4],
    // One step of 5 bits.
    ["rgb-565.bmp", RGB.map(luma), 8],
  ])("%s", async (name, expected, tolerance) => {
    const frame = await readFrame(fixture(name), { palette: "white-hot" });
    expect(frame).toMatchObject({ width: 37, height: 21, unit: "relative", picture: true });
    expect(largestGap(frame.values, expected)).toBeLessThanOrEqual(tolerance);
  });

  test("a top-down BMP of 32 bits, whose spare byte is no alpha", async () => {
    const rows = [10, 20].map((grey) => pack("UInt8", [grey, grey, grey, 0]));
    expect([...(await readFrame(bmp({ width: 1, height: -2, depth: 32, rows }))).values]).toEqual([10, 20]);
  });

  test("a BMP of plain pixels is read whatever masks its long header has", async () => {
    const short = bmp({ width: 1, height: 1, depth: 32, rows: [pack("UInt8", [70, 70, 70, 0])] });
    const long = join(short.subarray(0, 54), Buffer.alloc(68), short.subarray(54));
    pack("UInt32", [122, 108]).copy(long, 10);
    expect([...(await readFrame(long)).values]).toEqual([70]);
  });

  test("a BMP whose channel claims all 32 bits is refused", async () => {
    const bytes = fixture("rgb-565.bmp").fill(0xff, 54, 58);
    await expect(readFrame(bytes)).rejects.toMatchObject({ code: "damaged-file" });
  });

  test.each(["grey-rle.bmp", "rgb.bmp"])("%s is refused if it is cut", async (name) => {
    await expect(readFrame(fixture(name).subarray(0, -40))).rejects.toThrow(/a BMP picture, but .*cut short/);
  });

  test("a JPEG is read after a broken one, and a cut one is an error", async () => {
    const broken = Buffer.from(GREY_JPEG);
    broken[broken.indexOf(join("\xff\xc0")) + 4] = 3;
    await expect(readFrame(broken)).rejects.toMatchObject({ code: "damaged-file" });
    await expect(readFrame(fixture("jet.jpg").subarray(0, 900))).rejects.toThrow(
      /JPEG image, but it is cut short/,
    );
    expect(largestGap((await readFrame(GREY_JPEG)).values, Array(64).fill(100))).toBeLessThanOrEqual(1);
  });

  test("a sound file of a kind that cannot be read is not called damaged", async () => {
    const cmyk = Buffer.from(GREY_JPEG);
    cmyk[cmyk.indexOf("ffc0", 0, "hex") + 9] = 4;
    const integers = tiff([{ strips: [Buffer.alloc(3)], fields: { 256: 1, 257: 1, 258: 24 } }]);
    for (const [file, kind] of [
      [cmyk, "CMYK"],
      [integers, "24-bit integers"],
    ]) {
      await expect(readFrame(file)).rejects.toMatchObject({
        code: "unsupported-format",
        message: expect.stringContaining(kind),
      });
    }
  });

  test.each([8, 16].flatMap((depth) => [1, 2, 3, 4].map((channels) => [depth, channels])))(
    "a PNG of %i bits in %i channels is read exactly, under every filter",
    (depth, channels) => {
      const random = seededRandom(depth + channels);
      const rowBytes = (7 * channels * depth) / 8;
      const rows = Buffer.from(grid(1 + rowBytes, 20, (x, y) => (x === 0 ? y % 5 : 256 * random())));
      const packed = deflateSync(rows);
      const data = new (depth === 16 ? Uint16Array : Uint8Array)(7 * 20 * channels);
      const header = encode({ width: 7, height: 20, depth, channels, data }).subarray(0, 33);
      const png = join(
        header,
        pack("UInt32", [packed.length], "BE"),
        "IDAT",
        packed,
        "\0\0\0\0\0\0\0\0IEND\0\0\0\0",
      );
      expect([...decodePng(png).samples]).toEqual([...decode(png).data]);
    },
  );

  test("a BMP in runs of 4 bits, with single pixels and a jump", async () => {
    const table = join(...[0, 50, 100, 150].map((grey) => pack("UInt8", [grey, grey, grey, 0])));
    const rows = [pack("UInt8", [3, 0x12, 0, 3, 0x32, 0x10, 0, 0, 0, 2, 4, 0, 2, 0x33, 0, 1])];
    const { values } = await readFrame(bmp({ width: 6, height: 2, depth: 4, packing: 2, rows, table }));
    expect([...values]).toEqual([0, 0, 0, 0, 150, 150, 50, 100, 50, 150, 100, 50]);
  });

  test.each([
    ["grey and alpha", 2, [30_000, 65_535, 29_000, 0]],
    ["three equal channels and alpha", 4, [30_000, 30_000, 30_000, 9, 29_000, 29_000, 29_000, 0]],
  ])("16-bit %s hold a sensor's numbers", async (_, channels, samples) => {
    const frame = await readFrame(
      encode({ width: 2, height: 1, depth: 16, channels, data: Uint16Array.from(samples) }),
    );
    expect([frame.picture, ...frame.values]).toEqual([undefined, 30_000, Number.NaN]);
  });

  test.each([8, 16])("a PNG's transparent value of %i bits is no data", async (depth) => {
    const plain = encode({
      width: 2,
      height: 1,
      depth,
      channels: 1,
      data: (depth > 8 ? Uint16Array : Uint8Array).of(7, 200),
    });
    const png = join(plain.subarray(0, 33), "\0\0\0\x02tRNS\0\x07\0\0\0\0", plain.subarray(33));
    expect([...(await readFrame(png)).values]).toEqual([Number.NaN, 200]);
  });

  test("8-bit grey with a scale holds numbers", async () => {
    const frame = await readFrame(fixture("grey.png"), { scale: 0.5, offset: -20 });
    expect(
      largestGap(
        frame.values,
        GREY.map((level) => level / 2 - 20),
      ),
    ).toBe(0);
  });

  test("a transparent pixel has no value", async () => {
    const png = encodePng({ width: 2, height: 1, channels: 2, samples: Uint8Array.of(9, 255, 9, 0) });
    expect([...(await readFrame(png)).values]).toEqual([9, Number.NaN]);
  });

  test("an encoded PNG passes another decoder's checksums, and keeps its palette and depth", () => {
    const indexed = {
      width: 3,
      height: 1,
      channels: 1,
      samples: Uint8Array.of(1, 0, 1),
      palette: Uint8Array.of(1, 2, 3, 0, 4, 5, 6, 255),
    };
    expect(decode(encodePng(indexed), { checkCrc: true }).palette).toEqual([
      [1, 2, 3, 0],
      [4, 5, 6, 255],
    ]);
    expect(decodePng(encodePng(indexed))).toEqual({ ...indexed, depth: 8 });
    const wide = encodePng({ width: 2, height: 1, channels: 1, samples: Uint16Array.of(258, 65_000) });
    expect([...decode(wide, { checkCrc: true }).data]).toEqual([258, 65_000]);
  });
});

describe("false colour", () => {
  const range = [10, 61];
  const degrees = GREY.map((level) => 10 + level / 5);

  test.each(["jet.png", "jet-palette.tif", "inferno.png", "turbo.png", "viridis.png"])(
    "matplotlib's %s gives estimated degrees",
    async (name) => {
      const recording = await openThermal(fixture(name), { range });
      expect(recording).toMatchObject({
        palette: name.match(/^[a-z]+/)[0],
        unit: "celsius",
        basis: "estimated",
      });
      // Four levels: jet stays at one colour for that long.
      expect(largestGap((await recording.frame()).values, degrees)).toBeLessThan(0.81);
    },
  );

  test.each(["jet", "inferno", "turbo", "viridis"])("%s survives JPEG at quality 75", async (name) => {
    const recording = await openThermal(fixture(`${name}.jpg`), { range });
    const { values } = await recording.frame();
    expect(recording.palette).toBe(name);
    // Within 1 % of the range.
    expect(
      median(grid(148, 84, (x, y) => Math.abs(values[148 * y + x] - degrees[37 * (y >> 2) + (x >> 2)]))),
    ).toBeLessThan(0.5);
  });

  test.each(PALETTE_NAMES.filter((name) => name !== "black-hot"))(
    "%s comes back in order, and alike in a cool and a warm frame with text",
    async (name) => {
      const levelsOf = async (from, to) => {
        const scene = grid(64, 60, (x) => colourOf(name, from + Math.floor((x * (to - from)) / 64)));
        const text = (x, y) => y > 50 && [[255, 255, 255], [0, 0, 0], [0, 255, 0], false][x % 4];
        const { values } = await readFrame(
          rgbPng(
            64,
            scene.map((colour, i) => text(i % 64, i >> 6) || colour),
          ),
        );
        return values.subarray(0, 64);
      };
      const [all, cool, warm] = [await levelsOf(0, 256), await levelsOf(0, 64), await levelsOf(192, 256)];
      for (let x = 4; x < 64; x++) expect(all[x]).toBeGreaterThan(all[x - 4]);
      for (let x = 0; x < 16; x++) expect([cool[4 * x], warm[4 * x]]).toEqual([all[x], all[48 + x]]);
    },
  );

  test("a hue that compression has mixed at an edge does not read as hotter", async () => {
    const [warm, cool] = [colourOf("iron", 210), colourOf("iron", 40)];
    // The warm side's brightness, with a quarter of the cool side's hue.
    const mixed = warm.map((value, i) => 0.75 * value + 0.25 * (cool[i] - luma(cool) + luma(warm)));
    const picture = grid(64, 64, (x) => (x < 32 ? cool : x === 32 ? mixed : warm));
    const { values } = await readFrame(rgbPng(64, picture), { palette: "iron", range: [0, 255] });
    expect(Math.max(...values.filter((value) => value >= 0))).toBeLessThan(218);
  });

  test("the palette and the range's unit can be given", async () => {
    const { values } = await readFrame(fixture("grey.png"), {
      palette: "black-hot",
      range: [32, 212],
      unit: "fahrenheit",
    });
    expect(
      largestGap(
        values,
        GREY.map((level) => 100 - level / 2.55),
      ),
    ).toBeLessThan(1e-4);
  });

  test("a white margin does not hide the palette, and gets no temperature", async () => {
    const plot = grid(60, 60, (x, y) => (y < 6 ? colourOf("viridis", 4 * x) : [255, 255, 255]));
    const recording = await openThermal(rgbPng(60, plot), { range });
    expect(recording.palette).toBe("viridis");
    expect((await recording.frame()).values.at(-1)).toBeNaN();
  });

  test("a maker's own version of iron is put in order", async () => {
    const tinted = (x) =>
      colourOf("ironbow", x).map((value, channel) => 0.9 * value + [0, 0, 30][channel] + 8);
    const png = rgbPng(256, grid(256, 8, tinted));
    const { values } = await readFrame(png);
    for (let x = 8; x < 256; x++) expect(values[x]).toBeGreaterThan(values[x - 8]);
  });

  test("colours that cannot be put in order are refused, unless a palette is named", async () => {
    const random = seededRandom(1);
    const noise = grid(256, 8, () => [random(), random(), random()].map((share) => Math.floor(256 * share)));
    // gnuplot's default: √x, x³, sin 2πx.
    const gnuplot = grid(256, 8, (x) =>
      [Math.sqrt(x / 255), (x / 255) ** 3, Math.max(0, Math.sin((2 * Math.PI * x) / 255))].map(
        (share) => 255 * share,
      ),
    );
    const diverging = grid(256, 8, (x) => (x < 128 ? [2 * x, 2 * x, 255] : [255, 510 - 2 * x, 510 - 2 * x]));
    for (const colours of [noise, gnuplot, diverging]) {
      for (const options of [{}, { range }])
        await expect(openThermal(rgbPng(256, colours), options)).rejects.toMatchObject({
          code: "not-thermal",
        });
    }
    const { values } = await readFrame(rgbPng(256, noise), { palette: "white-hot" });
    expect(largestGap(values, noise.map(luma))).toBeLessThan(1e-4);
  });
});

describe("a colour bar", () => {
  const mixed = (stops) => (level) => {
    const place = (level / 255) * (stops.length - 1);
    const [from, to] = [stops[Math.floor(place)], stops[Math.ceil(place)]];
    return from.map((value, channel) => value + (place % 1) * (to[channel] - value));
  };
  const PALETTES = {
    iron: (level) => colourOf("iron", Math.round(level)),
    "black-hot": mixed([
      [255, 255, 255],
      [0, 0, 0],
    ]),
    "white-hot": mixed([
      [0, 0, 0],
      [255, 255, 255],
    ]),
    "no known one": mixed([
      [0, 110, 0],
      [220, 220, 90],
      [200, 0, 160],
      [20, 20, 120],
    ]),
  };

  test.each(
    Object.keys(PALETTES).flatMap((name) => [
      [name, true],
      [name, false],
    ]),
  )("gives the palette %s, and is no part of the scene (upright: %s)", async (name, upright) => {
    const { png, levels, drawn } = withBar({ palette: PALETTES[name], upright });
    const recording = await openThermal(png, { range: [0, 255] });
    expect(recording).toMatchObject({ palette: "colour-bar", basis: "estimated" });
    const { values } = await recording.frame();
    expect(drawn.filter((i) => !Number.isNaN(values[i]))).toEqual([]);
    const kept = [...values.keys()].filter((i) => !Number.isNaN(values[i]));
    expect(kept.length).toBeGreaterThan(0.88 * values.length);
    // A line of the bar is 1.6 levels, and its frame may hide one at each end.
    expect(Math.max(...kept.map((i) => Math.abs(values[i] - levels[i])))).toBeLessThan(5);
  });

  test("a small hot spot stays the hottest point, even near the edge", async () => {
    for (const [x, y] of [
      [100, 150],
      [20, 120],
    ]) {
      const { values } = await readFrame(withBar({ spot: [x, y] }).png);
      expect(values.indexOf(Math.max(...values.filter((value) => value >= 0)))).toBe(320 * y + x);
    }
  });

  test("a warm pipe at the picture's edge is no colour bar", async () => {
    const pipe = grid(320, 240, (x, y) =>
      colourOf("iron", Math.round(20 + (y * 0.9) / (1 + ((x - 300) / 6) ** 2))),
    );
    const recording = await openThermal(rgbPng(320, pipe));
    expect(recording.palette).toBe("iron");
    expect((await recording.frame()).values.some(Number.isNaN)).toBe(false);
  });
});
