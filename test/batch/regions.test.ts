import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  applyCorrection,
  findChanges,
  measureFolder,
  mergeShards,
  segmentFolder,
} from "../../src/batch/index.js";
import { decodePng } from "../../src/io/codecs/index.js";
import { decodeInstances, UNLABELLED } from "../../src/labels/index.js";
import { thermologit } from "../support/command.js";
import {
  folderWith,
  frameOf,
  HEIGHT,
  maskOf,
  npy,
  readCsv,
  runStudy,
  snapshot,
  square,
  WIDTH,
  writeFiles,
} from "./study.js";

const table = (folder, name = "regions.csv") => readCsv(folder, "out", name);
const ramp = (drift = 0) => frameOf((x) => 20 + x + drift);
const shape = (label, shape_type, ...points) => ({ label, shape_type, points });
const labelMe = (...shapes) =>
  JSON.stringify({ shapes, imagePath: "a.png", imageWidth: WIDTH, imageHeight: HEIGHT });
// On the ramp, column x is at 20 + x °C.
const WIDE = shape("wide", "rectangle", [0, 0], [10, 10]);
const INNER = shape("inner", "rectangle", [6, 2], [8, 4]);
/** Spots of 3 × 3 pixels at 50 °C. */
const spots = (...lefts) =>
  frameOf((x, y) => (y < 3 && lefts.some((left) => x >= left && x < left + 3) ? 50 : 20));

test("drawn regions are measured whole, against a reference, and a line gives its profile", async () => {
  const folder = folderWith({
    "study/a.npy": npy(ramp()),
    "rois.json": labelMe(WIDE, INNER, shape("cut", "line", [2.5, 12.5], [5.5, 12.5])),
  });
  await runStudy(folder, { rois: join(folder, "rois.json"), measure: { reference: "wide" } });
  expect(table(folder)).toMatchObject([
    { class: "wide", pixels: 100, mean: 24.5, difference: 0 },
    { class: "inner", pixels: 4, mean: 26.5, difference: 2 },
    { class: "cut", pixels: 4, mean: 23.5 },
  ]);
  expect(table(folder, "profiles.csv").map(({ file, x, value }) => [file, x, value])).toEqual(
    [2, 3, 4, 5].map((x) => ["a.npy", x, 20 + x]),
  );
});

test("drawn regions stand beside a found one, and an image without any is skipped when they are all there is", async () => {
  const folder = folderWith({
    "study/a.npy": npy(square(30)),
    "study/b.npy": npy(square(30)),
    "rois/a.json": labelMe(WIDE),
  });
  const options = {
    rois: join(folder, "rois"),
    out: join(folder, "out"),
    outputs: ["table"],
    read: { unit: "celsius" },
  };
  await segmentFolder(join(folder, "study"), { ...options, find: "warm" });
  expect(table(folder).map((row) => [row.file, row.class, row.mean])).toEqual([
    ["a.npy", "warm", 30],
    ["a.npy", "wide", 20],
    ["b.npy", "warm", 30],
  ]);
  expect(await segmentFolder(join(folder, "study"), options)).toMatchObject({
    frames: 1,
    counts: { skipped: 1 },
  });
});

test("a blackbody takes each frame's drift out, before the threshold", async () => {
  const folder = folderWith({ "study/v.npy": npy(ramp(), ramp(1.5)), "rois.json": labelMe(WIDE, INNER) });
  await runStudy(folder, {
    rois: join(folder, "rois.json"),
    blackbody: { roi: "inner", temperature: 26 },
    above: 27,
  });
  // Corrected, column x is at 19.5 + x, so that columns 8 and 9 are left.
  expect(table(folder).filter((row) => row.class === "wide")).toMatchObject([
    { pixels: 20, mean: 28, blackbody_offset_c: -0.5 },
    { pixels: 20, mean: 28, blackbody_offset_c: -2 },
  ]);
});

test("a threshold alone makes the region and its mask", () => {
  const cwd = folderWith({ "a.npy": npy(ramp()) });
  const run = (line) => thermologit(`${line} --unit celsius`.split(" "), { cwd });
  expect(run("segment a.npy --above 40 --below 44 --out out").status).toBe(0);
  expect(table(cwd)).toMatchObject([{ class: "between 40 and 44", pixels: 3 * HEIGHT, mean: 42 }]);
  expect(readFileSync(join(cwd, "out", "masks", "a.png"))).toEqual(
    Buffer.from(maskOf((x) => Number(x > 20 && x < 24))),
  );
  expect(run("measure a.npy --out nothing")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--rois"),
  });
});

describe("objects", () => {
  const study = () =>
    folderWith({
      "study/a.npy": npy(spots(0, 14, 28)),
      "study/b.npy": npy(spots(0, 28).with(10 * WIDTH, 50)),
      "study/c.npy": npy(spots()),
    });
  const OPTIONS = { above: 30, measure: { minPixels: 2 }, outputs: ["overlays", "table", "instances"] };
  const topRow = (folder, name) => {
    const { objects } = decodeInstances(readFileSync(join(folder, "out", "instances", `${name}.png`)));
    return [0, 14, 28].map((x) => objects[x]);
  };

  test("are counted in each frame, and their maps have the table's numbers", async () => {
    const folder = study();
    await runStudy(folder, OPTIONS);
    expect(table(folder, "counts.csv").map(({ count }) => count)).toEqual([3, 2, 0]);
    expect(
      table(folder)
        .filter(({ file }) => file === "b.npy")
        .map(({ part }) => part),
    ).toEqual([1, 3]);
    expect([topRow(folder, "a"), topRow(folder, "b")]).toEqual([
      [1, 2, 3],
      [1, 0, 3],
    ]);
  });

  test("are numbered anew when an earlier frame goes, and alike after a merge", async () => {
    const folder = study();
    await runStudy(folder, OPTIONS);
    const shards = [1, 2].map((index) => join(folder, `shard${index}`));
    for (const [place, out] of shards.entries())
      await runStudy(folder, { ...OPTIONS, out, shard: { index: place + 1, count: 2 } });
    await mergeShards(shards, { out: join(folder, "merged") });
    const before = snapshot(join(folder, "out"));
    expect(snapshot(join(folder, "merged"))).toEqual(before);

    rmSync(join(folder, "study", "a.npy"));
    expect(await runStudy(folder, OPTIONS)).toMatchObject({ reused: 2, removed: 2 });
    expect(topRow(folder, "b")).toEqual([1, 0, 2]);
    expect(snapshot(join(folder, "out"))["overlays/b.png"]).not.toBe(before["overlays/b.png"]);
  });

  test("take in paint that touches them", () => {
    const row = (...cells) => ({ width: 6, height: 1, indexes: Uint8Array.from(cells) });
    const mask = { ...row(1, 1, 0, 0, 0, 0), objects: Uint16Array.of(4, 7, 0, 0, 0, 0) };
    const { indexes, objects } = applyCorrection(mask, row(0, UNLABELLED, 1, 1, UNLABELLED, 1));
    expect([[...indexes], [...objects]]).toEqual([
      [0, 1, 1, 1, 0, 1],
      [0, 7, 7, 7, 0, 0],
    ]);
  });
});

test.each(
  Object.entries({
    above: { above: 25 },
    below: { below: 25 },
    blackbody: { blackbody: { roi: "inner", temperature: 30 } },
    minPixels: { measure: { minPixels: 5 } },
    span: { span: [0, 100] },
    palette: { palette: "viridis" },
  }),
)("a second run notices `%s`", async (name, change) => {
  const folder = folderWith({ "study/a.npy": npy(ramp()), "rois.json": labelMe(WIDE, INNER) });
  const options = {
    rois: join(folder, "rois.json"),
    outputs: ["overlays", "table"],
    ...(name === "minPixels" && { above: 0 }),
  };
  await runStudy(folder, options);
  const { "run.json": _, ...before } = snapshot(join(folder, "out"));
  expect((await runStudy(folder, { ...options, ...change })).reused).toBe(0);
  expect(snapshot(join(folder, "out"))).not.toMatchObject(before);
});

test("a title changes the report alone, and stays text", async () => {
  const folder = folderWith({ "study/a.npy": npy(square(30)) });
  await runStudy(folder, { outputs: ["report"] });
  expect((await runStudy(folder, { outputs: ["report"], title: "Hall <3>" })).reused).toBe(1);
  expect(/<h1>(.*)<\/h1>/.exec(readFileSync(join(folder, "out", "report.html"), "utf8"))[1]).toMatch(
    /^Hall &\S+;3&\S+;$/,
  );
});

test("changes since a run are found by what the files hold", async () => {
  const images = Object.fromEntries([..."abcd"].map((name) => [`study/${name}.npy`, npy(ramp())]));
  const rois = Object.fromEntries([..."abcd"].map((name) => [`rois/${name}.json`, labelMe(WIDE)]));
  const folder = folderWith({ ...images, ...rois, "study/broken.npy": "" });
  const options = { rois: join(folder, "rois"), out: join(folder, "out"), outputs: ["table"] };
  const changes = (more) => findChanges(join(folder, "study"), { ...options, ...more });
  await measureFolder(join(folder, "study"), options);
  writeFiles(folder, rois);
  expect(await changes()).toMatchObject({ current: true });
  expect(await changes({ above: 3 })).toMatchObject({ current: false, settings: true, changed: [] });

  rmSync(join(folder, "study", "c.npy"));
  const replaced = {
    "study/a.npy": npy(ramp(1)),
    "study/broken.npy": npy(ramp()),
    "study/e.npy": npy(ramp()),
  };
  writeFiles(folder, { ...replaced, "rois/b.json": labelMe(INNER) });
  expect(await changes()).toEqual({
    ...{ current: false, settings: false, model: false },
    ...{ changed: ["a.npy", "b.npy", "broken.npy"], added: ["e.npy"], removed: ["c.npy"] },
  });
  expect((await measureFolder(join(folder, "study"), options)).reused).toBe(1);
});

test("coco.json names pictures that are there and have its size, and reads back as labels", async () => {
  const folder = folderWith({
    "study/day/a.npy": npy(square(30)),
    "study/v.npy": npy(square(31), square(32, 4)),
  });
  await runStudy(folder, { outputs: ["coco"] });
  const labels = join(folder, "out", "coco.json");
  const { images } = JSON.parse(readFileSync(labels, "utf8"));
  expect(images.length).toBe(3);
  for (const { file_name, width, height } of images)
    expect(decodePng(readFileSync(join(folder, "out", file_name)))).toMatchObject({ width, height });
  await runStudy(folder, { labels, out: join(folder, "again") });
  expect(readCsv(folder, "again", "regions.csv").map(({ mean }) => mean)).toEqual([30, 31, 32]);
});

test("a run that skips every frame exits with 1", () => {
  const cwd = folderWith({ "a.npy": npy(square(30), square(30)), "labels/a/000007.png": maskOf(() => 1) });
  const { status, stdout } = thermologit("measure a.npy --labels labels --out out".split(" "), { cwd });
  expect([status, stdout]).toEqual([1, expect.stringContaining("0 frames measured")]);
  expect(existsSync(join(cwd, "out", "problems.csv"))).toBe(true);
});
