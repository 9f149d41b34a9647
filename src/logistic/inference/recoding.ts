// A Hessian holds squares, so it loses twice the digits that nearly dependent columns cancel: it cannot tell
// year³ from a combination of year and year². Such a column is therefore replaced by its remainder, what the
// other columns leave of it, computed from the rows. The model is the same, and its Hessian is accurate.
// A column whose remainder is only rounding is redundant.
import { allocateArray, allocateCopy, withScratch } from "../../kernels/memory.js";
import { factorCholesky, solveCholesky } from "../cholesky.js";
import { toColumns } from "../columns.js";
import { weightedGram } from "../gram.js";
import type { DenseMatrix } from "../matrix.js";
import type { Label, Model } from "../model.js";
import { toCoefficients } from "../parameters.js";
import { linearScores } from "../passes.js";
import type { Problem } from "../problem.js";
import { addScaled, dot, rowArray, zeros } from "../vectors.js";

/** What stands in for a column. Terms count from the intercept, so column j is term j + 1. */
interface Remainder {
  readonly term: number;
  /** The combination of the intercept and the original columns that it is. */
  readonly coefficients: Float64Array;
  readonly values: Float64Array;
}

export interface Recoding<L extends Label = Label> {
  /** With remainders for the nearly dependent columns, and with the redundant ones held at 0. */
  readonly problem: Problem<L>;
  readonly remainders: readonly Remainder[];
  /** For each column. */
  readonly isRedundant: readonly boolean[];
}

/** A column is nearly dependent if the earlier ones explain all but this share of its variation. */
const WEAK_SHARE = 1e-7;
const SAMPLE_ROWS_A_COLUMN = 20;
/** A remainder this small beside the numbers that cancelled in it is rounding. R's `glm` has the same limit. */
const ROUNDING = 1e-11;
const ROUNDING_IN_FLOAT32 = 1e-7;

/** `reload` makes the same problem on other columns. */
export function recode<L extends Label>(
  problem: Problem<L>,
  reload: (X: DenseMatrix) => Problem<L>,
): Recoding<L> {
  const { factors } = problem.design;
  const { weak, remainders } = sampleClearsAll(problem)
    ? { weak: [], remainders: [] }
    : findRemainders(problem);
  const redundantTerms = weak.filter((term) => !remainders.some((remainder) => remainder.term === term));
  const isRedundant = Array.from(factors, (factor, j) => factor === 0 || redundantTerms.includes(j + 1));
  const recoded = remainders.length > 0 ? reload(substituted(problem, remainders)) : problem;
  for (const [j, isHeld] of isRedundant.entries()) if (isHeld) recoded.design.factors[j] = 0;
  return { problem: recoded, remainders, isRedundant };
}

/** A column's own part only grows with more rows, so the usual table needs no Gram matrix of them all. */
function sampleClearsAll(problem: Problem): boolean {
  const step = Math.floor(problem.design.rows / (SAMPLE_ROWS_A_COLUMN * problem.width));
  return step > 4 && withScratch(() => factorGram(problem, step).weak.length === 0);
}

function factorGram({ design, weights, width }: Problem, step: number) {
  const counted = rowArray(design.rows);
  for (let row = 0; row < design.rows; row += step) counted[row] = Math.sign(weights[row]);
  const gram = weightedGram(design, counted);
  const factored = allocateCopy(Float64Array, gram);
  const shares = factorCholesky(factored, width, { tolerance: WEAK_SHARE });
  const weak = [...shares.keys()].filter((term) => shares[term] === 0 && design.factors[term - 1] > 0);
  return { counted, gram, factored, weak };
}

/** Regresses each weak column on the sound ones, then on the remainders before it (Gram and Schmidt). */
function findRemainders(problem: Problem): { weak: number[]; remainders: Remainder[] } {
  const { design, width } = problem;
  const { counted, gram, factored, weak } = factorGram(problem, 1);
  const remainders: Remainder[] = [];
  let values = rowArray(design.rows);
  for (const term of weak) {
    const theta = allocateCopy(Float64Array, gram.subarray(term * width, (term + 1) * width));
    solveCholesky(factored, theta);
    theta[term] = -1;
    const coefficients = zeros(width);
    toCoefficients(design, theta, coefficients);
    linearScores({ ...problem, outputs: 1 }, coefficients, values);
    for (let row = 0; row < values.length; row++) values[row] = counted[row] ? values[row] : 0;
    for (const earlier of remainders) {
      const share = dot(values, earlier.values) / dot(earlier.values, earlier.values);
      addScaled(values, -share, earlier.values);
      addScaled(coefficients, -share, earlier.coefficients);
    }
    if (Math.sqrt(dot(values, values) / gram[0]) <= roundingOf(problem, coefficients)) continue;
    remainders.push({ term, coefficients, values });
    values = rowArray(design.rows);
  }
  return { weak, remainders };
}

function roundingOf({ design }: Problem, coefficients: Float64Array): number {
  const { centres, factors, data } = design;
  const size = factors.reduce(
    (sum, factor, j) =>
      factor > 0 ? sum + Math.abs(coefficients[j + 1]) * (Math.abs(centres[j]) + 1 / factor) : sum,
    0,
  );
  return size * (data instanceof Float32Array ? ROUNDING_IN_FLOAT32 : ROUNDING);
}

function substituted({ design }: Problem, remainders: readonly Remainder[]): DenseMatrix {
  const { rows, columns, data: stored, indices, indptr } = design;
  const original = toColumns({ rows, columns, data: stored, ...(indptr && { indices, indptr }) });
  for (const { term, values } of remainders) original[term - 1] = values;
  const data = allocateArray(Float64Array, rows * columns);
  for (let row = 0, at = 0; row < rows; row++) for (const column of original) data[at++] = column[row];
  return { rows, columns, data };
}

/** An original coefficient, as weights on the recoded ones of the same class. */
export function originalTerm({ problem, remainders }: Recoding, term: number): Float64Array {
  const weights = new Float64Array(problem.width);
  weights[term] = 1;
  for (const remainder of remainders) weights[remainder.term] = remainder.coefficients[term];
  return weights;
}

/** A model of the recoded columns, as one of the original columns. */
export function originalModel<M extends Model>(recoding: Recoding, model: M): M {
  if (recoding.remainders.length === 0) return model;
  const rows = model.coefficients.map((slopes, k) => {
    const recoded = [model.intercepts[k], ...slopes];
    return recoded.map((_, term) =>
      originalTerm(recoding, term).reduce((sum, weight, j) => sum + weight * recoded[j], 0),
    );
  });
  return { ...model, intercepts: rows.map((row) => row[0]), coefficients: rows.map((row) => row.slice(1)) };
}
