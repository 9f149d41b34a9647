import { expect, test } from "vitest";
import { openThermal, readFrame } from "../../src/thermal/index.js";
import { grid, join, largestGap } from "./build/bytes.js";
import { djiJpeg, htiJpeg, infirayIrg, infratecIrb, testoBmt, uniTBmp } from "./build/cameras.js";
import { GREY_JPEG } from "./build/jpeg.js";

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

test.each(FILES)("%s, cut within its pixels, is an error (%#)", async (format, bytes) => {
  const cut = bytes.subarray(0, format === "hti-jpeg" ? -300 : -9);
  await expect(readFrame(cut)).rejects.toMatchObject({ code: "damaged-file" });
});

test("final temperatures refuse another emissivity rather than ignore it", async () => {
  await expect(openThermal(testoBmt(scene), { emissivity: 0.5 })).rejects.toMatchObject({
    code: "settings-not-applicable",
  });
  expect(await openThermal(GREY_JPEG, { emissivity: 0.5 })).toMatchObject({ unit: "relative", settings: {} });
});

test.each([
  [640, 512, 0xe3],
  [1280, 1024, 0xe3],
  [640, 512, 0xe4],
])(
  "DJI's %i × %i grid stays relative, and the warning says how to get degrees (%#)",
  async (width, height, marker) => {
    const counts = grid(width, height, (x, y) => 19_000 + x + 3 * y);
    const recording = await openThermal(djiJpeg(counts, marker), { scale: 1 / 64, unit: "kelvin" });
    expect(recording).toMatchObject({
      format: "dji-rjpeg",
      camera: "DJI M3T",
      time: "2024-04-08T16:37:18",
      width,
      height,
      unit: "relative",
      picture: false,
    });
    expect(recording.warnings[0]).toContain("float TIFF");
    expect(largestGap((await recording.frame()).values, counts)).toBe(0);
  },
);

test("a picture's range leaves measured temperatures alone, and says so", async () => {
  const recording = await openThermal(testoBmt(scene), { range: [0, 1] });
  expect(recording).toMatchObject({ basis: "measured", warnings: [expect.stringContaining("not applied")] });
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
