import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findChanges, listInputs, mergeShards, readResults } from "../../src/batch/index.js";
import { folderWith, npy, readCsv, runStudy, snapshot, square, writeFiles } from "./study.js";

// What release 0.1.0 wrote for the two stills below, in base64, with
//   segment study --only masks,table --out out
//   segment study --only masks,table,coco --split --shard I/2 --out shardI
//   convert study --to png --bare --out study/converted
const WRITTEN = JSON.parse(readFileSync(new URL("fixtures/folders-0.1.0.json", import.meta.url), "utf8"));

const oldStudy = () =>
  folderWith({
    "study/a.npy": npy(square(30)),
    "study/b.npy": npy(square(35)),
    ...Object.fromEntries(Object.entries(WRITTEN).map(([name, text]) => [name, Buffer.from(text, "base64")])),
  });

test("results of 0.1.0 open whole, and are known to be out of date", async () => {
  const folder = oldStudy();
  const out = join(folder, "out");
  expect([...readResults(out)]).toMatchObject([
    { file: "a.npy", regions: [{ pixels: 64, mean: 30 }] },
    { file: "b.npy", regions: [{ pixels: 64, mean: 35 }] },
  ]);
  const changes = await findChanges(join(folder, "study"), { out, read: { unit: "celsius" } });
  expect(changes).toMatchObject({ current: false, settings: true, added: [], removed: [] });
});

test("what 0.1.0 wrote is no input, and a new run replaces it unless it was edited", async () => {
  const folder = oldStudy();
  expect(listInputs(join(folder, "study")).map(({ file }) => file)).toEqual(["a.npy", "b.npy"]);
  await runStudy(folder, { find: "cold" });
  await runStudy(folder, { find: "cold", out: join(folder, "fresh") });
  expect(snapshot(join(folder, "out"))).toEqual(snapshot(join(folder, "fresh")));

  const edited = writeFiles(oldStudy(), { "out/masks/a.png": "edited" });
  expect(await runStudy(edited)).toMatchObject({ frames: 1, counts: { failed: 1 } });
  expect(readFileSync(join(edited, "out", "masks", "a.png"), "utf8")).toBe("edited");
});

test("shards of 0.1.0 merge", async () => {
  const folder = oldStudy();
  await mergeShards([join(folder, "shard1"), join(folder, "shard2")], { out: join(folder, "merged") });
  expect(readCsv(folder, "merged", "regions.csv")).toMatchObject([
    { file: "a.npy", part: 1, mean: 30 },
    { file: "b.npy", part: 1, mean: 35 },
  ]);
  expect(Object.keys(snapshot(join(folder, "merged", "masks")))).toEqual(["a.png", "b.png", "classes.txt"]);
});
