import { deserialize } from "node:v8";
import { parentPort } from "node:worker_threads";
import { InputError } from "../../core/input-error.js";
import { limitThreads } from "../../kernels/threads.js";
import { explainFileError, type Fault, faultOf } from "../files/file-errors.js";
import { inTurn } from "./in-order.js";

/** Makes the function that does a service's tasks. Setup, task, progress and outcome are all plain data. */
export type MakeHandler<Setup, Task, Outcome, Progress = never> = (
  setup: Setup,
) => Handler<Task, Outcome, Progress> | Promise<Handler<Task, Outcome, Progress>>;

export type Handler<Task, Outcome, Progress = never> = (
  task: Task,
  report: (progress: Progress) => void,
  /** On the calling thread, which cannot be ended as a worker is: aborted when the pool closes. */
  signal?: AbortSignal,
) => Outcome | Promise<Outcome>;

export interface Request<Task> {
  /** Serialised into shared memory, so that it costs nothing to send with every task. */
  readonly setup: { readonly id: number; readonly bytes: Uint8Array };
  readonly task: Task;
  /** Node's MessagePort, spelled out so that users need no types of Node's to compile against the package. */
  readonly progressPort?: { postMessage(progress: unknown): void; close(): void };
}

export type Reply<Outcome> = { readonly outcome: Outcome } | { readonly fault: Fault };

/** Gives the default export of a `NAME.worker.ts`. Unless it has `allCores`, its kernels use its own thread only. */
export function serve<Setup, Task, Outcome, Progress>(
  makeHandler: MakeHandler<Setup, Task, Outcome, Progress>,
  { allCores = false } = {},
): (request?: Request<Task>) => Promise<Reply<Outcome> | undefined> {
  if (!allCores) limitThreads(1);
  // The pool would wait for ever on a worker that just exits, but takes a stray message for its death.
  process.once("exit", (code) => parentPort?.postMessage(`it stopped with code ${code}`));
  const queue = inTurn();
  let current: { id: number; handle: Handler<Task, Outcome, Progress> } | undefined;

  async function answer({ setup, task, progressPort }: Request<Task>): Promise<Reply<Outcome>> {
    try {
      // The copy keeps the setup's typed arrays out of shared memory.
      if (current?.id !== setup.id)
        current = { id: setup.id, handle: await makeHandler(deserialize(setup.bytes.slice())) };
      return { outcome: await current.handle(task, (progress) => progressPort?.postMessage(progress)) };
    } catch (thrown) {
      const error = explainFileError(thrown);
      if (error instanceof InputError) return { fault: faultOf(error) };
      throw error;
    } finally {
      progressPort?.close();
    }
  }
  // An empty request only loads the worker's code.
  return async (request) => request && queue(() => answer(request));
}
