import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../core/input-error.js";
import { shortList } from "../../core/wording.js";
import { stage, stagingPath } from "../files/output-folder.js";
import { readPieces } from "../files/read-file.js";
import { withPool } from "../workers/pool.js";
import type { Entry } from "./entries.js";
import { readEntries } from "./read-results.js";
import { type FolderOptions, type FolderSummary, type Recorder, writeResults } from "./result-folder.js";
import { type RunRecord, readRunRecord } from "./run-record.js";

const ENTRIES_BETWEEN_PAUSES = 50;

export interface MergeOptions extends FolderOptions {
  readonly onProgress?: (fraction: number) => void;
}

/** Joins the shards of one run into the folder that a single process would have written. */
export async function mergeShards(shards: readonly string[], options: MergeOptions): Promise<FolderSummary> {
  const { out, onProgress } = options;
  const run = checkShards(shards, out);
  let total = 0;
  for (const _ of inOrder(shards)) total++;
  async function* copied(record: Recorder) {
    let done = 0;
    for (const { shard, entry } of inOrder(shards)) {
      stageCopies(shard, entry, out);
      yield record(entry);
      if (++done % ENTRIES_BETWEEN_PAUSES > 0) continue;
      onProgress?.(done / total);
      await setImmediate();
    }
  }
  return withPool(undefined, (pool) => writeResults(options, run, pool, copied));
}

/** Gives the record of the whole run, if these are all its shards, each once. */
function checkShards(folders: readonly string[], out: string): RunRecord {
  const seen = new Map<number, string>();
  const first = readRunRecord(folders[0]);
  for (const folder of folders) {
    const refusal = (code: string, problem: string, remedy: string) =>
      new InputError(code, { at: { file: folder }, problem, remedy });
    const run = readRunRecord(folder);
    if (!run.shard)
      throw refusal("not-a-shard", "these results were made without `shard`", "Leave them out.");
    if (existsSync(stagingPath(folder)))
      throw refusal("unfinished-run", "this shard's latest run has not finished", "Run it again.");
    if (existsSync(out) && realpathSync(out) === realpathSync(folder))
      throw refusal("output-is-input", "the output would overwrite this shard", "Choose another `out`.");
    const difference = describeDifference(first, run);
    if (difference) {
      const remedy = "Run every shard with the same command, but for its number and its `out`.";
      throw refusal("mismatched-shards", `this shard and ${folders[0]} differ in ${difference}`, remedy);
    }
    const { index, count } = run.shard;
    if (seen.has(index))
      throw refusal(
        "repeated-shard",
        `shard ${index}/${count} is also in ${seen.get(index)}`,
        "Give each once.",
      );
    seen.set(index, folder);
  }
  const count = first.shard?.count ?? 0;
  const missing = Array.from({ length: count }, (_, index) => index + 1).filter((index) => !seen.has(index));
  if (missing.length === 0) return { ...first, shard: undefined };
  const list = shortList(missing, 20, (index) => `${index}/${count}`);
  throw new InputError("missing-shard", {
    problem:
      missing.length === 1 ? `shard ${list} is missing` : `${missing.length} shards are missing: ${list}`,
    remedy: "Run what is missing, and give the folders of all the shards.",
  });
}

function describeDifference(a: RunRecord, b: RunRecord): string | undefined {
  const facets = ({ shard, version, model, ...settings }: RunRecord) =>
    Object.entries({
      "their number of shards": shard?.count,
      "their version of thermologit": version,
      "their model": model,
      "their settings": settings,
      "their input files": shard?.inputs,
    });
  const theirs = facets(b);
  return facets(a).find(([, value], index) => !isDeepStrictEqual(value, theirs[index][1]))?.[0];
}

/** Merges the shards' sorted entries, and checks that no frame of any file is left out. */
function* inOrder(shards: readonly string[]): Generator<{ shard: string; entry: Entry }> {
  const readers = shards.map((shard) => readEntries(shard));
  try {
    const heads = readers.map((reader) => reader.next().value);
    let last: (Entry & { order: number }) | undefined;
    for (;;) {
      const isCut = last !== undefined && last.frame + 1 < (last.frames ?? 0);
      const [order, frame] = [last?.order ?? -1, (last?.frame ?? 0) + 1];
      let next = heads.findIndex((head) => head?.order === order && head.frame === frame);
      if (next < 0 && !isCut) next = heads.findIndex((head) => head?.order === order + 1 && head.frame === 0);
      if (next < 0 && !isCut && heads.every((head) => !head)) return;
      if (next < 0) {
        throw new InputError("missing-frames", {
          problem: `the shards leave out frames${last ? ` after frame ${last.frame} of ${last.file}` : ""}`,
          remedy: "Run the shards again, which does only what is missing.",
        });
      }
      last = heads[next];
      yield { shard: shards[next], entry: heads[next] };
      heads[next] = readers[next].next().value;
    }
  } finally {
    for (const reader of readers) reader.return(undefined);
  }
}

function stageCopies(shard: string, { outputs = {} }: Entry, out: string): void {
  for (const [name, stamp] of Object.entries(outputs)) {
    const source = join(shard, name);
    const isThere = !name.split(/[\\/]/).includes("..") && existsSync(source);
    if (isThere && stage(out, name, readPieces(source)) === stamp) continue;
    throw new InputError("changed-shard", {
      at: { file: source },
      problem: "this file is missing, or not as its shard wrote it",
      remedy: "Move it away, and run that shard again.",
    });
  }
}
