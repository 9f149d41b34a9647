import { allocateArray, allocateCopy } from "../../kernels/memory.js";
import { type CholeskyOptions, factorCholesky, solveCholesky } from "../cholesky.js";
import { lossHessian } from "../hessian.js";
import type { Problem } from "../problem.js";

/** The factored Hessian H of the mean loss, in the parameters that are not held. */
export interface Curvature {
  /** Its lower triangle is L, with L·Lᵀ = H. */
  readonly factored: Float64Array;
  /** The parameters that are not held, but that H does not determine. */
  readonly undetermined: number[];
  /** vector ← H⁻¹·vector, with 0 for the parameters that are held or undetermined. */
  solve(vector: Float64Array): void;
}

/** Rounding leaves a few digits of a parameter that has only this share of its curvature to itself. */
const LEAST_SHARE = 1e-13;

/** Factors a Hessian in place. */
export function factorCurvature(
  hessian: Float64Array,
  held: readonly boolean[],
  options?: CholeskyOptions,
): Curvature {
  const size = held.length;
  for (let i = 0; i < size; i++) {
    if (!held[i]) continue;
    for (let j = 0; j < size; j++) hessian[i * size + j] = hessian[j * size + i] = 0;
  }
  const shares = factorCholesky(hessian, size, { tolerance: LEAST_SHARE, ...options });
  for (let i = 0; i < size; i++) if (held[i]) hessian[i * size + i] = Number.POSITIVE_INFINITY;
  return {
    factored: hessian,
    undetermined: [...held.keys()].filter((i) => !held[i] && shares[i] === 0),
    solve: (vector) => solveCholesky(hessian, vector),
  };
}

/** The curvature at the point where the problem was last evaluated, plus `damping` in every direction. */
export function curvatureHere(problem: Problem, held: readonly boolean[], damping = 0): Curvature {
  const hessian = allocateArray(Float64Array, held.length ** 2);
  lossHessian(problem, hessian);
  for (let at = 0; at < hessian.length; at += held.length + 1) hessian[at] += damping;
  return factorCurvature(hessian, held);
}

/** H⁻¹·vector, as a new vector. */
export function solved(curvature: Curvature, vector: ArrayLike<number>): Float64Array {
  const result = allocateCopy(Float64Array, vector);
  curvature.solve(result);
  return result;
}
