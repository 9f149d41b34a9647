// Matched sets. Given that a set has m cases, the chance that they are the rows S is
//
//     Π_{i ∈ S} e^zᵢ / B(0, m),     where B(i, j) sums such products over all choices of j rows from row i on
//
// so the set's own intercept cancels. Think of going through the rows with j cases left to choose. Row i is chosen
// with the log-odds zᵢ + log B(i + 1, j − 1) − log B(i + 1, j), and the loss is that of the choices which were made.
// This takes rows × cases steps (as in Gail, Lubin and Rubinstein, 1981), however many sets S there could be.
import { InputError } from "../../core/input-error.js";
import { counted } from "../../core/wording.js";
import { allocateArray, withScratch } from "../../kernels/memory.js";
import { checkLength, checkTwoClasses } from "../checks.js";
import { MOST_FACTORED } from "../cholesky.js";
import { toColumns } from "../design/copies.js";
import { gramAccumulator } from "../design/gram.js";
import { fromStoredGradient, toStoredCoefficients } from "../design/parameters.js";
import { linearScores, transposedProduct } from "../design/products.js";
import { encodeLabels, groupRows } from "../labels.js";
import type { Matrix } from "../matrix.js";
import type { Label } from "../model.js";
import type { HessianRows, Likelihood, Problem } from "../problem.js";
import { addScaled, rowArray } from "../vectors.js";

/** Each takes 24 bytes. */
const MOST_STEPS = 3e7;

interface MatchedSet {
  readonly first: number;
  readonly size: number;
  readonly cases: number;
  /** Row i of the set with j cases left is step number `firstStep + i·cases + j − 1`. */
  readonly firstStep: number;
}

/** For each step: the chances that it is reached, and that its row is then chosen or passed over. */
interface Steps {
  readonly reached: Float64Array;
  readonly chosen: Float64Array;
  readonly passed: Float64Array;
}

/** The rows of the sets that have both classes, set by set, and their likelihood. Other sets say nothing. */
export function matchSets<L extends Label>(X: Matrix, y: ArrayLike<L>, strata: ArrayLike<Label>) {
  checkLength("strata", strata, y.length);
  const { classes, codes } = encodeLabels(y);
  checkTwoClasses(classes.length, "a fit to matched sets");
  const { order, starts } = groupRows(strata);
  const sets: MatchedSet[] = [];
  const kept: number[] = [];
  let stepCount = 0;
  for (let set = 0; set + 1 < starts.length; set++) {
    const size = starts[set + 1] - starts[set];
    let cases = 0;
    for (let at = starts[set]; at < starts[set + 1]; at++) cases += codes[order[at]];
    if (cases === 0 || cases === size) continue;
    sets.push({ first: kept.length, size, cases, firstStep: stepCount });
    for (let at = starts[set]; at < starts[set + 1]; at++) kept.push(order[at]);
    stepCount += size * cases;
  }
  const values = toColumns(X);
  checkSets(sets.length, stepCount, values.length);
  // Only differences within a set matter. A column that has none becomes exactly 0.
  const columns = values.length;
  const data = allocateArray(Float64Array, kept.length * columns);
  for (const { first, size } of sets) {
    for (let i = first; i < first + size; i++)
      for (let j = 0; j < columns; j++) data[i * columns + j] = values[j][kept[i]] - values[j][kept[first]];
  }
  const rows = Int32Array.from(kept);
  const likelihood = conditionalLikelihood(sets, stepCount, rows.length);
  return {
    X: { rows: rows.length, columns, data },
    y: rows.map((row) => codes[row]),
    rows,
    classes,
    likelihood,
  };
}

function checkSets(sets: number, steps: number, columns: number): void {
  if (sets === 0) {
    throw new InputError("no-matched-sets", {
      problem: "no matched set has both a case and a control, so there is nothing to compare",
      remedy: "Give as `strata` what a case shares with its controls.",
    });
  }
  if (steps <= MOST_STEPS && columns < MOST_FACTORED) return;
  throw new InputError("too-large", {
    problem: `over all matched sets, rows × cases is ${steps} with ${counted(columns, "column")}; the limits are 30 million and ${MOST_FACTORED - 1}`,
    remedy: "Sets with many cases need no `strata`: make the set a categorical column of an ordinary fit.",
  });
}

function conditionalLikelihood(sets: readonly MatchedSet[], stepCount: number, rows: number): Likelihood {
  const [reached, chosen, passed] = [0, 1, 2].map(() => new Float64Array(stepCount));
  const steps = { reached, chosen, passed };
  const residuals = rowArray(rows);
  const mostCases = sets.reduce((most, { cases }) => Math.max(most, cases), 0);
  const spare = new Float64Array(mostCases + 1);
  return {
    name: "conditional",
    hasIndependentRows: false,
    loss: ({ design, labels, offsets }, theta, gradient) =>
      withScratch(() => {
        const scores = linearScores(design, toStoredCoefficients(design, theta));
        if (offsets) addScaled(scores, 1, offsets);
        let loss = 0;
        for (const set of sets) {
          loss += goBackwards(set, scores, labels, steps, spare);
          goForwards(set, labels, steps, spare, residuals, 1 / rows);
        }
        fromStoredGradient(design, transposedProduct(design, residuals), gradient);
        return loss / rows;
      }),
    hessian: (problem, result, which = {}) =>
      withScratch(() => result.set(covariance(problem, sets, steps, mostCases, which))),
    residuals: () => residuals,
    nullCoefficients: ({ width }) => new Float64Array(width),
  };
}

/** Finds the chances of each choice, and returns the set's loss. `logB[j]` is that of the rows after the present one. */
function goBackwards(
  set: MatchedSet,
  scores: Float64Array,
  labels: Int32Array,
  { chosen, passed }: Steps,
  logB: Float64Array,
): number {
  const { first, size, cases, firstStep } = set;
  let loss = 0;
  logB[0] = 0;
  for (let i = size - 1, left = 0; i >= 0; i--) {
    const isCase = labels[first + i] === 1;
    if (isCase) left++;
    for (let j = Math.min(cases, size - i); j >= Math.max(1, cases - i); j--) {
      const step = firstStep + i * cases + j - 1;
      const ifChosen = scores[first + i] + logB[j - 1];
      // With as many cases left as rows, there is no choice.
      const ifPassed = j < size - i ? logB[j] : Number.NEGATIVE_INFINITY;
      const logOdds = ifChosen - ifPassed;
      const e = Math.exp(-Math.abs(logOdds));
      const excess = Math.log1p(e);
      chosen[step] = (logOdds >= 0 ? 1 : e) / (1 + e);
      passed[step] = (logOdds >= 0 ? e : 1) / (1 + e);
      logB[j] = Math.max(ifChosen, ifPassed) + excess;
      if (j === left) loss += Math.max(isCase ? -logOdds : logOdds, 0) + excess;
    }
  }
  return loss;
}

/** Finds the chance of reaching each step. A row's residual is its chance of being chosen, less 1 if it is a case. */
function goForwards(
  set: MatchedSet,
  labels: Int32Array,
  steps: Steps,
  chances: Float64Array,
  residuals: Float64Array,
  weight: number,
): void {
  const { first, size, cases, firstStep } = set;
  for (let j = 0; j <= cases; j++) chances[j] = Number(j === cases);
  for (let i = 0; i < size; i++) {
    let ifChosen = 0;
    let ifPassed = chances[0];
    for (let j = Math.max(1, cases - i); j <= Math.min(cases, size - i); j++) {
      const step = firstStep + i * cases + j - 1;
      const chance = chances[j];
      steps.reached[step] = chance;
      chances[j - 1] += chance * steps.chosen[step];
      chances[j] = chance * steps.passed[step];
      ifChosen += chance * steps.chosen[step];
      ifPassed += chances[j];
    }
    residuals[first + i] = weight * (labels[first + i] === 1 ? -ifPassed : ifChosen);
  }
}

/**
 * The Hessian is the covariance of Σ_{i ∈ S} xᵢ. Each step adds P(reached)·P(chosen)·P(passed)·vvᵀ to it, where v is
 * how much choosing its row changes the expected sum. `expected` holds that of the later rows, for each j.
 */
function covariance(
  { design, labels }: Problem,
  sets: readonly MatchedSet[],
  steps: Steps,
  mostCases: number,
  which: HessianRows,
) {
  const { rows, columns, data } = design;
  const { kind, cutoff = 0 } = which;
  const gram = gramAccumulator(design.factors);
  const expected = new Float64Array((mostCases + 1) * columns);
  for (const { first, size, cases, firstStep } of sets) {
    for (let i = size - 1, left = 0; i >= 0; i--) {
      left += labels[first + i];
      for (let j = Math.min(cases, size - i); j >= Math.max(1, cases - i); j--) {
        const step = firstStep + i * cases + j - 1;
        let passed = steps.passed[step];
        let weight = (steps.reached[step] * steps.chosen[step] * passed) / rows;
        if (kind === "uncertain") {
          const wrong = j !== left ? 0 : labels[first + i] ? passed : steps.chosen[step];
          weight = Number(Math.max(weight, wrong / rows) > cutoff);
          if (weight === 0) passed = Math.round(passed);
        }
        const v = gram.add(weight > cutoff ? weight : 0);
        for (let k = 0, at = j * columns; k < columns; k++, at++) {
          const ifChosen = data[(first + i) * columns + k] + expected[at - columns];
          gram.vectors[v + k] = ifChosen - expected[at];
          if (passed < 1) expected[at] = ifChosen - passed * gram.vectors[v + k];
        }
      }
    }
  }
  return gram.total();
}
