import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { fromArrayBuffer } from "geotiff";
import { expect, test } from "vitest";
import { openThermal } from "../../src/thermal/index.js";
import { temporaryFolder, thermologit } from "../support/command.js";
import { grid, largestGap } from "./build/bytes.js";
import { fixture } from "./build/fixtures.js";
import { flirJpeg, flirVideo, SETTINGS } from "./build/flir.js";
import { exif, GREY_JPEG } from "./build/jpeg.js";
import { FRAMES, hasFfmpeg, levelOf, makeVideo } from "./build/video.js";

const celsius = grid(12, 9, (x, y) => -2 + 3 * x + y / 2);
const scene = { width: 12, height: 9, celsius };

function folderWith(files) {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, "in", "day2"), { recursive: true });
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(cwd, "in", name), bytes);
  return {
    run: (line) => thermologit(line.split(" "), { cwd }),
    read: (name) => readFileSync(join(cwd, name)),
    cwd,
  };
}

test("info takes every override, and records it beside the temperatures", () => {
  const settings = {
    emissivity: 0.8,
    distance: 9,
    reflectedTemperature: -5,
    airTemperature: 30,
    humidity: 70,
    windowTransmission: 0.9,
    windowTemperature: 40,
  };
  const { run } = folderWith({ "a.jpg": flirJpeg({ ...scene, settings, stored: SETTINGS }) });
  const flags = Object.entries(settings).map(
    ([name, value]) => `--${name.replace(/[A-Z]/, "-$&").toLowerCase()} ${value}`,
  );
  expect(
    JSON.parse(run(`info in/a.jpg --json --pixel 11,0 --pixel 0,8 ${flags.join(" ")}`).stdout),
  ).toMatchObject({
    format: "flir-jpeg",
    camera: "FLIR T-test",
    width: 12,
    height: 9,
    frames: 1,
    unit: "celsius",
    settings,
    min: expect.closeTo(-2, 1),
    max: expect.closeTo(35, 1),
    mean: expect.closeTo(16.5, 2),
    pixels: [
      { x: 11, y: 0, value: expect.closeTo(31, 1) },
      { x: 0, y: 8, value: expect.closeTo(2, 1) },
    ],
  });
});

test("info shows degrees only where there are some, and says where they come from", () => {
  const { run } = folderWith({
    "a.png": fixture("grey.png"),
    "b.png": fixture("u16.png"),
    "c.csv": "1.5,2\n3,\x1b[2J4\n5,6\n",
    "d.seq": flirVideo([scene, scene]),
  });
  expect(run("info in/a.png").stdout).not.toContain("°");
  expect(run("info in/a.png --range -20,80 --picture-palette black-hot").stdout).toMatch(
    /estimated.*Maximum +80.00 °C/s,
  );
  expect(run("info in/b.png --scale 0.1 --offset -2600 --unit kelvin").stdout).toMatch(/Minimum +26.85 °C/);
  expect(run("info in/d.seq --frame 1").stdout).toMatch(/Time +2023-11-15T00:13:21/);
  expect(run("info in/a.png --pixel 37,0")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("37 × 21"),
  });
  expect(run("info in/c.csv")).toMatchObject({ status: 1, stderr: expect.not.stringContaining("\x1b") });
  expect(run("info in/a.png --emissivity 95").status).toBe(2);
});

test("convert mirrors folders and videos, goes on past a broken file, and records its sources", async () => {
  const { run, read, cwd } = folderWith({
    "day2/a.jpg": flirJpeg(scene),
    "b.jpg": flirJpeg(scene).subarray(0, 500),
    "run.seq": flirVideo([scene, scene]),
  });
  expect(run("convert in --to tiff --out out --humidity 50.1")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/b\.jpg: .*cut short/),
  });
  expect(readdirSync(join(cwd, "out", "run"))).toEqual(["000000.tiff", "000001.tiff"]);

  const image = await (await fromArrayBuffer(new Uint8Array(read("out/day2/a.tiff")).buffer)).getImage();
  const [values] = await image.readRasters();
  expect([image.getWidth(), values.constructor]).toEqual([12, Float32Array]);
  expect(largestGap(values, celsius)).toBeLessThan(0.01);
  const sources = String(read("out/sources.jsonl"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(sources).toMatchObject([
    { file: "day2/a.jpg", settings: { humidity: 50.1 } },
    { file: "run.seq", times: { length: 2 } },
  ]);
});

test("what convert writes reads back as what it was: levels never turn into degrees", async () => {
  const { run, read } = folderWith({ "a.jpg": flirJpeg(scene), "b.png": fixture("inferno.png") });
  for (const to of ["csv", "tiff"]) {
    run(`convert in --to ${to} --out plain`);
    expect((await openThermal(read(`plain/b.${to}`))).unit).toBe("relative");
    run(`convert in/b.png --to ${to} --out ranged --range 0,50`);
    expect((await openThermal(read(`ranged/b.${to}`))).basis).toBe("estimated");
  }
  expect(largestGap(String(read("plain/a.csv")).trim().split(/[,\n]/).map(Number), celsius)).toBeLessThan(
    0.01,
  );
});

test("convert names the notes and tables among the images, and a TIFF keeps its capture time", async () => {
  const { run, read } = folderWith({
    "a.jpg": flirJpeg(scene),
    "notes.txt": "Windy.",
    "cows.csv": "cow,weight,age\n3,512.5,4\n9,480.1,6\n4,530.2,3\n7,498.8,5\n",
  });
  expect(run("convert in --to tiff --out out")).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/Left out.*notes\.txt.*Left out.*cows\.csv/s),
  });
  expect(run("convert out --to csv --out again").stderr).toBe("");
  expect((await openThermal(read("out/a.tiff"))).time).toBe("2023-11-15T00:13:20.250+02:00");
});

test("a later run into the same folder keeps the record of what it did not replace", () => {
  const { run, read } = folderWith({ "a.jpg": flirJpeg(scene), "b.jpg": flirJpeg(scene) });
  run("convert in --to csv --out out --emissivity 0.9");
  run("convert in/b.jpg --to csv --out out --emissivity 0.8");
  const lines = String(read("out/sources.jsonl")).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { output: "a.csv", settings: { emissivity: 0.9 } },
    { output: "b.csv", settings: { emissivity: 0.8 } },
  ]);
});

test("a PNG has a colour bar unless it is bare, and takes a palette and a span", () => {
  const { run, read } = folderWith({ "a.jpg": flirJpeg(scene) });
  run("convert in --to png --out barred");
  run("convert in --to png --out bare --bare --palette white-hot --span -2,98");
  const [barred, bare] = ["barred", "bare"].map((name) => decode(read(`${name}/a.png`)));
  expect(barred.width / barred.height).toBeGreaterThan(12 / 9);
  expect([bare.width, bare.height]).toEqual([12, 9]);
  expect(
    largestGap(
      Array.from(bare.data, (index) => bare.palette[index][0]),
      celsius.map((value) => 2.55 * (value + 2)),
    ),
  ).toBeLessThan(2);
  expect(run("convert in --to csv --out bare --bare").status).toBe(2);
});

test("convert overwrites no input, not even one that it wrote", () => {
  const { run, read } = folderWith({ "a.csv": "50.5,60,70\n".repeat(3) });
  expect(run("convert in --to csv --out in").status).toBe(1);
  expect(String(read("in/a.csv"))).toBe("50.5,60,70\n".repeat(3));
  run("convert in --to csv --out out --unit celsius");
  expect(run("convert out --to csv --out out --unit fahrenheit").status).toBe(1);
  expect(String(read("out/a.csv"))).toBe("50.500,60.000,70.000\n".repeat(3));
});

test("numbers without a unit can be given one after they are converted", async () => {
  const { run, read } = folderWith({ "a.csv": "50.5,59,68\n".repeat(3) });
  for (const to of ["csv", "tiff"]) {
    expect(run(`convert in --to ${to} --out out`).stderr).toContain("--unit celsius");
    const recording = await openThermal(read(`out/a.${to}`), { unit: "fahrenheit" });
    expect((await recording.frame()).values[2]).toBeCloseTo(20, 4);
  }
});

test("a TIFF keeps the photo's position, altitude, time and camera, as ExifTool reads them", async ({
  skip,
}) => {
  const { run, read, cwd } = folderWith({ "a.jpg": flirJpeg(scene, exif("FLIR", "E5")) });
  run("convert in --to tiff --out out");
  expect(await openThermal(read("out/a.tiff"))).toMatchObject({
    camera: "FLIR T-test",
    gps: { latitude: -12.5, longitude: 45.25, altitude: -7.5 },
  });
  const { stdout, error } = spawnSync("exiftool", [
    "-json",
    "-n",
    "-validate",
    "-all",
    join(cwd, "out/a.tiff"),
  ]);
  if (error) skip("ExifTool is not installed");
  expect(JSON.parse(String(stdout))[0]).toMatchObject({
    GPSPosition: "-12.5 45.25",
    GPSAltitude: -7.5,
    SubSecDateTimeOriginal: "2023:11:15 00:13:20.250+02:00",
    Make: "FLIR",
  });
});

test("convert extracts photos, and names the files that have none", () => {
  const { run, read } = folderWith({
    "a.jpg": flirJpeg({ ...scene, photo: GREY_JPEG }),
    "b.jpg": flirJpeg(scene),
  });
  expect(run("convert in --to photo --out out")).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/no photo: b\.jpg/),
  });
  expect(read("out/a.jpg").equals(GREY_JPEG)).toBe(true);
  expect(run("convert in/b.jpg --to photo --out out").status).toBe(1);
  expect(run("convert in --to photo --out in").status).toBe(1);
});

test.skipIf(!hasFfmpeg)("convert and info read an ordinary video", () => {
  const { run, read, cwd } = folderWith({});
  makeVideo("clip.mkv", "-c:v ffv1", join(cwd, "in"));
  expect(run("convert in --to csv --out out --range 0,255").status).toBe(0);
  expect(String(read("out/clip/000021.csv"))).toContain(`\n${levelOf(21)}.000,`);
  expect(JSON.parse(String(read("out/sources.jsonl"))).times).toEqual(grid(FRAMES, 1, (index) => index / 10));
  expect(JSON.parse(run("info in/clip.mkv --frame 7 --json").stdout)).toMatchObject({
    mean: levelOf(7),
    seconds: 0.7,
  });
});
