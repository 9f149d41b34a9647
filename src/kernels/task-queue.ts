/**
 * The queue from which threads take tasks. A task is a list of kernel calls, stored as float64 numbers in
 * the kernels' memory. A job is the offset of each task's first call, then the end, then the calls, each as
 * kernel number, argument count, arguments.
 */
export interface TaskQueue {
  /** Runs tasks until none is left to claim. */
  drain(): void;
  /** Sleeps until there may be a task to claim. */
  awaitWork(): void;
  /** Offers a job's tasks to the other threads. */
  publish(job: number, tasks: number): void;
  /** Works on the published job, and waits for the other threads. False if a kernel trapped. */
  complete(): boolean;
}

/** Each thread runs this from its source text, so it must refer to nothing outside itself. */
export function openTaskQueue(state: Int32Array, memory: WebAssembly.Memory, exports: object): TaskQueue {
  const [UNCLAIMED, UNFINISHED, TASKS, JOB, PAGES, FAILED] = [0, 1, 2, 3, 4, 5];
  // Waking a sleeping thread takes about as long as this many looks at the queue.
  const SPINS = 20_000;
  const kernels = Object.values(exports) as ((...values: number[]) => void)[];
  let numbers = new Float64Array(memory.buffer);

  return {
    drain() {
      for (let left = Atomics.load(state, UNCLAIMED); left > 0; left = Atomics.load(state, UNCLAIMED)) {
        if (Atomics.compareExchange(state, UNCLAIMED, left, left - 1) !== left) continue;
        try {
          if (numbers.byteLength < state[PAGES] * 65_536) {
            // Growing by nothing makes this thread see how far another one has grown the memory.
            memory.grow(0);
            numbers = new Float64Array(memory.buffer);
          }
          const job = state[JOB];
          const task = job + state[TASKS] - left;
          for (let at = job + numbers[task]; at < job + numbers[task + 1]; at += 2 + numbers[at + 1]) {
            const values: number[] = [];
            for (let i = 0; i < numbers[at + 1]; i++) values.push(numbers[at + 2 + i]);
            kernels[numbers[at]](...values);
          }
        } catch {
          Atomics.store(state, FAILED, 1);
        }
        if (Atomics.sub(state, UNFINISHED, 1) === 1) Atomics.notify(state, UNFINISHED);
      }
    },
    awaitWork() {
      for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(state, UNCLAIMED) > 0) return;
      Atomics.wait(state, UNCLAIMED, 0);
    },
    publish(job, tasks) {
      state[TASKS] = tasks;
      state[JOB] = job / 8;
      state[PAGES] = memory.buffer.byteLength / 65_536;
      state[FAILED] = 0;
      Atomics.store(state, UNFINISHED, tasks);
      Atomics.store(state, UNCLAIMED, tasks);
      Atomics.notify(state, UNCLAIMED, tasks);
    },
    complete() {
      this.drain();
      for (let spin = 0, left = 1; left > 0; spin++) {
        left = Atomics.load(state, UNFINISHED);
        if (left > 0 && spin > SPINS) Atomics.wait(state, UNFINISHED, left);
      }
      return Atomics.load(state, FAILED) === 0;
    },
  };
}

export const QUEUE_STATE_BYTES = 6 * 4;
