import { kernels } from "../kernels/instance.js";
import { forEachGram, gramRowCost, type Weigh } from "./gram.js";
import type { Problem } from "./problem.js";

export interface HessianOptions {
  /** About how many rows to sample for each pair of classes. Default: all. */
  readonly sampleRows?: number;
  readonly inFloat32?: boolean;
  readonly seed?: number;
  /** Gives weight 1 to the rows whose curvature is above this, and 0 to the others. */
  readonly cutoff?: number;
}

/** A Hessian of this many parameters takes 50 MB and a second to factor. */
const MOST_PARAMETERS = 2500;

export function hessianFits({ outputs, width }: Pick<Problem, "outputs" | "width">): boolean {
  return outputs * width <= MOST_PARAMETERS;
}

export function pairCount({ classes }: Problem): number {
  return (classes.length * (classes.length - 1)) / 2;
}

/** The time to build and factor a Hessian, in the unit of `passCost`. */
export function hessianCost(
  problem: Problem,
  { sampleRows = Number.POSITIVE_INFINITY, inFloat32 }: HessianOptions,
): number {
  const { design, outputs, width } = problem;
  const gram = Math.min(sampleRows, design.rows) * gramRowCost(design, inFloat32) + 25 * design.rows;
  return pairCount(problem) * gram + (outputs * width) ** 3 / 2;
}

/**
 * Writes the Hessian in θ of the mean loss, at the point last evaluated. With two classes it is
 * Σᵢ wᵢ·pᵢ(1 − pᵢ)·zᵢzᵢᵀ. With more, since diag(p) − ppᵀ = Σₖ<ₗ pₖpₗ·(eₖ − eₗ)(eₖ − eₗ)ᵀ, it is
 *
 *     Σₖ<ₗ (eₖ − eₗ)(eₖ − eₗ)ᵀ ⊗ Σᵢ wᵢ·pᵢₖpᵢₗ·zᵢzᵢᵀ
 *
 * In this form each pair of classes samples the rows that confuse it, and the sum stays positive semidefinite.
 */
export function lossHessian(problem: Problem, result: Float64Array, options: HessianOptions = {}): void {
  const { design, outputs, width, norms, pointer } = problem;
  const { sampleRows = design.rows, inFloat32, seed = 0, cutoff } = options;
  const pairs = outputs === 1 ? [[0, 0]] : classPairs(outputs);
  const weigh: Weigh = (task, index, from, to, weights) => {
    task.curvatureWeights(pointer, pairs[index][0], pairs[index][1], from, to, weights);
    if (cutoff !== undefined) task.markWeightsAbove(weights, cutoff, from, to);
    if (sampleRows >= design.rows) return;
    const wanted = (sampleRows * (to - from)) / design.rows;
    task.sampleWeights(weights, norms.byteOffset, wanted, seed * pairs.length + index, from, to);
  };
  const size = outputs * width;
  const { clearBytes, addMatrixBlock } = kernels();
  clearBytes(result.byteOffset, result.byteLength);
  const plan = { count: pairs.length, weigh, rows: Math.min(sampleRows, design.rows), inFloat32 };
  forEachGram(design, plan, (gram, index) => {
    const add = (row: number, column: number, sign: number) =>
      addMatrixBlock(
        result.byteOffset + 8 * width * (row * size + column),
        size,
        sign,
        gram.byteOffset,
        width,
      );
    const [k, l] = pairs[index];
    add(k, k, 1);
    if (k === l) return;
    add(l, l, 1);
    add(k, l, -1);
    add(l, k, -1);
  });
}

function classPairs(classes: number): number[][] {
  return Array.from({ length: classes }, (_, l) => Array.from({ length: l }, (_, k) => [k, l])).flat();
}

/**
 * Gives curvature to the directions that change no probability, so that the Hessian can be factored: a
 * constant column, and a shift of all classes in one of their first `shifted` parameters. The gradient has
 * no part in them, so a Newton step is not changed.
 */
export function pinFreeDirections(problem: Problem, hessian: Float64Array, shifted = problem.width): void {
  const { design, outputs, width } = problem;
  const size = outputs * width;
  for (let j = 0; j < width; j++) {
    if (j > 0 && design.factors[j - 1] === 0) {
      for (let at = j; at < size; at += width) hessian[at * size + at] = 1;
    } else if (outputs > 1 && j < shifted) {
      let trace = 0;
      for (let at = j; at < size; at += width) trace += hessian[at * size + at];
      for (let row = j; row < size; row += width) {
        for (let column = j; column < size; column += width)
          hessian[row * size + column] += trace / outputs ** 2;
      }
    }
  }
}
