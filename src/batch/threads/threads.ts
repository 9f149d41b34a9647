import { availableParallelism } from "node:os";
import { InputError } from "../../core/input-error.js";
import { inTurn } from "./in-turn.js";
import {
  type Message,
  type OutcomeOf,
  SERVICES,
  type Service,
  type SetupOf,
  serviceHost,
  type TaskOf,
} from "./services.js";
import { WorkerPool } from "./worker-pool.js";

/** How far work may run ahead of a slow task whose outcome is awaited. */
const WINDOW_A_WORKER = 16;
/** When this many tasks in a row kill their workers, the files are not the cause. */
const MOST_DEATHS_IN_A_ROW = 10;

export interface Runner<Task, Outcome> {
  /** How many tasks are worth having under way. */
  readonly window: number;
  /** Tells how many frames or files are known of. */
  expect(count: number): void;
  /** `ifDead` stands in for the outcome of a task that keeps killing its worker. */
  run(task: Task, ifDead?: (error: unknown) => Outcome): Promise<Outcome>;
}

/** A command's threads. Tasks are done on the calling thread while there are few, and on workers once there are more. */
export class Threads {
  readonly #size: number;
  readonly #pool: WorkerPool<Message, unknown>;
  #usesWorkers: boolean;
  readonly #inline = inTurn();
  #isClosed = false;
  #deathsInARow = 0;

  /** With a count of `workers`, the calling thread does no tasks however few there are. */
  constructor(workers?: number) {
    this.#size = workers ?? availableParallelism();
    this.#pool = new WorkerPool(new URL("./services.worker.js", import.meta.url), this.#size);
    this.#usesWorkers = workers !== undefined;
  }

  /** Lets workers start and load their code while the caller is still preparing. */
  warmUp(service: Service, count: number): void {
    this.#expect(service, count);
    if (!this.#usesWorkers) return;
    this.#pool.brief({ load: service });
    this.#pool.start(count);
  }

  /** One service at a time: the tasks of the one before must have ended. */
  use<S extends Service>(service: S, setup: SetupOf<S>): Runner<TaskOf<S>, OutcomeOf<S>> {
    const briefing = { use: service, setup };
    this.#pool.brief(briefing);
    const host = serviceHost();
    let briefed: Promise<unknown> | undefined;
    const runInline = (task: unknown) =>
      this.#inline(async () => {
        briefed ??= host(briefing);
        await briefed;
        if (this.#isClosed) throw new Error("The threads are closed.");
        return host({ task });
      });
    return {
      window: WINDOW_A_WORKER * this.#size,
      expect: (count) => this.#expect(service, count),
      run: async (task, ifDead) => {
        try {
          const outcome = await (this.#usesWorkers ? this.#pool.run({ task }) : runInline(task));
          this.#deathsInARow = 0;
          return outcome as OutcomeOf<S>;
        } catch (error) {
          if (!ifDead) throw error;
          if (++this.#deathsInARow < MOST_DEATHS_IN_A_ROW) return ifDead(error);
          throw new InputError("workers-dying", {
            problem: `the workers keep dying (${error})`,
            remedy: "Check the machine's memory, or use fewer workers, and run the same command again.",
          });
        }
      },
    };
  }

  /** Afterwards no task is at work, and none starts. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([this.#pool.close(), this.#inline(async () => {})]);
  }

  #expect(service: Service, count: number): void {
    this.#usesWorkers ||= count > SERVICES[service].handful;
  }
}

export async function withThreads<T>(
  workers: number | undefined,
  work: (threads: Threads) => Promise<T>,
): Promise<T> {
  const threads = new Threads(workers);
  try {
    return await work(threads);
  } finally {
    await threads.close();
  }
}
