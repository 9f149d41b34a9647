import { expect, test } from "vitest";
import { allocate, allocateArray, allocateZeros, withScratch } from "../../src/kernels/memory.js";
import { runTasks, startThreads } from "../../src/kernels/threads.js";

test("every task runs once with scratch of its own, also while the memory grows", () => {
  startThreads();
  for (let round = 1; round <= 60; round++) {
    withScratch(() => {
      const bytes = round * 40_000;
      const source = allocateArray(Uint8Array, 8 * bytes);
      for (let task = 0; task < 8; task++) source.fill(round + task, task * bytes, (task + 1) * bytes);
      const target = allocateZeros(Uint8Array, source.length);
      runTasks(8, (kernels, task) =>
        withScratch(() => {
          const scratch = allocate(bytes);
          kernels.copyBytes(scratch, source.byteOffset + task * bytes, bytes);
          kernels.copyBytes(target.byteOffset + task * bytes, scratch, bytes);
        }),
      );
      expect(Buffer.compare(target, source)).toBe(0);
    });
  }
});

test("a kernel that traps on any thread is an error, not a hang", () => {
  startThreads();
  expect(() => runTasks(4, (kernels) => kernels.clearBytes(2 ** 32 - 8, 64))).toThrow(
    WebAssembly.RuntimeError,
  );
});

test("the tasks are finished even if the calling thread's other work throws", () => {
  startThreads();
  withScratch(() => {
    const target = allocateArray(Uint8Array, 8).fill(1);
    const fail = () => {
      throw new RangeError();
    };
    const run = () => runTasks(8, ({ clearBytes }, task) => clearBytes(target.byteOffset + task, 1), fail);
    expect(run).toThrow(RangeError);
    expect(Math.max(...target)).toBe(0);
  });
});

test("scratch is reused, and a request past 4 GiB is refused", () => {
  expect(withScratch(() => allocate(100))).toBe(withScratch(() => allocate(100)));
  expect(() => allocate(2 ** 32)).toThrow(expect.objectContaining({ code: "too-large" }));
});
