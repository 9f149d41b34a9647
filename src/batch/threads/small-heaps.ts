import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

// What is alive during a batch does not grow, but V8's heaps do: left alone, each thread's nursery doubles up to
// 32 MB, and its old space gathers 10 MB of garbage or more, over the first tens of thousands of frames.

const GARBAGE_BYTES = 2 ** 20;
const GARBAGE_SHARE = 0.1;
const CHECK_EVERY_MILLISECONDS = 100;

let alive = 0;

/** For a process that runs one batch and ends. It must come before the workers start. */
export function keepHeapsSmall(): void {
  pinNurseries();
  setFlagsFromString("--heap-growing-percent=20");
  setFlagsFromString("--expose-gc");
  setInterval(() => {
    globalThis.gc ??= runInNewContext("gc");
    collectGarbageIfDue();
  }, CHECK_EVERY_MILLISECONDS).unref();
}

/** For a worker, as it starts. Gives what it should call between tasks. Without `keepHeapsSmall`, nothing happens. */
export function keepOwnHeapSmall(): () => void {
  if (!globalThis.gc) return () => {};
  // V8 resets the flag, for every thread, whenever it makes a heap.
  pinNurseries();
  return collectGarbageIfDue;
}

function pinNurseries(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
}

function collectGarbageIfDue(): void {
  alive ||= oldBytes();
  if (oldBytes() < alive * (1 + GARBAGE_SHARE) + GARBAGE_BYTES) return;
  globalThis.gc?.();
  alive = oldBytes();
}

function oldBytes(): number {
  const spaces = getHeapSpaceStatistics().filter(({ space_name }) => !space_name.startsWith("new"));
  return spaces.reduce((sum, { space_used_size }) => sum + space_used_size, 0);
}
