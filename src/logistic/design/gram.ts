import { type Kernels, kernels } from "../../kernels/instance.js";
import { allocate, allocateArray, type Pointer, withScratch } from "../../kernels/memory.js";
import { runTasks } from "../../kernels/threads.js";
import { addScaled, zeros } from "../vectors.js";
import { type Design, describeDesign, splitRows } from "./design.js";

/** Has kernels write the weights of rows `from` up to `to` for matrix number `index`. Row 0's would be at `weights`. */
export type Weigh = (kernels: Kernels, index: number, from: number, to: number, weights: Pointer) => void;

export interface GramPlan {
  readonly count: number;
  readonly weigh: Weigh;
  /** About how many rows of each matrix have weight. */
  readonly rows: number;
}

/** As in the kernel. */
const PANEL_ROWS = 96;
const COST_OF_A_TASK = 500_000;
const MOST_TASKS = 8;

/** The time that a row adds to a Gram matrix, counted in multiplications. */
export function gramRowCost({ rows, columns, data, indptr }: Design): number {
  if (indptr) return 8 * (data.length / rows + 2) ** 2;
  // A sampled row of a large matrix has to come from main memory.
  const fetching = data.length > 1e6 ? 30 * columns + 400 : 12 * columns + 100;
  return (columns + 4) ** 2 / 2 + fetching;
}

/** How many rows to sample for a Gram matrix that is to be factored: all, if that adds little to the time. */
export function rowsToSample(design: Design, wanted: number): number {
  const isFactoringSlower = (design.columns + 1) ** 3 / 4 > design.rows * gramRowCost(design);
  return isFactoringSlower || wanted > design.rows / 2 ? design.rows : wanted;
}

/**
 * Computes several matrices Σᵢ wᵢ·zᵢzᵢᵀ, where zᵢ is a 1 and then the standardised row, and hands each to
 * `use`, which must not keep it. Weights must not be negative.
 */
export function forEachGram(
  design: Design,
  plan: GramPlan,
  use: (gram: Float64Array, index: number) => void,
): void {
  const { count, weigh, rows } = plan;
  const size = design.columns + 1;
  const stride = 4 * Math.ceil(size / 4);
  const cost = rows * gramRowCost(design);
  const tasks = 2 ** Math.floor(Math.log2(1 + (count * cost) / COST_OF_A_TASK));
  // Every part of the rows has a matrix of its own to clear and add, which few rows would not repay.
  const parts = Math.min(tasks / count, MOST_TASKS / count, cost / (20 * size * size));
  const bounds = splitRows(design.rows, Math.ceil(parts));
  const partCount = bounds.length - 1;
  withScratch(() => {
    const results = Array.from({ length: count * partCount }, () =>
      allocateArray(Float64Array, stride * stride),
    );
    const taskCount = Math.min(results.length, tasks, MOST_TASKS);
    runTasks(taskCount, (taskKernels, task) => {
      const scratch = allocate(8 * (stride + 16) * PANEL_ROWS);
      const partWeights = allocate(8 * (Math.ceil(design.rows / partCount) + 8));
      for (let job = task; job < results.length; job += taskCount) {
        const [from, to] = bounds.slice(job % partCount);
        const weights = partWeights - 8 * from;
        weigh(taskKernels, Math.floor(job / partCount), from, to + (to % 2), weights);
        taskKernels.gramOfRows(design.pointer, weights, from, to, stride, scratch, results[job].byteOffset);
      }
    });
    const gram = allocateArray(Float64Array, size * size);
    for (let index = 0; index < count; index++) {
      const [total, ...others] = results.slice(index * partCount, (index + 1) * partCount);
      for (const part of others) addScaled(total, 1, part);
      kernels().unpackGram(total.byteOffset, stride, size, gram.byteOffset);
      if (!design.hasIntercept) for (let j = 0; j < size; j++) gram[j] = gram[j * size] = 0;
      use(gram, index);
    }
  });
}

/** Σᵢ wᵢ·zᵢzᵢᵀ, intercept first. The weights, like the result, are in the kernels' memory. */
export function weightedGram(design: Design, weights: Float64Array): Float64Array {
  const result = zeros((design.columns + 1) ** 2);
  const weigh: Weigh = ({ copyBytes }, _, from, to, target) =>
    copyBytes(target + 8 * from, weights.byteOffset + 8 * from, 8 * (to - from));
  forEachGram(design, { count: 1, weigh, rows: design.rows }, (gram) => result.set(gram));
  return result;
}

/**
 * Sums w·vvᵀ over vectors that are made one at a time, with entry j times `factors[j]`. `add(w)` says where in
 * `vectors` to write the next. The total has a first row and column of zeros, in the place of an intercept.
 */
export function gramAccumulator(factors: Float64Array) {
  const columns = factors.length;
  const rows = 4096;
  const vectors = allocateArray(Float64Array, rows * columns);
  const weights = zeros(rows);
  const design = describeDesign({ rows, columns, data: vectors, factors, hasIntercept: false });
  const sum = zeros((columns + 1) ** 2);
  let count = 0;
  function total(): Float64Array {
    withScratch(() => addScaled(sum, 1, weightedGram(design, weights.fill(0, count))));
    count = 0;
    return sum;
  }
  function add(weight: number): number {
    if (count === rows) total();
    weights[count] = weight;
    return columns * count++;
  }
  return { vectors, add, total };
}
