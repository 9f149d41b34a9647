import { faultUnlessFatal } from "../files/file-errors.js";
import { type Extent, readJournal, readJournalLine } from "../files/journal.js";
import { areIntact } from "../files/output-folder.js";
import { contentStamper, fileVersion, type Stamp } from "../files/stamps.js";
import { frameName, type InputFile } from "../inputs/input-names.js";
import { type Entry, type FrameResult, isEntry, isResult, type Origin } from "../results/entries.js";
import { describeProblem } from "../results/problems.js";
import type { Recorder } from "../results/result-folder.js";
import { forEachFrame } from "../workers/for-each-frame.js";
import type { Runner } from "../workers/pool.js";
import type { FrameTask, TaskOutcome } from "./frame-task.js";
import type { RunOptions } from "./options.js";
import type { Plan } from "./plan.js";
import { type DecodedVideo, isOrdinaryVideo, videoDecoder } from "./video-frames.js";

export interface Reuse {
  /** Frames whose results were already there. */
  reused: number;
  /** Frames of other inputs whose files from an earlier run still hold, and were left in the folder. */
  kept: number;
}

/**
 * Gives every frame's entry in order, and then those that are kept from earlier runs. Only frames without a valid
 * entry in the journal are done.
 */
export async function* runFrames(
  plan: Plan,
  runner: Runner<FrameTask, TaskOutcome, number>,
  record: Recorder,
  { out, shard, signal, onProgress }: RunOptions,
  counts: Reuse,
): AsyncGenerator<Entry> {
  const unclaimed = latestEntries(out);
  const decodeVideo = videoDecoder(plan.setup.run.read, 2 * runner.workers, signal);

  // A lone map takes minutes, in which the count of frames would not move.
  const onMapProgress =
    plan.inputs.length === 1 && /\.tiff?$/i.test(plan.inputs[0].path) && onProgress
      ? (fraction: number) => onProgress({ done: 0, total: 1, fraction })
      : undefined;

  function claimResult(key: string): FrameResult | undefined {
    const extent = unclaimed.get(key);
    unclaimed.delete(key);
    const line = extent && readJournalLine(out, extent);
    return line && isResult(line) ? line : undefined;
  }

  async function run(input: InputFile, frames: readonly number[]) {
    const reused: FrameResult[] = [];
    const undone = [];
    for (const frame of frames) {
      const planned = plan.jobFor(input, frame);
      const earlier = claimResult(keyOf(input.file, frame));
      if (earlier && answers(earlier, input, planned.origin) && areIntact(out, earlier.outputs))
        reused.push(earlier);
      else undone.push(planned);
    }
    if (reused.length > 0 && undone.length === 0) return { reused, frames: reused[0].frames, fresh: [] };
    const jobs = undone.map(({ job }) => job);
    const allFailed = (error: unknown): TaskOutcome => ({
      entries: jobs.map(({ frame }) => describeProblem(faultUnlessFatal(error, input.path), input, frame)),
    });
    const work = (video?: DecodedVideo) => runner.run({ input, jobs, video }, { onProgress: onMapProgress });
    const indexes = jobs.map(({ frame }) => frame);
    const outcome = await (isOrdinaryVideo(input) ? decodeVideo(input, indexes, work) : work()).catch(
      allFailed,
    );
    const fresh = undone.map(({ origin }, place) => ({ ...outcome.entries[place], origin }));
    return { reused, frames: outcome.frames, fresh };
  }

  const tasks = forEachFrame(runner, { inputs: plan.inputs, shard, signal, onProgress, run });
  for await (const { input, order, outcome } of tasks) {
    counts.reused += outcome.reused.length;
    for (const entry of [...outcome.reused, ...outcome.fresh.map(record)].sort((a, b) => a.frame - b.frame))
      yield { ...entry, order, fields: input.fields };
  }
  const stampOfFile = contentStamper();
  for (const key of unclaimed.keys()) {
    const entry = claimResult(key);
    if (!entry || !stillHolds(entry, plan.recipe, stampOfFile) || !areIntact(out, entry.outputs)) continue;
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

function answers(entry: FrameResult, { stem }: InputFile, origin: Origin): boolean {
  return (
    entry.name === frameName(stem, entry.frame, entry.frames ?? 1) &&
    JSON.stringify(entry.origin) === JSON.stringify(origin)
  );
}

function stillHolds(
  { origin, outputs }: FrameResult,
  recipe: Stamp,
  stampOfFile: (path: string) => Stamp,
): boolean {
  return (
    origin?.recipe === recipe &&
    Object.keys(outputs).length > 0 &&
    origin.sources.every(([path, version]) => fileVersion(path) === version) &&
    (origin.labels ?? []).every(([path, stamp]) => stampOfFile(path) === stamp)
  );
}
