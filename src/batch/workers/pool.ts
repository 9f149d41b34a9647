import { serialize } from "node:v8";
import { MessageChannel } from "node:worker_threads";
import { Tinypool } from "tinypool";
import { InputError } from "../../core/input-error.js";
import { inSharedMemory } from "../../core/shared-memory.js";
import { availableThreads } from "../../kernels/thread-launcher.js";
import { errorOf } from "../files/file-errors.js";
import { inTurn, mapInOrder } from "./in-order.js";
import type { Handler, MakeHandler, Reply, Request } from "./pool-worker.js";

/** A kind of work that a pool can do. */
export interface Service<Setup, Task, Outcome, Progress = never> {
  /** A `NAME.worker.js` whose default export is `serve(makeHandler)`. */
  readonly script: URL;
  /** Up to this many tasks are done on the calling thread, which is sooner than workers could start. */
  readonly handful?: number;
  /** Gives the same `makeHandler` for the calling thread. Without it, workers do every task. */
  readonly load?: () => Promise<MakeHandler<Setup, Task, Outcome, Progress>>;
}

export interface RunOptions<Progress> {
  /** Ends the worker that has the task. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface Runner<Task, Outcome, Progress = never> {
  readonly workers: number;
  /** How many tasks are worth having under way. */
  readonly window: number;
  /** Tells how many frames or files are known of. Workers start once these are more than a handful. */
  expect(count: number): void;
  /** Rejects with the handler's error, or if the task kills three workers. */
  run(task: Task, options?: RunOptions<Progress>): Promise<Outcome>;
  /** The outcomes of many tasks, in order. */
  map(tasks: Iterable<Task>): AsyncGenerator<Outcome>;
}

/** How far work may run ahead of a slow task whose outcome is awaited. */
const WINDOW_A_WORKER = 16;
/** One being worked on and two waiting, so that a worker never waits for the main thread to get a core. */
const TASKS_A_WORKER = 3;
/** When this many tasks in a row kill their workers, the files are not the cause. */
const MOST_DEATHS_IN_A_ROW = 10;

/** Worker threads, which start when they are first needed. Each does one task of a service at a time. */
export class Pool {
  readonly #size: number;
  readonly #callingThread = inTurn();
  readonly #closed = new AbortController();
  #workers?: Tinypool;
  #usesWorkers: boolean;
  #closing?: Promise<unknown>;
  #setups = 0;
  #deathsInARow = 0;

  /** With a count of `workers`, the calling thread does no tasks however few there are. */
  constructor(workers?: number) {
    this.#size = workers ?? availableThreads();
    this.#usesWorkers = workers !== undefined;
  }

  /** Lets workers start and load their code while the caller is still preparing `count` tasks. */
  warmUp({ script, handful = 0 }: { script: URL; handful?: number }, count: number): void {
    this.#usesWorkers ||= count > handful;
    for (let worker = 0; this.#usesWorkers && worker < Math.min(count, this.#size); worker++)
      this.#started().run(undefined, { filename: script.href }).catch(ignore);
  }

  use<Setup, Task, Outcome, Progress>(
    { script, handful = 0, load }: Service<Setup, Task, Outcome, Progress>,
    setup: Setup,
  ): Runner<Task, Outcome, Progress> {
    const shared = { id: this.#setups++, bytes: inSharedMemory(serialize(setup)) };
    const window = WINDOW_A_WORKER * this.#size;
    let handle: Handler<Task, Outcome, Progress> | undefined;
    const run = (task: Task, options: RunOptions<Progress> = {}) => {
      if (this.#usesWorkers || !load)
        return this.#runOnWorker<Task, Outcome, Progress>(script, { setup: shared, task }, options);
      return this.#callingThread(async () => {
        handle ??= await (await load())(setup);
        this.#closed.signal.throwIfAborted();
        return handle(task, options.onProgress ?? ignore, this.#closed.signal);
      });
    };
    const expect = (count: number) => {
      this.#usesWorkers ||= count > handful;
    };
    return { workers: this.#size, window, expect, run, map: (tasks) => mapInOrder(tasks, window, run) };
  }

  /** Afterwards no task is at work, and none starts. */
  async close(): Promise<void> {
    this.#closed.abort();
    this.#closing ??= Promise.all([this.#workers?.destroy(), this.#callingThread(async () => {})]);
    await this.#closing;
  }

  async #runOnWorker<Task, Outcome, Progress>(
    script: URL,
    request: Request<Task>,
    { signal, onProgress }: RunOptions<Progress>,
  ): Promise<Outcome> {
    const attempt = async (signal?: AbortSignal): Promise<Reply<Outcome>> => {
      this.#closed.signal.throwIfAborted();
      const options = { filename: script.href, signal };
      if (!onProgress) return this.#started().run(request, options);
      const { port1, port2: progressPort } = new MessageChannel();
      port1.on("message", onProgress).unref();
      return this.#started().run({ ...request, progressPort }, { ...options, transferList: [progressPort] });
    };
    // A dying worker takes all its tasks with it. One that has a signal is given a worker to itself. That can
    // still be the dead one, if its last reply came late, so only a third death is the task's own doing.
    const alone = () => attempt(signal ?? new AbortController().signal);
    const reply = await attempt(signal)
      .catch(alone)
      .catch(alone)
      .catch((error) => {
        if (signal?.aborted || ++this.#deathsInARow < MOST_DEATHS_IN_A_ROW) throw error;
        throw new InputError("workers-dying", {
          problem: `the workers keep dying (${error})`,
          remedy: "Check the machine's memory, or lower `workers`, and run the same command again.",
        });
      });
    this.#deathsInARow = 0;
    if ("fault" in reply) throw errorOf(reply.fault);
    return reply.outcome;
  }

  #started(): Tinypool {
    this.#workers ??= new Tinypool({
      minThreads: this.#size,
      maxThreads: this.#size,
      concurrentTasksPerWorker: TASKS_A_WORKER,
      useAtomics: false,
      // A task's garbage is short-lived, and V8's default nursery keeps growing through a long run.
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    }).on("error", ignore);
    return this.#workers;
  }
}

/** Runs work with a pool, and closes that when the work ends or the signal is aborted. */
export async function withPool<T>(
  workers: number | undefined,
  work: (pool: Pool) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const pool = new Pool(workers);
  const close = () => pool.close();
  signal?.addEventListener("abort", close);
  try {
    return await work(pool);
  } catch (error) {
    throw signal?.aborted ? signal.reason : error;
  } finally {
    signal?.removeEventListener("abort", close);
    await close();
  }
}

function ignore(): void {}
