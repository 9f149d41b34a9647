// What a Hessian costs, and its factors in the parameters that a model can determine.
import { allocateArray, allocateCopy } from "../kernels/memory.js";
import { factorCholesky, MOST_FACTORED, solveCholesky } from "./cholesky.js";
import { gramRowCost } from "./design/gram.js";
import type { HessianRows, Problem } from "./problem.js";

/** The factored Hessian H of the mean loss, in the parameters that are not held. */
export interface FactoredHessian {
  /** Its lower triangle is L, with L·Lᵀ = H. Held and undetermined parameters have an infinite pivot. */
  readonly factored: Float64Array;
  /** The parameters that are not held, but that H does not determine. */
  readonly undetermined: number[];
}

/** Rounding leaves a few digits of a parameter that has only this share of its curvature to itself. */
export const LEAST_SHARE = 1e-13;

export function hessianFits({ outputs, width }: Pick<Problem, "outputs" | "width">): boolean {
  return outputs * width <= MOST_FACTORED;
}

export function pairCount({ outputs }: Problem): number {
  return Math.max(1, (outputs * (outputs - 1)) / 2);
}

/** The time to build and factor a Hessian, in the unit of `passCost`. */
export function hessianCost(problem: Problem, sampleRows = Number.POSITIVE_INFINITY): number {
  const { design, outputs, width } = problem;
  const gram = Math.min(sampleRows, design.rows) * gramRowCost(design) + 25 * design.rows;
  return pairCount(problem) * gram + (outputs * width) ** 3 / 4;
}

/** At the point where the problem's loss was last taken. */
export function lossHessian(problem: Problem, rows?: HessianRows): Float64Array {
  const hessian = allocateArray(Float64Array, (problem.outputs * problem.width) ** 2);
  problem.likelihood.hessian(problem, hessian, rows);
  return hessian;
}

/** Which parameters inference holds at 0: those of a softmax's first class, and of terms that are left out. */
export function heldParameters({ design, outputs, width }: Problem): boolean[] {
  return Array.from({ length: outputs * width }, (_, at) => {
    const isLeftOut = at % width === 0 ? !design.hasIntercept : design.factors[(at % width) - 1] === 0;
    return isLeftOut || (outputs > 1 && at < width);
  });
}

/** Factors a Hessian in place. */
export function factorHessian(
  hessian: Float64Array,
  held: readonly boolean[],
  tolerance = LEAST_SHARE,
): FactoredHessian {
  const size = held.length;
  for (let i = 0; i < size; i++) {
    if (held[i]) for (let j = 0; j < size; j++) hessian[i * size + j] = hessian[j * size + i] = 0;
  }
  const shares = factorCholesky(hessian, size, { tolerance });
  return { factored: hessian, undetermined: [...held.keys()].filter((i) => !held[i] && shares[i] === 0) };
}

/** H⁻¹·vector, as a new vector, with 0 for the parameters that are held or undetermined. */
export function solved({ factored }: FactoredHessian, vector: ArrayLike<number>): Float64Array {
  const result = allocateCopy(Float64Array, vector);
  solveCholesky(factored, result);
  return result;
}
