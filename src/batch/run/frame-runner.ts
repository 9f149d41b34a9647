import { availableParallelism } from "node:os";
import { WorkerPool } from "../threads/worker-pool.js";
import { describeProblem } from "./frame-problems.js";
import type { FrameSetup, FrameTask, TaskOutcome } from "./frame-task.js";

/** Up to this many frames are done before threads would have started and warmed up. */
const HANDFUL = 8;
/** One being worked on and two waiting, so that a worker never waits for the main thread to get a core. */
const TASKS_A_WORKER = 3;
/** When this many tasks in a row kill their workers, the files are not the cause. */
const MOST_DEATHS_IN_A_ROW = 10;

/** Does tasks on the calling thread while there are few frames, and on worker threads once there are more. */
export class FrameRunner {
  readonly #setup: FrameSetup;
  readonly #workers: number;
  #pool?: WorkerPool<FrameTask, TaskOutcome>;
  #inline?: (task: FrameTask) => Promise<TaskOutcome>;
  #deathsInARow = 0;

  /** With a count of `workers`, the calling thread does no frames however few there are. */
  constructor(setup: FrameSetup, workers?: number) {
    this.#setup = setup;
    this.#workers = workers ?? availableParallelism();
    if (workers !== undefined) this.expect(Infinity);
  }

  /** How many tasks may be under way at once. */
  get capacity(): number {
    return this.#pool ? TASKS_A_WORKER * this.#workers : 1;
  }

  /** Tells the runner how many frames are known of. */
  expect(frames: number): void {
    if (frames <= HANDFUL) return;
    this.#pool ??= new WorkerPool(new URL("./frames.worker.js", import.meta.url), this.#setup, this.#workers);
  }

  async run(task: FrameTask): Promise<TaskOutcome> {
    try {
      const outcome = await (this.#pool ? this.#pool.run(task) : this.#runInline(task));
      this.#deathsInARow = 0;
      return outcome;
    } catch (error) {
      const problemAt = (frame: number) => describeProblem(error, task.input, frame);
      if (++this.#deathsInARow < MOST_DEATHS_IN_A_ROW)
        return { entries: task.jobs.map(({ frame }) => problemAt(frame)) };
      const remedy = "Check the machine's memory, or use fewer workers. The same command resumes.";
      return {
        entries: [],
        fatal: { code: "workers-dying", problem: `the workers keep dying (${error})`, remedy },
      };
    }
  }

  async close(): Promise<void> {
    await this.#pool?.close();
  }

  async #runInline(task: FrameTask): Promise<TaskOutcome> {
    this.#inline ??= (await import("./process-frames.js")).frameProcessor(this.#setup);
    return this.#inline(task);
  }
}
