import { type Kernels, kernelInstance } from "./instance.js";
import { allocateArray, holdingScratch, withScratch } from "./memory.js";
import { openTaskQueue, QUEUE_STATE_BYTES, type TaskQueue } from "./task-queue.js";
import { availableThreads, launchThread } from "./thread-launcher.js";

/** Past this, memory bandwidth is the limit and further threads only cost start-up time. */
const MOST_THREADS = 16;
const BYTES_A_TASK = 2 ** 22;

let limit = MOST_THREADS;
let available: number | undefined;
let pool: { readonly state: Int32Array; readonly queue: TaskQueue; threads: number } | undefined;
let recorder: Kernels | undefined;
let recorded: number[] = [];

/** Caps the threads that later work may start, the calling one included. Results never depend on it. */
export function limitThreads(count: number): void {
  limit = Math.max(1, Math.min(Math.floor(count), MOST_THREADS));
}

/** Starts the threads, without waiting for them. Call it before work that takes tens of milliseconds. */
export function startThreads(): void {
  available ??= availableThreads();
  const wanted = Math.min(limit, available);
  if (wanted < 2) return;
  if (!pool) {
    const { memory, kernels } = kernelInstance();
    const state = new Int32Array(new SharedArrayBuffer(QUEUE_STATE_BYTES));
    pool = { state, queue: openTaskQueue(state, memory, kernels), threads: 1 };
  }
  for (; pool.threads < wanted; pool.threads++) launchThread(pool.state);
}

/**
 * Runs `count` independent tasks, on all threads once they are started, and returns when all are done.
 *
 * `describe` may only call the kernels that it is given and allocate scratch. Its calls may be recorded and
 * run later on another thread, so it must not read what they write or return. Split work by its size, never
 * by the number of threads: then sums are taken in one order, and results are the same on every machine.
 *
 * The calling thread does `meanwhile` before it joins in. That is for work which only it can do, such as
 * reading the caller's arrays, and which is independent of the tasks and runs none of its own.
 */
export function runTasks(
  count: number,
  describe: (kernels: Kernels, task: number) => void,
  meanwhile?: () => void,
): void {
  const queue = count > 1 && limit > 1 ? pool?.queue : undefined;
  if (!queue) {
    const { kernels } = kernelInstance();
    for (let task = 0; task < count; task++) withScratch(() => describe(kernels, task));
    meanwhile?.();
    return;
  }
  withScratch(() => {
    const starts: number[] = [];
    recorded = [];
    holdingScratch(() => {
      recorder ??= createRecorder();
      for (let task = 0; task < count; task++) {
        starts.push(count + 1 + recorded.length);
        describe(recorder, task);
      }
    });
    starts.push(count + 1 + recorded.length);
    const job = allocateArray(Float64Array, starts.length + recorded.length);
    job.set(starts);
    job.set(recorded, starts.length);
    queue.publish(job.byteOffset, count);
    let isSound: boolean;
    try {
      meanwhile?.();
    } finally {
      isSound = queue.complete();
    }
    if (!isSound) throw new WebAssembly.RuntimeError("A kernel trapped.");
  });
}

/** As `allocateZeros`, on all threads. Most of its time goes to the first use of each page. */
export function allocateLargeZeros(length: number): Float64Array {
  const values = allocateArray(Float64Array, length);
  const { byteOffset, byteLength } = values;
  runTasks(Math.ceil(byteLength / BYTES_A_TASK), ({ clearBytes }, task) =>
    clearBytes(byteOffset + task * BYTES_A_TASK, Math.min(BYTES_A_TASK, byteLength - task * BYTES_A_TASK)),
  );
  return values;
}

function createRecorder(): Kernels {
  const entries = Object.keys(kernelInstance().kernels).map((name, number) => [
    name,
    (...values: number[]) => void recorded.push(number, values.length, ...values),
  ]);
  return Object.fromEntries(entries);
}
