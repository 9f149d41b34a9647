// A row of s successes in n trials is s cases of the second class and n − s of the first, so it is fitted as two
// weighted rows. Its likelihood differs from theirs only by the constant factor C(n, s).
import { InputError } from "../../core/input-error.js";
import { withScratch } from "../../kernels/memory.js";
import { checkRowValues, checkWeights } from "../checks.js";
import { takeRows } from "../design/copies.js";
import { logGamma } from "../inference/distributions.js";
import { checkShape, type DenseMatrix, isSparse, type Matrix, type SparseMatrix } from "../matrix.js";

export interface TrialOptions {
  /** How many trials each row has. */
  readonly trials: ArrayLike<number>;
  readonly weights?: ArrayLike<number>;
  readonly offsets?: ArrayLike<number>;
}

export interface ExpandedTrials {
  readonly X: DenseMatrix | SparseMatrix;
  /** 1 for a row of successes, 0 for one of failures. */
  readonly y: Int32Array;
  readonly weights: Float64Array;
  readonly offsets?: Float64Array;
  /** The row that each one came from. */
  readonly rows: Int32Array;
}

/** Counts of successes as weighted rows of two classes, for whatever takes labels. */
export function expandTrials(X: Matrix, successes: ArrayLike<number>, options: TrialOptions): ExpandedTrials {
  const cases = casesOfTrials(checkShape(X).rows, successes, options);
  return withScratch(() => {
    const taken = takeRows(X, cases.rows);
    const pattern = isSparse(taken) && { indices: taken.indices.slice(), indptr: taken.indptr.slice() };
    return { ...cases, X: { ...taken, data: taken.data.slice(), ...pattern } };
  });
}

/** All of that but the matrix, for a table of `count` rows. */
export function casesOfTrials(count: number, successes: ArrayLike<number>, options: TrialOptions) {
  const { trials, weights, offsets } = options;
  checkRowValues("y", successes, count, 0);
  checkRowValues("trials", trials, count, 0);
  checkWeights(weights, count);
  if (offsets) checkRowValues("offsets", offsets, count, Number.NEGATIVE_INFINITY);
  const rows = new Int32Array(2 * count);
  const y = new Int32Array(2 * count);
  const cases = new Float64Array(2 * count);
  let length = 0;
  for (let row = 0; row < count; row++) {
    if (successes[row] > trials[row]) throw tooManySuccesses(successes[row], trials[row], row);
    for (let label = 0; label < 2; label++) {
      rows[length] = row;
      y[length] = label;
      cases[length] = (weights?.[row] ?? 1) * (label ? successes[row] : trials[row] - successes[row]);
      if (cases[length] > 0) length++;
    }
  }
  const kept = rows.subarray(0, length);
  return {
    y: y.subarray(0, length),
    weights: cases.subarray(0, length),
    offsets: offsets && Float64Array.from(kept, (row) => offsets[row]),
    rows: kept,
  };
}

function tooManySuccesses(successes: number, trials: number, row: number): InputError {
  return new InputError("bad-row-value", {
    at: { row: row + 1 },
    problem: `there are ${successes} successes in ${trials} trials`,
    remedy: "`trials` must count the successes and the failures together.",
  });
}

/** Σ log C(n, s), and the log-likelihood without it of the saturated model, which gives each row its own share. */
export function binomialConstants(successes: ArrayLike<number>, { trials, weights }: TrialOptions) {
  const known = new Map<number, number>();
  const logFactorial = (n: number) => known.get(n) ?? (known.set(n, logGamma(n + 1)).get(n) as number);
  let logChoices = 0;
  let saturated = 0;
  for (let row = 0; row < trials.length; row++) {
    const [s, n, weight] = [successes[row], trials[row], weights?.[row] ?? 1];
    if (s === 0 || s === n) continue;
    logChoices += weight * (logFactorial(n) - logFactorial(s) - logFactorial(n - s));
    saturated += weight * (s * Math.log(s / n) + (n - s) * Math.log1p(-s / n));
  }
  return { logChoices, saturated };
}
