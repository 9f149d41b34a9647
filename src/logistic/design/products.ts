// Passes over all rows of a design, split into tasks.
import { type Kernels, kernels } from "../../kernels/instance.js";
import { allocate, allocateArray, type Pointer, withScratch } from "../../kernels/memory.js";
import { runTasks, startThreads } from "../../kernels/threads.js";
import { paddedLength, zeros } from "../vectors.js";
import { allocateBlockScratch, type Design, splitRows } from "./design.js";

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

/** The time of a pass, counted in the multiplications that a Gram matrix does meanwhile. */
export function passCost(design: Design, outputs: number): number {
  const perEntry = design.indptr ? 9 + 3 * outputs : 2 + 3 * outputs;
  return design.data.length * perEntry + design.rows * outputs * 60 + OVERHEAD_OF_A_STEP;
}

function splitPass(design: Design, outputs: number): number[] {
  // Each task has a gradient of its own, which must stay small beside its share of the work.
  const taskCost = Math.max(COST_OF_A_TASK, 200 * outputs * (design.columns + 1));
  const cost = passCost(design, outputs);
  const tasks = 2 ** Math.floor(Math.log2(cost / taskCost));
  if (tasks > 1) sharableCost += cost;
  if (tasks > 1 && sharableCost >= COST_FOR_THREADS) startThreads();
  return splitRows(design.rows, Math.min(tasks, MOST_TASKS));
}

/** Has each task add its rows' part to `length` zeros of its own, and returns the sum over the tasks. */
export function sumOverRows(
  design: Design,
  outputs: number,
  length: number,
  work: (kernels: Kernels, from: number, to: number, scratch: Pointer, sums: Pointer) => void,
): Float64Array {
  const bounds = splitPass(design, outputs);
  const total = allocateArray(Float64Array, length);
  const parts = [total.byteOffset];
  while (parts.length < bounds.length - 1) parts.push(allocate(total.byteLength));
  runTasks(parts.length, (kernels, task) => {
    kernels.clearBytes(parts[task], total.byteLength);
    work(kernels, bounds[task], bounds[task + 1], allocateBlockScratch(design, outputs), parts[task]);
  });
  for (let i = 1; i < parts.length; i++) kernels().combineVectors(parts[0], parts[0], 1, parts[i], length);
  return total;
}

/** b + X·w on the stored columns, for each (b, w) in `coefficients`. Each gets a `rowArray`'s length. */
export function linearScores(design: Design, coefficients: Float64Array): Float64Array {
  const outputs = coefficients.length / (design.columns + 1);
  const stride = paddedLength(design.rows);
  const scores = zeros(outputs * stride);
  withScratch(() => {
    const ordered = toKernelOrder(design, coefficients).byteOffset;
    sumOverRows(design, outputs, 0, ({ linearScores }, from, to, scratch) =>
      linearScores(design.pointer, ordered, outputs, from, to, scratch, stride, scores.byteOffset),
    );
  });
  return scores;
}

/** (1, X)ᵀ·residuals on the stored columns, for a `rowArray` of residuals. */
export function transposedProduct(design: Design, residuals: Float64Array): Float64Array {
  return sumOverRows(design, 1, design.columns + 1, ({ addTransposedProduct }, from, to, _, sums) =>
    addTransposedProduct(design.pointer, residuals.byteOffset, from, to, sums),
  );
}

/** For a sparse matrix, the kernels keep each column's coefficients side by side, padded to an even number. */
function strideOf({ indptr }: Design, outputs: number): number | undefined {
  return indptr && outputs > 1 ? outputs + (outputs % 2) : undefined;
}

/** Coefficients in the order in which the kernels read them for this design. */
export function toKernelOrder(design: Design, coefficients: Float64Array): Float64Array {
  const width = design.columns + 1;
  const outputs = coefficients.length / width;
  const stride = strideOf(design, outputs);
  if (!stride) return coefficients;
  const result = zeros(stride * width);
  for (let j = 0; j < width; j++) {
    for (let k = 0; k < outputs; k++) result[j * stride + k] = coefficients[k * width + j];
  }
  return result;
}

/** The inverse, for a gradient that the kernels wrote. */
export function fromKernelOrder(design: Design, outputs: number, gradient: Float64Array): Float64Array {
  const width = design.columns + 1;
  const stride = strideOf(design, outputs);
  if (!stride) return gradient;
  const result = zeros(outputs * width);
  for (let j = 0; j < width; j++) {
    for (let k = 0; k < outputs; k++) result[k * width + j] = gradient[j * stride + k];
  }
  return result;
}
