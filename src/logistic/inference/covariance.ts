// The covariance of θ is the inverse of the information if the model is right and the rows are independent. If not,
// it is the sandwich H⁻¹·M·H⁻¹, where M = Σ uuᵀ sums over independent units, and u is a unit's part of the gradient
// (White, 1982; Liang and Zeger, 1986).
//
// Both are kept as a root R, with R·Rᵀ the covariance. The variance of a·θ is then ‖Rᵀa‖², which does not lose
// the digits that aᵀ(R·Rᵀ)a loses when its terms cancel.
import { InputError } from "../../core/input-error.js";
import { kernels } from "../../kernels/instance.js";
import { allocateCopy, withScratch } from "../../kernels/memory.js";
import { factorCholesky } from "../cholesky.js";
import { gramAccumulator } from "../design/gram.js";
import { fromStoredGradient } from "../design/parameters.js";
import { type FactoredHessian, solved } from "../hessian.js";
import { groupRows } from "../labels.js";
import type { Problem } from "../problem.js";
import { addScaled, dot, zeros } from "../vectors.js";
import { leverages } from "./leverage.js";
import type { Optimum } from "./maximum-likelihood.js";
import type { InferOptions } from "./options.js";

/** Rᵀa, as a new vector. */
export type CovarianceRoot = (a: Float64Array) => Float64Array;

/** The information is `cases` times the Hessian L·Lᵀ of the mean loss, so Rᵀa = L⁻¹a/√cases. */
export function informationRoot({ factored }: FactoredHessian, cases: number): CovarianceRoot {
  return (a) => {
    const result = zeros(a.length);
    addScaled(result, 1 / Math.sqrt(cases), a);
    kernels().substituteForwards(factored.byteOffset, a.length, result.byteOffset);
    return result;
  };
}

/** With M = C·Cᵀ, Rᵀa = Cᵀ·H⁻¹a. The optimum must be the point last evaluated. */
export function sandwichRoot(
  optimum: Optimum,
  options: InferOptions,
  isSampled: boolean,
): { root: CovarianceRoot; units: number } {
  const { problem, hessian, held } = optimum;
  const { clusters, strata, robust, weights } = options;
  const { order, starts } = unitsOf(problem, options);
  const residuals = problem.likelihood.residuals(problem);
  const leverage = robust === "HC3" ? leverages(problem, hessian) : undefined;
  const size = held.length;
  const meat = gramAccumulator(new Float64Array(size).fill(1));
  const u = new Float64Array(size);
  let units = 0;
  for (let unit = 0; unit + 1 < starts.length; unit++) {
    let weight = 0;
    let h = 0;
    u.fill(0);
    for (let at = starts[unit]; at < starts[unit + 1]; at++) {
      addRowGradient(problem, residuals, order[at], u);
      weight += problem.weights[order[at]];
      h += leverage?.[order[at]] ?? 0;
    }
    if (weight === 0) continue;
    // A row that counts several cases is that many units, each with its share of the gradient and of the leverage.
    const row = problem.sourceRows?.[order[starts[unit]]] ?? order[starts[unit]];
    const copies = weights && !isSampled && !clusters && !strata ? weights[row] : 1;
    units += copies;
    fromStoredGradient(problem.design, u, u);
    meat.vectors.set(u, meat.add(1 / copies / Math.max(1 - h / copies, Number.EPSILON) ** 2));
  }
  const free = held.filter((isHeld) => !isHeld).length;
  const lost =
    robust === "HC1"
      ? free
      : Number(Boolean(clusters) || (isSampled && robust !== "HC0" && robust !== "HC3"));
  checkUnits(units, lost);
  // The accumulator's matrix begins with an intercept's row and column, which are 0.
  const factor = meat.total();
  factorCholesky(factor, size + 1, { substitute: 0 });
  const root: CovarianceRoot = (a) => {
    const result = zeros(size);
    for (const [i, entry] of solved(hessian, a).entries()) {
      const row = factor.subarray((i + 1) * (size + 1) + 1);
      addScaled(result.subarray(0, i + 1), entry * Math.sqrt(units / (units - lost)), row);
    }
    return result;
  };
  return { root, units };
}

/** The design's rows, unit by unit: a cluster, a matched set, or all that came from one of the caller's rows. */
function unitsOf({ design, sourceRows }: Problem, { clusters, strata }: InferOptions) {
  const rows = sourceRows ?? new Int32Array(design.rows).map((_, row) => row);
  if (clusters && strata) {
    const split = rows.find(
      (row, i) => i > 0 && strata[row] === strata[rows[i - 1]] && clusters[row] !== clusters[rows[i - 1]],
    );
    if (split !== undefined) {
      throw new InputError("bad-row-value", {
        at: { row: split + 1 },
        problem: "this row is not in the same cluster as the rest of its matched set",
        remedy: "Give `clusters` that hold whole sets of `strata`.",
      });
    }
  }
  const keys = clusters ?? strata;
  return groupRows(keys ?? rows, keys && sourceRows);
}

function checkUnits(units: number, lost: number): void {
  if (units > Math.max(lost, 1)) return;
  throw new InputError("too-few-clusters", {
    problem: `robust errors need more than ${Math.max(lost, 1)} independent rows or clusters, and there are ${units}`,
    remedy:
      "Give as `clusters` the thing that was sampled many times over, such as the animal or the patient.",
  });
}

/** target += residual·(1, x) for each output, on the stored columns. */
function addRowGradient(problem: Problem, residuals: Float64Array, row: number, target: Float64Array): void {
  const { columns, data, indices, indptr } = problem.design;
  const from = indptr ? indptr[row] : row * columns;
  const to = indptr ? indptr[row + 1] : from + columns;
  for (let k = 0; k < problem.outputs; k++) {
    const residual = residuals[k * problem.weights.length + row];
    const start = k * problem.width;
    target[start] += residual;
    for (let at = from; at < to; at++)
      target[start + 1 + (indices ? indices[at] : at - from)] += residual * data[at];
  }
}

/** The products of all pairs of vectors in the kernels' memory, row by row. */
export function pairProducts(vectors: readonly Float64Array[]): Float64Array {
  const size = vectors.length;
  const products = zeros(size * size);
  for (let i = 0; i < size; i++)
    for (let j = 0; j <= i; j++)
      products[i * size + j] = products[j * size + i] = dot(vectors[i], vectors[j]);
  return products;
}

/** Wald's bᵀC⁻¹b for estimates b whose covariance C has the given rows in its root. Null if C is singular. */
export function waldStatistic(estimates: readonly number[], roots: readonly Float64Array[]): number | null {
  return withScratch(() => {
    const covariance = pairProducts(roots);
    if (factorCholesky(covariance, roots.length).includes(0)) return null;
    const whitened = allocateCopy(Float64Array, estimates);
    kernels().substituteForwards(covariance.byteOffset, roots.length, whitened.byteOffset);
    return dot(whitened, whitened);
  });
}
