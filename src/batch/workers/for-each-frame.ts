import { setImmediate } from "node:timers/promises";
import type { InputFile } from "../inputs/input-names.js";
import { opensInput, ownsFrame, type Shard } from "../inputs/shards.js";
import { mapInOrder } from "./in-order.js";
import type { Runner } from "./pool.js";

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
  /** Does some of a file's frames. With none, it only asks how many there are. */
  run(input: InputFile, frames: readonly number[]): Promise<Outcome>;
}

export interface FrameTaskDone<Outcome> {
  readonly input: InputFile;
  /** The input's place in the list. */
  readonly order: number;
  readonly frames: readonly number[];
  readonly outcome: Outcome;
}

const FRAMES_A_TASK = 4;
/** Signals, the lock's heartbeat and the studio's requests get a turn this often. */
const PAUSE_EVERY_MILLISECONDS = 25;

/**
 * Works through every frame of the inputs with a bounded number of tasks under way, and gives their outcomes in
 * order. A file's first task is its first frame. That outcome says how many `frames` the file has, if it could be
 * opened, and tasks for the others follow.
 */
export async function* forEachFrame<Outcome extends { readonly frames?: number }>(
  { window, expect }: Pick<Runner<never, unknown>, "window" | "expect">,
  { inputs, shard, signal, onProgress, run }: FrameWork<Outcome>,
): AsyncGenerator<FrameTaskDone<Outcome>> {
  type Task = Omit<FrameTaskDone<Outcome>, "outcome"> & { readonly outcome?: Outcome };
  const complete = async (task: Task) => ({
    ...task,
    outcome: task.outcome ?? (await run(task.input, task.frames)),
  });
  let total = inputs.filter((input, order) => ownsFrame(shard, input, order, 0)).length;

  function* firstTasks(): Generator<Task> {
    for (const [order, input] of inputs.entries()) {
      if (!opensInput(shard, input, order)) continue;
      yield { input, order, frames: ownsFrame(shard, input, order, 0) ? [0] : [] };
    }
  }
  async function* allTasks(): AsyncGenerator<Task> {
    for await (const first of mapInOrder(firstTasks(), window, complete)) {
      const { input, order, outcome } = first;
      const later = [...Array(outcome.frames ?? 1).keys()].filter(
        (frame) => frame > 0 && ownsFrame(shard, input, order, frame),
      );
      total += later.length;
      expect(total);
      yield first;
      for (let start = 0; start < later.length; start += FRAMES_A_TASK)
        yield { input, order, frames: later.slice(start, start + FRAMES_A_TASK) };
    }
  }

  let done = 0;
  let lastPause = performance.now();
  const report = () => onProgress?.({ done, total, fraction: total > 0 ? done / total : 1 });
  signal?.throwIfAborted();
  expect(total);
  for await (const task of mapInOrder(allTasks(), window, complete)) {
    signal?.throwIfAborted();
    yield task;
    done += task.frames.length;
    if (performance.now() - lastPause < PAUSE_EVERY_MILLISECONDS) continue;
    report();
    await setImmediate();
    lastPause = performance.now();
  }
  report();
}
