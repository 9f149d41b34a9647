import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import type { InputFile } from "../inputs/input-names.js";
import { opensInput, ownsFrame, type Shard } from "../inputs/shards.js";
import { InOrder } from "./in-order.js";
import type { Runner } from "./threads.js";

export interface FrameProgress {
  /** Frames finished. */
  readonly done: number;
  /** Frames known of; it grows as videos are reached. */
  readonly total: number;
  readonly fraction: number;
}

export interface FrameWork<Outcome> {
  readonly inputs: readonly InputFile[];
  readonly shard?: Shard;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: FrameProgress) => void;
  /** `order` is the input's place in the list. */
  startFile(input: InputFile, order: number): FileWork<Outcome>;
}

export interface FileWork<Outcome> {
  /** Starts on some of the file's frames. With none, it only asks how many there are. */
  run(frames: readonly number[]): Promise<Outcome>;
  /** Outcomes come here in the order of the inputs and their frames, whichever ended first. */
  record(outcome: Outcome): void;
}

/** A task's outcome, with its file and how many frames it covers. */
interface Done<Outcome> {
  readonly input: InputFile;
  readonly order: number;
  readonly work: FileWork<Outcome>;
  readonly count: number;
  readonly outcome: Outcome;
}

const FRAMES_A_TASK = 4;
/** Signals, the lock's heartbeat and the studio's requests get a turn this often. */
const PAUSE_EVERY_MILLISECONDS = 25;

/**
 * Works through every frame of the inputs with a bounded number of tasks under way. A file's first task is its
 * first frame; the outcome says how many `frames` the file has, if it could be opened, and the others follow.
 */
export async function forEachFrame<Outcome extends { readonly frames?: number }>(
  runner: Pick<Runner<never, unknown>, "window" | "expect">,
  { inputs, shard, signal, onProgress, startFile }: FrameWork<Outcome>,
): Promise<void> {
  let [done, total, paused, isOver] = [0, 0, performance.now(), false];
  const report = () => onProgress?.({ done, total, fraction: total > 0 ? done / total : 1 });
  const start = async (file: Omit<Done<Outcome>, "count" | "outcome">, frames: readonly number[]) => ({
    ...file,
    count: frames.length,
    outcome: await file.work.run(frames),
  });

  const tasks = new InOrder<Done<Outcome>>(runner.window, async ({ work, count, outcome }) => {
    if (isOver) throw new Error("The run has ended.");
    work.record(outcome);
    done += count;
    if (performance.now() - paused < PAUSE_EVERY_MILLISECONDS) return;
    report();
    await setImmediate();
    paused = performance.now();
  });
  const files = new InOrder<Done<Outcome>>(runner.window, async (first) => {
    const rest = () =>
      laterFrames(first.outcome.frames, (frame) => ownsFrame(shard, first.input, first.order, frame));
    for (const frames of rest()) total += frames.length;
    runner.expect(total);
    await tasks.add(Promise.resolve(first));
    for (const frames of rest()) await tasks.add(start(first, frames));
  });
  async function startAll(): Promise<void> {
    for (const [order, input] of inputs.entries()) if (ownsFrame(shard, input, order, 0)) total++;
    runner.expect(total);
    for (const [order, input] of inputs.entries()) {
      if (!opensInput(shard, input, order)) continue;
      const frames = ownsFrame(shard, input, order, 0) ? [0] : [];
      await files.add(start({ input, order, work: startFile(input, order) }, frames));
    }
    await files.finish();
    await tasks.finish();
  }

  try {
    signal?.throwIfAborted();
    await Promise.race([startAll(), ...(signal ? [once(signal, "abort")] : [])]);
    signal?.throwIfAborted();
    report();
  } finally {
    isOver = true;
  }
}

/** The frames after the first that are to be done, a task's worth at a time. */
function* laterFrames(count = 1, isOwned: (frame: number) => boolean): Generator<number[]> {
  const frames: number[] = [];
  for (let frame = 1; frame < count; frame++)
    if (isOwned(frame) && frames.push(frame) === FRAMES_A_TASK) yield frames.splice(0);
  if (frames.length > 0) yield frames;
}
