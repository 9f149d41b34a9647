// Passes over all rows, split into tasks.

import { kernels } from "../kernels/instance.js";
import { allocate, allocateArray, allocateCopy, withScratch } from "../kernels/memory.js";
import { runTasks, startThreads } from "../kernels/threads.js";
import { allocateBlockScratch, splitRows } from "./design/design.js";
import { fromKernelOrder, toKernelOrder } from "./design/interleave.js";
import { toParameterGradient } from "./parameters.js";
import type { Problem } from "./problem.js";

/** About 50 µs, which is many times what it takes to hand a task to a thread. */
const COST_OF_A_TASK = 400_000;
const MOST_TASKS = 32;
const OVERHEAD_OF_A_STEP = 150_000;
/** Starting a thread takes 4 ms of this one's time, and 30 ms until it helps. A shorter fit is best left alone. */
const ENTRIES_FOR_THREADS = 5_000_000;
const COST_FOR_THREADS = 200_000_000;

/** Of the passes that threads could have shared, in all fits so far. */
let sharableCost = 0;

/** Starts the threads before a large matrix is loaded. For smaller ones they start once the passes add up. */
export function prepareThreads(entries: number): void {
  if (entries >= ENTRIES_FOR_THREADS) startThreads();
}

/**
 * Returns the mean loss at the coefficients (b, w), and writes its gradient in θ. If the matrix is dense and
 * in float32, the products with it may be too.
 */
export function lossAndGradient(
  problem: Problem,
  coefficients: Float64Array,
  gradient: Float64Array,
  inFloat32 = false,
): number {
  const { design, outputs, pointer } = problem;
  const bounds = splitPass(problem);
  return withScratch(() => {
    const ordered = toKernelOrder(design, coefficients);
    const roughCoefficients = inFloat32 ? allocateCopy(Float32Array, ordered).byteOffset : 0;
    // Each task's result is its loss, a spare number and its gradient. They end up summed in the first.
    const total = allocateArray(Float64Array, 2 + ordered.length);
    const results = [total.byteOffset];
    while (results.length < bounds.length - 1) results.push(allocate(total.byteLength));
    runTasks(results.length, (task, index) => {
      const roughGradient = inFloat32 ? allocate(4 * ordered.length) : 0;
      if (inFloat32) task.clearBytes(roughGradient, 4 * ordered.length);
      task.clearBytes(results[index], total.byteLength);
      task.lossAndGradient(
        design.pointer,
        pointer,
        ordered.byteOffset,
        bounds[index],
        bounds[index + 1],
        allocateBlockScratch(design, outputs),
        results[index],
        roughCoefficients,
        roughGradient,
      );
    });
    for (let i = 1; i < results.length; i++)
      kernels().combineVectors(results[0], results[0], 1, results[i], total.length);
    toParameterGradient(design, fromKernelOrder(design, outputs, total.subarray(2)), gradient);
    return total[0];
  });
}

/** Writes b + X·w: for each output, as many numbers as the problem's `weights` has. */
export function linearScores(problem: Problem, coefficients: Float64Array, scores: Float64Array): void {
  const { design, outputs, weights } = problem;
  const bounds = splitPass(problem);
  withScratch(() => {
    const ordered = toKernelOrder(design, coefficients.subarray(0, outputs * problem.width));
    runTasks(bounds.length - 1, (kernels, task) => {
      const scratch = allocateBlockScratch(design, outputs);
      kernels.linearScores(
        design.pointer,
        ordered.byteOffset,
        outputs,
        bounds[task],
        bounds[task + 1],
        scratch,
        weights.length,
        scores.byteOffset,
      );
    });
  });
}

function splitPass(problem: Problem): number[] {
  // Each task has a gradient of its own, which must stay small beside its share of the work.
  const taskCost = Math.max(COST_OF_A_TASK, 200 * problem.outputs * problem.width);
  const tasks = 2 ** Math.floor(Math.log2(passCost(problem) / taskCost));
  if (tasks > 1) sharableCost += passCost(problem);
  if (tasks > 1 && sharableCost >= COST_FOR_THREADS) startThreads();
  return splitRows(problem.design.rows, Math.min(tasks, MOST_TASKS));
}

/** The time of a pass, counted in the multiplications that a Gram matrix does meanwhile in float64. */
export function passCost(problem: Problem): number {
  const { design, outputs } = problem;
  const perEntry = design.indptr ? 9 + 3 * outputs : 2 + 3 * outputs;
  return design.data.length * perEntry + design.rows * outputs * 60 + OVERHEAD_OF_A_STEP;
}
