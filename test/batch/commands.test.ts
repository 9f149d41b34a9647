import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { decodePng, encodePng } from "../../src/io/codecs/index.js";
import { temporaryFolder, thermologit } from "../support/command.js";
import { flirJpeg, flirVideo } from "../thermal/build/flir.js";
import {
  folderWith,
  frameOf,
  HEIGHT,
  maskOf,
  npy,
  readCsv,
  snapshot,
  square,
  squareMask,
  stills,
  WIDTH,
  writeFiles,
} from "./study.js";

const run = (cwd, line) => thermologit(line.split(" "), { cwd });
function succeed(cwd, line) {
  const result = run(cwd, line);
  expect(result.status, result.stderr).toBe(0);
  return result;
}
const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const flir = (degrees, left) => ({ width: WIDTH, height: HEIGHT, celsius: square(degrees, left) });

test("the demo says that it simulates, beats the best threshold, and leaves files that the commands read", () => {
  const cwd = temporaryFolder();
  const { stdout } = succeed(cwd, "demo --out demo");
  const [threshold, model] = Array.from(stdout.matchAll(/ (\d\.\d{3})$/gm), ([, figure]) => Number(figure));
  expect(stdout).toContain("simulated");
  expect(readFileSync(join(cwd, "demo", "report.html"), "utf8")).toContain("simulated");
  expect(threshold).toBeLessThan(0.6);
  expect(model).toBeGreaterThan(0.85);
  expect(readdirSync(join(cwd, "demo"))).toEqual(
    expect.arrayContaining(["masks", "overlays", "regions.csv", "report.html"]),
  );
  expect(
    JSON.parse(succeed(cwd, "score demo/masks --labels demo/test/labels --json").stdout).iou,
  ).toBeCloseTo(model, 2);
});

test("FLIR files go through train and segment to rows in °C, and the photo beside them is skipped", () => {
  const photo = encodePng({
    width: WIDTH,
    height: HEIGHT,
    channels: 1,
    samples: Uint8Array.from(square(200)),
  });
  const cwd = folderWith({ "study/photo.png": photo, "study/labels/classes.txt": "1 plate\n2 absent" });
  for (const left of [4, 10, 16, 20]) {
    writeFiles(cwd, {
      [`study/${left}.jpg`]: flirJpeg(flir(36, left)),
      [`study/labels/${left}.png`]: squareMask(left),
    });
  }
  const trained = succeed(cwd, "train study --labels study/labels --quick --backbone none --out model.json");
  expect(trained.stdout).toMatch(/4 labelled frames, from 4 of 5 files[\s\S]*Held-out IoU: \d/);
  expect(trained.stderr).toContain('No pixel is labelled "absent"');
  succeed(cwd, "train study --labels study/labels --quick --backbone none --seed 7 --out other.json");
  expect(readJson(cwd, "other.json")).not.toEqual(readJson(cwd, "model.json"));

  writeFiles(cwd, { "fixed/4.png": squareMask(4) });
  const segmented = succeed(
    cwd,
    "segment study --model model.json --corrections fixed --also probabilities --out out",
  );
  expect(segmented.stderr).toContain("Skipped photo.png");
  const rows = readCsv(cwd, "out", "regions.csv");
  expect(rows.length).toBe(8);
  expect(rows.slice(0, 3)).toMatchObject([
    {
      file: "4.jpg",
      class: "plate",
      pixels: 64,
      unit: "celsius",
      median: expect.closeTo(36, 1),
      corrected: true,
    },
    { file: "4.jpg", class: "absent", pixels: 0 },
    { file: "10.jpg", class: "plate", median: expect.closeTo(36, 1), corrected: false },
  ]);
  const { samples } = decodePng(readFileSync(join(cwd, "out", "probabilities", "1", "10.png")));
  expect([samples[12 * WIDTH + 14] > 127, samples[0] > 127]).toEqual([true, false]);
  expect(readJson(cwd, "out", "run.json").model.sha256).toMatch(/^[\da-f]{64}$/);
  expect(
    succeed(cwd, "segment study --model other.json --corrections fixed --also probabilities --out out")
      .stdout,
  ).not.toContain("already done");
});

test("each option of measurement shows in the table, and each kind of output is written", () => {
  const cwd = folderWith({ "a.npy": npy(frameOf((x) => 20 + x)), "mask.png": squareMask(12) });
  const options =
    "--shave 2 --percentiles 50,100 --hottest 25 --reference 0 --unit celsius --fahrenheit --split";
  succeed(cwd, `measure a.npy --labels mask.png ${options} --also xlsx,coco,labelme,geojson --out out`);
  // Columns 14 to 17 are left, at 34 to 37 °C. The background is symmetric about the square.
  expect(readCsv(cwd, "out", "regions.csv")).toMatchObject([
    {
      part: 1,
      pixels: 16,
      unit: "fahrenheit",
      p50: 95.9,
      p100: 98.6,
      hottest_25pct_mean: 98.6,
      difference: 0,
    },
  ]);
  expect(readJson(cwd, "out", "coco.json").annotations).toMatchObject([{ area: 64, bbox: [12, 8, 8, 8] }]);
  expect(readJson(cwd, "out", "geojson", "a.geojson").features.length).toBe(1);
  expect(Object.keys(unzipSync(readFileSync(join(cwd, "out", "regions.xlsx"))))).toContain("xl/workbook.xml");
  succeed(cwd, "measure a.npy --unit celsius --labels out/labelme --only table --out again");
  expect(readCsv(cwd, "again", "regions.csv")).toMatchObject([{ pixels: 64, mean: 35.5 }]);
  expect(Object.keys(snapshot(join(cwd, "again"))).filter((name) => name !== "problems.csv")).toEqual([
    "regions.csv",
    "run.json",
  ]);
});

test("overrides change the degrees as they do in info, and are recorded with the results", () => {
  const halves = maskOf((x, y) => (y < 8 || y > 15 || x < 12 || x > 19 ? 0 : 1 + Number(x > 15)));
  const cwd = folderWith({
    "a.jpg": flirJpeg(flir(60)),
    "mask.png": halves,
    "classes.txt": "1 skin\n2 steel",
  });
  succeed(cwd, "measure a.jpg --labels mask.png --emissivity 0.8 --class-emissivity steel=0.5 --out out");
  const hottest = (emissivity) =>
    JSON.parse(succeed(cwd, `info a.jpg --emissivity ${emissivity} --json`).stdout).max;
  expect(readCsv(cwd, "out", "regions.csv")).toMatchObject(
    [0.8, 0.5].map((emissivity) => ({ emissivity, mean: expect.closeTo(hottest(emissivity), 2) })),
  );
  expect(readJson(cwd, "out", "run.json")).toMatchObject({
    read: { emissivity: 0.8 },
    measure: { classEmissivity: { steel: 0.5 } },
  });
  expect(readFileSync(join(cwd, "out", "report.html"), "utf8")).toContain("steel: 0.5");
});

test("shards share one video's frames, and merge into the single run's results", () => {
  const cwd = folderWith({ "v.seq": flirVideo(Array.from({ length: 20 }, (_, i) => flir(5 - i))) });
  for (const rest of ["--out whole", "--shard 1/2 --out s/1", "--shard 2/2 --out s/2"]) {
    succeed(cwd, `segment v.seq --find cold --only masks,table ${rest}`);
  }
  expect(readCsv(cwd, "s", "2", "regions.csv")).toMatchObject(
    [16, 17, 18, 19].map((frame) => ({ frame, class: "cold", pixels: 64 })),
  );
  succeed(cwd, "merge s/* --out merged");
  expect(snapshot(join(cwd, "merged"))).toEqual(snapshot(join(cwd, "whole")));
});

test("convert lists what is in the way and goes on, with the same files on any number of workers", () => {
  const video = npy(...Array.from({ length: 10 }, (_, i) => square(40 + i)));
  const mine = { "out/day0/IR1.csv": "mine", "out/v/000007.csv": "mine" };
  const [one, three] = [1, 3].map((workers) => {
    const cwd = folderWith({
      ...stills(6),
      "study/v.npy": video,
      "study/x.jpg": "",
      "study/y.jpg": "",
      ...mine,
    });
    return {
      ...run(cwd, `convert study --to csv --unit celsius --workers ${workers} --out out`),
      out: join(cwd, "out"),
    };
  });
  expect([three.status, three.stdout]).toEqual([1, "Wrote 14 CSV files to out.\n"]);
  expect(three.stderr).toMatch(
    /IR1.csv: this file is in the way.*\(frame 7\).*x.jpg, y.jpg: the file is empty/s,
  );
  expect(readFileSync(join(three.out, "v", "000007.csv"), "utf8")).toBe("mine");
  expect(readFileSync(join(three.out, "v", "000009.csv"), "utf8")).toContain("49.000");
  expect(readFileSync(join(three.out, "sources.jsonl"), "utf8")).not.toContain("day0/IR1");
  expect([snapshot(three.out), three.stderr]).toEqual([snapshot(one.out), one.stderr]);
});

test("on threads, score and measure number the classes from every label, also one without an image", () => {
  const painted = (colour) =>
    encodePng({
      width: WIDTH,
      height: HEIGHT,
      channels: 3,
      samples: Uint8Array.from(square(1).flatMap((value) => (value === 1 ? colour : [0, 0, 0]))),
    });
  const files = { "labels/spare.png": painted([200, 0, 0]) };
  for (let i = 0; i < 100; i++) {
    files[`study/${i}.npy`] = npy(square(30));
    // Red is class 1, and so green class 2.
    files[`labels/${i}.png`] = painted([0, 200, 0]);
    files[`masks/${i}.png`] = maskOf((x, y) => 2 * Number(x >= 12 && x < 16 && y >= 8 && y < 16));
  }
  const cwd = folderWith(files);
  const { classes } = JSON.parse(succeed(cwd, "score masks --labels labels --json").stdout);
  expect(classes[2]).toMatchObject({ iou: 0.5, predicted: 3200, labelled: 6400 });
  succeed(cwd, "measure study --labels labels --only table --out out");
  expect(readCsv(cwd, "out", "regions.csv").slice(-2)).toMatchObject([
    { pixels: 0 },
    { file: "99.npy", pixels: 64, mean: 30 },
  ]);
});

describe("bad input names the file, the cause and the remedy, and writes nothing", () => {
  test.each([
    ["train a.npy --unit celsius --labels one-class --out out", 1, /class/],
    ["train a.npy --labels one-class --out a.npy", 1, /^a.npy: the output would overwrite an input/],
    ["segment a.npy --model a.npy --out out", 1, /^a.npy: .*model/],
    ["segment a.npy --corrections typo --out out", 1, /^typo: there is no such file/],
    ["segment a.npy --reference wall --out out", 1, /no class "wall"/],
    ["segment a.npy --emissivity 0,95 --out out", 2, /instead of the comma: 0.95/],
    ["segment a.npy --shard 0/2 --out out", 2, /from 1 to N/],
  ])("%s", (line, status, message) => {
    const cwd = folderWith({ "a.npy": npy(square(30)), "one-class/a.png": maskOf(() => 0) });
    const result = run(cwd, line);
    expect([result.status, result.stderr]).toEqual([status, expect.stringMatching(message)]);
    expect(result.stderr.trim().split("\n").length).toBe(2);
    expect(existsSync(join(cwd, "out"))).toBe(false);
  });
});
