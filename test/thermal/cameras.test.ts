import { decode, encode } from "fast-png";
import { describe, expect, test } from "vitest";
import { openThermal, readFrame } from "../../src/thermal/index.js";
import { grid, join, largestGap, pack } from "./build/bytes.js";
import {
  boschJpeg,
  flukeIs2,
  htiJpeg,
  infirayIrg,
  infirayJpeg,
  infratecIrb,
  stateGridJpeg,
  testoBmt,
  uniTBmp,
} from "./build/cameras.js";
import { fixture } from "./build/fixtures.js";
import { flirJpeg } from "./build/flir.js";
import { GREY_JPEG, jpegWith, segment } from "./build/jpeg.js";

const celsius = grid(12, 9, (x, y) => -10.15 + 4 * x + y * y);
const scene = { width: 12, height: 9, celsius };

// The tolerance is half of the format's step.
const FILES = [
  ["testo-bmt", testoBmt(scene), 0.0085, { camera: "testo 868", settings: { emissivity: 0.9 } }],
  [
    "infiray-irg",
    infirayIrg(scene),
    0.032,
    { settings: { emissivity: 0.95, reflectedTemperature: 25, distance: 0.5 } },
  ],
  ["infiray-irg", infirayIrg(scene, "\xba\xab", 10), 0.051, {}],
  ["infiray-irg", infirayIrg(scene, "\xca\xac", 10, 1), 0.051, {}],
  ["infratec-irb", infratecIrb(scene), 0.001, { settings: { distance: 3 } }],
  ["hti-jpeg", htiJpeg(scene), 0.051, { camera: "HT-19", time: "2024-11-21T01:06:39" }],
  [
    "fluke-is2",
    flukeIs2(scene),
    0.011,
    { camera: "Fluke Ti9", settings: { emissivity: 0.9, reflectedTemperature: 22 } },
  ],
  [
    "infiray-jpeg",
    infirayJpeg(scene),
    0.008,
    { orientation: 6, settings: { emissivity: 0.96, humidity: 40 } },
  ],
  [
    "state-grid-jpeg",
    stateGridJpeg(scene),
    1e-5,
    {
      camera: "MAKER M1",
      time: "2015-10-08T14:16:17",
      gps: { latitude: 30.5, longitude: 114.25, altitude: 40 },
      settings: { emissivity: 0.9, airTemperature: 0, distance: 10 },
    },
  ],
];

test.each(FILES)("%s is found by its content and gives °C (%#)", async (format, bytes, tolerance, facts) => {
  const recording = await openThermal(bytes, { name: "wrong.png" });
  expect(recording).toMatchObject({
    format,
    width: 12,
    height: 9,
    unit: "celsius",
    picture: false,
    ...facts,
  });
  expect(largestGap((await recording.frame()).values, celsius)).toBeLessThan(tolerance);
});

// A State Grid file is known by its ending, so a cut one is a JPEG with an unknown block.
test.each(FILES.slice(0, -1))("%s, cut within its pixels, is an error (%#)", async (format, bytes) => {
  const cut = bytes.subarray(0, format.endsWith("-jpeg") ? -300 : -9);
  await expect(readFrame(cut)).rejects.toMatchObject({ code: "damaged-file" });
});

test.each([
  ["emissivity", 0.5],
  ["offset", 2],
  ["scale", 2],
  ["unit", "fahrenheit"],
  ["band", 2],
])("`%s` is refused where it cannot apply", async (name, value) => {
  for (const file of [
    testoBmt(scene),
    fixture("jet.jpg"),
    uniTBmp({ width: 12, height: 9, levels: celsius }),
  ]) {
    await expect(openThermal(file, { [name]: value })).rejects.toMatchObject({
      code: "settings-not-applicable",
      problem: expect.stringContaining(`\`${name}\``),
    });
  }
});

test("measured temperatures refuse a picture's options, and accept the unit that they have", async () => {
  for (const options of [{ range: [0, 1] }, { palette: "jet" }])
    await expect(openThermal(testoBmt(scene), options)).rejects.toMatchObject({
      code: "settings-not-applicable",
    });
  expect(await openThermal(testoBmt(scene), { unit: "celsius", band: 1 })).toMatchObject({
    basis: "measured",
  });
});

describe("Fluke", () => {
  test("another emissivity and background give what a camera set so would", async () => {
    const file = flukeIs2({ ...scene, seen: { emissivity: 0.6, reflectedTemperature: 40 } });
    const { values } = await readFrame(file, { emissivity: 0.6, reflectedTemperature: 40 });
    expect(largestGap(values, celsius)).toBeLessThan(0.02);
    await expect(readFrame(file, { distance: 3 })).rejects.toMatchObject({ code: "settings-not-applicable" });
  });

  test.each([{ transmission: 0.8 }, { tables: 2 }])(
    "%j, which is not described, stays relative",
    async (change) => {
      expect(await openThermal(flukeIs2({ ...scene, ...change }))).toMatchObject({
        unit: "relative",
        warnings: [expect.stringContaining("SmartView")],
      });
    },
  );
});

test("a P2 Pro file outside its normal range, and a Bosch file that fails its own check, stay relative", async () => {
  expect(await openThermal(infirayJpeg(scene, 0))).toMatchObject({ unit: "relative", picture: false });
  const large = grid(160, 120, (x, y) => x / 4 - y / 10);
  const recording = await openThermal(boschJpeg(large));
  expect(recording).toMatchObject({ format: "bosch-jpeg", camera: "GTC 400 C", basis: "measured" });
  expect(largestGap((await recording.frame()).values, large)).toBeLessThan(0.0051);
  expect(await openThermal(boschJpeg(large, 1))).toMatchObject({
    unit: "relative",
    warnings: [expect.stringContaining("minimum and maximum")],
  });
});

test.each([
  ["HIKMICRO", join(GREY_JPEG, "HDRI", Buffer.alloc(99), "RADIOMETRICIMAGE")],
  ["sensor data", join(GREY_JPEG, Buffer.alloc(9600, 7))],
  ["sensor data", join(GREY_JPEG, GREY_JPEG, Buffer.alloc(9600, 7))],
  ["sensor data", jpegWith(segment(0xe6, Buffer.alloc(9600, 7)))],
])("a JPEG with an unknown block says that it holds %s (%#)", async (words, bytes) => {
  const { picture, warnings } = await openThermal(bytes);
  expect([picture, warnings]).toEqual([true, [expect.stringMatching(new RegExp(`${words}.*Export`))]]);
});

test("a colour profile, padding and a moving photo are no sensor data", async () => {
  const profile = jpegWith(segment(0xe2, join("ICC_PROFILE\0", Buffer.alloc(60_000, 7))));
  for (const bytes of [
    profile,
    join(GREY_JPEG, Buffer.alloc(9600)),
    join(GREY_JPEG, "\0\0\0\x18ftyp", Buffer.alloc(9600, 7)),
  ])
    expect((await openThermal(bytes)).warnings).toEqual([]);
});

test("the visible photo comes out as it was stored", async () => {
  const photo = jpegWith(segment(0xfe, "the photo"));
  for (const file of [
    flirJpeg({ ...scene, photo }),
    testoBmt({ ...scene, photo }),
    flukeIs2({ ...scene, photo }),
  ]) {
    const { bytes, type } = await (await openThermal(file)).photo();
    expect([Buffer.from(bytes).equals(photo), type]).toEqual([true, "image/jpeg"]);
  }
  expect((await openThermal(flirJpeg(scene))).photo).toBeUndefined();
});

test("an older FLIR's photo is turned from Y, Cb and Cr into colours", async () => {
  // Pure red and grey, by ITU-T T.871.
  const photo = encode({ width: 2, height: 1, channels: 3, data: Uint8Array.of(76, 85, 255, 90, 128, 128) });
  const { bytes } = await (await openThermal(flirJpeg({ ...scene, photo }))).photo();
  expect(largestGap(decode(bytes).data, [255, 0, 0, 90, 90, 90])).toBeLessThanOrEqual(1);
});

test.each(["LE", "BE"])("EXIF's orientation in %s is told, and turns nothing", async (order) => {
  const entry = join(
    pack("UInt16", [1, 274, 3], order),
    pack("UInt32", [1], order),
    pack("UInt16", [6, 0, 0, 0], order),
  );
  const turned = segment(
    0xe1,
    join("Exif\0\0", order === "LE" ? "II*\0" : "MM\0*", pack("UInt32", [8], order), entry),
  );
  expect(await readFrame(flirJpeg(scene, turned))).toMatchObject({ width: 12, height: 9, orientation: 6 });
  expect((await openThermal(jpegWith(turned))).orientation).toBe(6);
});

test("a UNI-T BMP gives its levels, as relative", async () => {
  const levels = grid(12, 9, (x, y) => x + 20 * y);
  const frame = await readFrame(uniTBmp({ width: 12, height: 9, levels }));
  expect([frame.unit, largestGap(frame.values, levels)]).toEqual(["relative", 0]);
});

test("a phone's JPEG with more JPEGs behind it is a picture", async () => {
  expect(await openThermal(join(GREY_JPEG, GREY_JPEG, GREY_JPEG))).toMatchObject({
    format: "jpeg",
    picture: true,
  });
});

test.each([
  ["", "empty-file", "is empty"],
  ["GIF89a\x01\0", "unknown-format", "a GIF picture"],
  ["\0\0\0\x18ftypmp42", "unknown-format", "MP4"],
  ["version https://git-lfs.github.com/spec/v1\noid sha256:4d", "unknown-format", "Git LFS"],
  ["\x01\x02\x03\0", "unknown-format", "binary data"],
  ["Dear all,\nthe camera is in room 12.\n", "no-matrix", "text"],
])("%j is refused with what it seems to be", async (content, code, words) => {
  const problem = expect.stringContaining(words);
  await expect(openThermal(join(content), { name: "a.jpg" })).rejects.toMatchObject({
    code,
    problem,
    at: { file: "a.jpg" },
  });
});
