import { kernels } from "../kernels/instance.js";
import { allocateArray, withScratch } from "../kernels/memory.js";

/** A matrix of this size takes 50 MB, and half a second to factor. */
export const MOST_FACTORED = 2500;

export interface CholeskyOptions {
  /** A column is dependent if the earlier ones explain all but this share of it. Default 1e-12. */
  readonly tolerance?: number;
  /** The share that a dependent column is treated as having. The default, Infinity, makes its solution 0. */
  readonly substitute?: number;
}

/**
 * Replaces the lower triangle of a symmetric, positive semidefinite matrix in the kernels' memory by L, with
 * L·Lᵀ = matrix. Returns, for each column, the share that the earlier ones leave unexplained: 0 if dependent.
 */
export function factorCholesky(
  matrix: Float64Array,
  size: number,
  options: CholeskyOptions = {},
): Float64Array {
  const { tolerance = 1e-12, substitute = Number.POSITIVE_INFINITY } = options;
  return withScratch(() => {
    const shares = allocateArray(Float64Array, size + 4);
    kernels().factorCholesky(matrix.byteOffset, size, tolerance, substitute, shares.byteOffset);
    return shares.slice(0, size);
  });
}

/** b ← matrix⁻¹·b, given the factored matrix. Both are in the kernels' memory. */
export function solveCholesky(factored: Float64Array, b: Float64Array): void {
  kernels().substituteForwards(factored.byteOffset, b.length, b.byteOffset);
  kernels().substituteBackwards(factored.byteOffset, b.length, b.byteOffset);
}
