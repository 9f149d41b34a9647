import { existsSync } from "node:fs";
import { join } from "node:path";
import { faultUnlessFatal } from "../file-errors.js";
import { forEachFrame } from "../for-each-frame.js";
import { frameName, type InputFile } from "../inputs/input-names.js";
import { appendToJournal, type Extent, readJournal, readJournalLine } from "../journal.js";
import { areIntact, checkReplaceable, type OutputFolder, publish } from "../output-folder.js";
import type { Runner } from "../pool.js";
import { type Entry, type FrameResult, isEntry, isResult } from "../results/entries.js";
import { describeProblem } from "../results/problems.js";
import { RESULT_FILES } from "../results/result-layout.js";
import { fileVersion } from "../stamps.js";
import type { FrameTask, Job, TaskOutcome } from "./frame-task.js";
import type { RunOptions } from "./options.js";
import type { Plan } from "./plan.js";

export interface Reuse {
  /** Frames whose results were already there. */
  reused: number;
  /** Frames of other inputs whose files from an earlier run still hold, and were left in the folder. */
  kept: number;
}

/**
 * Gives every frame's entry in order, and then those that are kept from earlier runs. Only frames without a valid
 * entry in the journal are done. Their entries are added to it at once, for the next run to find if this one dies.
 */
export async function* runFrames(
  plan: Plan,
  folder: OutputFolder,
  runner: Runner<FrameTask, TaskOutcome>,
  { shard, signal, onProgress }: RunOptions,
  counts: Reuse,
): AsyncGenerator<Entry> {
  const unclaimed = latestEntries(folder.path);
  const holdsFinishedRun = existsSync(join(folder.path, RESULT_FILES.run));

  function claimResult(key: string): FrameResult | undefined {
    const extent = unclaimed.get(key);
    unclaimed.delete(key);
    const line = extent && readJournalLine(folder.path, extent);
    return line && isResult(line) ? line : undefined;
  }

  async function run(input: InputFile, frames: readonly number[]) {
    const reused: FrameResult[] = [];
    const jobs: Job[] = [];
    for (const job of frames.map((frame) => plan.jobFor(input, frame))) {
      const earlier = claimResult(keyOf(input.file, job.frame));
      if (earlier && answers(earlier, input, job) && areIntact(folder.path, earlier.outputs))
        reused.push(earlier);
      else jobs.push(job);
    }
    if (reused.length > 0 && jobs.length === 0) return { reused, frames: reused[0].frames, entries: [] };
    const allFailed = (error: unknown): TaskOutcome => ({
      entries: jobs.map(({ frame }) => describeProblem(faultUnlessFatal(error, input.path), input, frame)),
    });
    return { reused, ...(await runner.run({ input, jobs }).catch(allFailed)) };
  }

  const tasks = forEachFrame(runner, { inputs: plan.inputs, shard, signal, onProgress, run });
  for await (const { input, order, outcome } of tasks) {
    const fresh = outcome.entries.map((entry) => unlessBlocked(entry, input, folder));
    for (const entry of fresh) {
      appendToJournal(folder.path, entry);
      if (!holdsFinishedRun && entry.outputs) publish(folder, entry.outputs);
    }
    counts.reused += outcome.reused.length;
    for (const entry of [...outcome.reused, ...fresh].sort((a, b) => a.frame - b.frame))
      yield { ...entry, order };
  }
  for (const key of unclaimed.keys()) {
    const entry = claimResult(key);
    if (!entry || !stillHolds(entry, plan, folder)) continue;
    counts.kept++;
    yield { ...entry, order: undefined };
  }
}

/** Where the latest entry of each frame is. The entries themselves stay on disk. */
function latestEntries(folder: string): Map<string, Extent> {
  const extents = new Map<string, Extent>();
  for (const { line, extent } of readJournal(folder))
    if (isEntry(line)) extents.set(keyOf(line.file, line.frame), extent);
  return extents;
}

function keyOf(file: string, frame: number): string {
  return `${frame} ${file}`;
}

/** A frame fails if somebody else's file stands where one of its own should go. */
function unlessBlocked(entry: Entry, input: InputFile, folder: OutputFolder): Entry {
  try {
    checkReplaceable(folder, entry.outputs ?? {});
    return entry;
  } catch (error) {
    return {
      ...describeProblem(faultUnlessFatal(error, input.path), input, entry.frame),
      frames: entry.frames,
    };
  }
}

export function answers(entry: FrameResult, { stem }: InputFile, { frame, origin }: Job): boolean {
  return (
    entry.name === frameName(stem, frame, entry.frames ?? 1) &&
    JSON.stringify(entry.origin) === JSON.stringify(origin)
  );
}

function stillHolds({ origin, outputs }: FrameResult, { recipe }: Plan, folder: OutputFolder): boolean {
  return (
    origin.recipe === recipe &&
    Object.keys(outputs).length > 0 &&
    origin.sources.every(([path, version]) => fileVersion(path) === version) &&
    areIntact(folder.path, outputs)
  );
}
