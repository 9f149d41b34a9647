import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { toStoredCoefficients } from "../design/parameters.js";
import { linearScores } from "../design/products.js";
import type { FactoredHessian } from "../hessian.js";
import type { Problem } from "../problem.js";
import { rowArray, rowsOf, zeros } from "../vectors.js";

/** Rows are multiplied by this many vectors while they are in the cache. */
const VECTORS_A_PASS = 16;

/** With two classes, hᵢ = wᵢ·pᵢ(1 − pᵢ)·zᵢᵀH⁻¹zᵢ, where zᵀH⁻¹z = Σₖ (z·vₖ)² over the columns vₖ of L⁻ᵀ. */
export function leverages({ design, width, pointer }: Problem, { factored }: FactoredHessian): Float64Array {
  const vectors = zeros(width * width);
  for (const [k, vector] of rowsOf(vectors, width).entries()) {
    vector[k] = 1;
    kernels().substituteBackwards(factored.byteOffset, width, vector.byteOffset);
  }
  const sums = rowArray(design.rows);
  for (let k = 0; k < width; k += VECTORS_A_PASS) {
    withScratch(() => {
      const some = vectors.subarray(k * width, (k + VECTORS_A_PASS) * width);
      for (const scores of rowsOf(linearScores(design, toStoredCoefficients(design, some)), sums.length)) {
        for (let row = 0; row < design.rows; row++) sums[row] += scores[row] * scores[row];
      }
    });
  }
  const curvatures = rowArray(design.rows);
  kernels().curvatureWeights(pointer, 0, 0, 0, 0, sums.length, curvatures.byteOffset);
  for (let row = 0; row < design.rows; row++) sums[row] *= curvatures[row];
  return sums;
}
