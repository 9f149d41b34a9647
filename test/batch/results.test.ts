import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { listInputs, mergeShards, readResults } from "../../src/batch/index.js";
import { UNLABELLED } from "../../src/labels/index.js";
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
  squareMask,
  stills,
  writeFiles,
} from "./study.js";

const table = (folder) => readCsv(folder, "out", "regions.csv");
const twoFiles = () => folderWith({ "study/a.npy": npy(square(30)), "study/b.npy": npy(square(35)) });

test("a bad file is listed with its reason, and an empty frame keeps its row", async () => {
  const folder = folderWith({
    "study/=a.npy": npy(square(30)),
    "study/cut.npy": npy(square(30)).subarray(0, 500),
    "study/empty.jpg": "",
    "study/flat.npy": npy(square(20)),
  });
  expect(await runStudy(folder)).toMatchObject({ frames: 2, empty: 1, counts: { failed: 2 } });
  expect(table(folder)).toMatchObject([
    { file: "'=a.npy", frame: 0, class: "warm", pixels: 64, unit: "celsius", mean: 30, basis: "stated" },
    { file: "flat.npy", pixels: 0, mean: null },
  ]);
  expect(readCsv(folder, "out", "problems.csv").filter(({ kind }) => kind === "failed")).toMatchObject([
    { file: "cut.npy", reason: expect.stringContaining("cut short") },
    { file: "empty.jpg", reason: "the file is empty" },
  ]);
});

describe("a second run", () => {
  test("does only what changed, even if size and time were kept", async () => {
    const folder = twoFiles();
    const path = join(folder, "study", "b.npy");
    utimesSync(path, 1000, 1000);
    await runStudy(folder);
    expect((await runStudy(folder)).reused).toBe(2);
    writeFiles(folder, { "study/b.npy": npy(square(40)) });
    utimesSync(path, 1000, 1000);
    expect((await runStudy(folder)).reused).toBe(1);
    expect(table(folder).map(({ mean }) => mean)).toEqual([30, 40]);
  });

  test("redoes all after a changed setting, and leaves what a fresh run would", async () => {
    const folder = twoFiles();
    await runStudy(folder, { outputs: ["masks", "overlays", "table", "report"] });
    const options = { measure: { shave: 1 }, outputs: ["table"] };
    expect(await runStudy(folder, options)).toMatchObject({ reused: 0, removed: 4 });
    await runStudy(folder, { ...options, out: join(folder, "fresh") });
    expect(snapshot(join(folder, "out"))).toEqual(snapshot(join(folder, "fresh")));
    expect(existsSync(join(folder, "out", "masks"))).toBe(false);
  });

  test("removes the mask of an input that is gone or now broken, but not of one that was only not named", async () => {
    const folder = writeFiles(twoFiles(), { "study/c.npy": npy(square(31)), "study/d.npy": npy(square(32)) });
    await runStudy(folder);
    rmSync(join(folder, "study", "c.npy"));
    writeFiles(folder, { "study/d.npy": "" });
    const inputs = listInputs(["a.npy", "d.npy"].map((name) => join(folder, "study", name)));
    expect(await runStudy(folder, { inputs })).toMatchObject({ frames: 1, kept: 1, removed: 2 });
    expect(Object.keys(snapshot(join(folder, "out", "masks")))).toEqual(["a.png", "b.png", "classes.txt"]);
    expect((await runStudy(folder)).reused).toBe(2);
  });

  test("mends what a power cut leaves: an empty mask and half a line of the journal", async () => {
    const folder = twoFiles();
    await runStudy(folder);
    const before = snapshot(join(folder, "out"));
    writeFiles(folder, { "out/masks/a.png": "" });
    appendFileSync(join(folder, "out", ".thermologit", "journal.jsonl"), '{"file":"a.n');
    expect((await runStudy(folder)).reused).toBe(1);
    expect(snapshot(join(folder, "out"))).toEqual(before);
  });

  test("overwrites no mask or table that the user edited, and removes none of their files", async () => {
    const folder = twoFiles();
    await runStudy(folder);
    writeFiles(folder, { "out/masks/a.png": "edited", "out/masks/mine.png": "mine" });
    const { problems } = await runStudy(folder, { find: "cold" });
    expect(problems.filter(({ kind }) => kind === "failed")).toMatchObject([{ file: "a.npy" }]);
    writeFiles(folder, { "out/regions.csv": "edited" });
    await expect(runStudy(folder)).rejects.toMatchObject({ code: "output-exists" });
    const texts = ["masks/a.png", "masks/mine.png", "regions.csv"].map((name) =>
      readFileSync(join(folder, "out", name), "utf8"),
    );
    expect(texts).toEqual(["edited", "mine", "edited"]);
  });

  test("may not use the folder's results as its input, or give them up for another command's", async () => {
    const folder = writeFiles(twoFiles(), { "mask.png": squareMask() });
    await runStudy(folder);
    await expect(runStudy(folder, { labels: join(folder, "out", "masks") })).rejects.toMatchObject({
      code: "output-is-input",
    });
    await expect(runStudy(folder, { labels: join(folder, "mask.png") })).rejects.toMatchObject({
      code: "folder-taken",
    });
    expect(statSync(join(folder, "out", "regions.csv")).size).toBeGreaterThan(0);
    const { run } = await runStudy(folder, { labels: join(folder, "mask.png"), takeOver: true });
    expect(run.command).toBe("measure");
  });
});

test("a cancelled run leaves the finished results whole, and the next one goes on from there", async () => {
  const folder = twoFiles();
  const seen = [];
  await runStudy(folder, { onProgress: (progress) => seen.push(progress) });
  expect(seen.at(-1)).toEqual({ done: 2, total: 2, fraction: 1 });
  const before = [snapshot(join(folder, "out")), [...readResults(join(folder, "out"))]];

  const stop = new AbortController();
  const onProgress = ({ done }) => {
    if (done < 2) return;
    stop.abort("stop");
    stop.signal.throwIfAborted();
  };
  await expect(runStudy(folder, { find: "cold", signal: stop.signal, onProgress })).rejects.toBe("stop");
  expect([snapshot(join(folder, "out")), [...readResults(join(folder, "out"))]]).toEqual(before);

  expect((await runStudy(folder, { find: "cold" })).reused).toBe(2);
  await runStudy(folder, { find: "cold", out: join(folder, "fresh") });
  expect(snapshot(join(folder, "out"))).toEqual(snapshot(join(folder, "fresh")));
});

test("a whole correction replaces the prediction, a partial one is laid over it, and both are marked", async () => {
  const folder = twoFiles();
  const corrections = join(folder, "labels");
  mkdirSync(corrections);
  await runStudy(folder, { corrections });
  writeFiles(folder, { "labels/a.png": squareMask(16) });
  expect(await runStudy(folder, { corrections })).toMatchObject({ reused: 1, corrected: 1 });
  writeFiles(folder, { "labels/b.png": maskOf((x) => (x === 0 ? 1 : UNLABELLED)) });
  await runStudy(folder, { corrections });
  // Half of the corrected square is at 30 °C and half at 20.
  expect(table(folder)).toMatchObject([
    { mean: 25, corrected: true, confidence: null },
    {
      pixels: 64 + HEIGHT,
      mean: expect.closeTo((64 * 35 + HEIGHT * 20) / (64 + HEIGHT), 4),
      corrected: true,
    },
  ]);
  expect(readFileSync(join(folder, "out", "masks", "a.png"))).toEqual(Buffer.from(squareMask(16)));
});

test("parts keep their numbers through a folder's series, and frames without a mask are listed together", async () => {
  const spots = (...lefts) =>
    maskOf((x, y) => Number(y < 3 && lefts.some((left) => x >= left && x < left + 3)));
  const ramp = frameOf((x) => 20 + x);
  const folder = folderWith({
    ...{ "study/a.npy": npy(ramp), "study/b/other.npy": npy(ramp), "study/c.npy": npy(ramp) },
    ...{ "labels/a.png": spots(0, 14, 28), "labels/b/other.png": spots(28), "labels/c.png": spots(0, 28) },
    ...{ "study/v.npy": npy(ramp, ramp, ramp), "labels/v/000000.png": spots(14) },
  });
  const { problems } = await runStudy(folder, { labels: join(folder, "labels"), measure: { split: true } });
  expect(table(folder).map(({ file, part, mean }) => `${file} ${part} ${mean}`)).toEqual([
    ...[
      "a.npy 1 21",
      "a.npy 2 35",
      "a.npy 3 49",
      "b/other.npy 1 49",
      "c.npy 1 21",
      "c.npy 3 49",
      "v.npy 1 35",
    ],
  ]);
  expect(problems.filter(({ kind }) => kind === "skipped")).toMatchObject([
    { file: "v.npy", frames: [1, 2] },
  ]);
});

describe("merging", () => {
  const outputs = ["masks", "overlays", "table", "report", "coco"];
  async function shardsOf(folder, count, options = {}) {
    const folders = Array.from({ length: count }, (_, i) => join(folder, `shard${i + 1}`));
    for (const [i, out] of folders.entries())
      await runStudy(folder, { ...options, out, shard: { index: i + 1, count } });
    return folders;
  }

  test("gives the files of a single run, failures included, also when a shard has nothing to do", async () => {
    const folder = folderWith({
      ...stills(2),
      "study/bad.jpg": "",
      "study/v.npy": npy(square(30), square(31)),
    });
    const options = { outputs, measure: { split: true } };
    await runStudy(folder, options);
    const merged = await mergeShards((await shardsOf(folder, 5, options)).reverse(), {
      out: join(folder, "merged"),
    });
    expect(merged).toMatchObject({ frames: 4, counts: { failed: 1 } });
    expect(snapshot(join(folder, "merged"))).toEqual(snapshot(join(folder, "out")));
  });

  test("refuses missing, repeated, unfinished, changed and mismatched shards", async () => {
    const folder = folderWith(stills(3));
    const [one, two] = await shardsOf(folder, 2);
    const merge = (...shards) => expect(mergeShards(shards, { out: join(folder, "merged") })).rejects;
    const redoSecond = (options) => runStudy(folder, { out: two, shard: { index: 2, count: 2 }, ...options });
    await merge(one).toThrow("Shard 2/2 is missing");
    await merge(one, two, one).toMatchObject({ code: "repeated-shard" });
    await expect(mergeShards([one, two], { out: two })).rejects.toMatchObject({ code: "output-is-input" });
    await expect(redoSecond({ out: one })).rejects.toMatchObject({ code: "folder-taken" });
    rmSync(join(two, "masks", "day0", "IR1.png"));
    await merge(one, two).toMatchObject({ code: "changed-shard" });
    await redoSecond({ signal: AbortSignal.abort() }).catch(() => {});
    await merge(one, two).toMatchObject({ code: "unfinished-run" });
    await redoSecond({ find: "cold" });
    await merge(one, two).toThrow("differ in their settings");
    writeFiles(folder, stills(4));
    await redoSecond({});
    await merge(one, two).toThrow("differ in their input files");
  });
});

test("a video's warning is listed once, also when its first frame has no mask", async () => {
  const mask = squareMask();
  const kelvin = frameOf(() => 295.5);
  const folder = folderWith({
    "study/run.npy": npy(kelvin, kelvin, kelvin),
    ...{ "labels/run/000001.png": mask, "labels/run/000002.png": mask },
  });
  const { problems } = await runStudy(folder, { labels: join(folder, "labels"), read: {} });
  expect(problems.filter(({ kind }) => kind === "warning")).toEqual([
    { file: "run.npy", kind: "warning", reason: expect.stringContaining("names no unit") },
  ]);
});

test("a frame without any value does not pass in silence as one with nothing in it", async () => {
  const { problems } = await runStudy(folderWith({ "study/a.npy": npy(frameOf(() => Number.NaN)) }));
  expect(problems).toMatchObject([{ kind: "warning", reason: expect.stringContaining("no pixel has") }]);
});

// Only Linux lets a file have such a name.
test.runIf(process.platform === "linux")("a name in Latin-1 is given as the cause", async () => {
  const folder = twoFiles();
  writeFileSync(Buffer.from(join(folder, "study", "caf\xe9.npy"), "latin1"), npy(square(30)));
  const { frames, problems } = await runStudy(folder);
  expect([frames, problems.at(-1).reason]).toEqual([2, expect.stringContaining("not in UTF-8")]);
});
