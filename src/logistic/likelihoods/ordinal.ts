// Proportional odds: P(y ≤ k) = σ(ζₖ − x·w), for rising cut-points ζ. A row of class k has the probability
//
//     σ(ζₖ − x·w) − σ(ζₖ₋₁ − x·w)  =  σ(ζₖ − x·w) · σ(x·w − ζₖ₋₁) · (1 − e^−(ζₖ − ζₖ₋₁))
//
// The first two factors are those of two rows of an ordinary logistic regression: "not above cut k" and "above cut
// k − 1". Its intercept is −ζ₀, and it has a further column for each gap between two cut-points. The third factor
// depends on that gap alone, and keeps it above 0.
import { sum } from "../../core/sum.js";
import { withScratch } from "../../kernels/memory.js";
import { checkOption } from "../checks.js";
import { takeRows } from "../design/copies.js";
import { toCoefficients, toParameterGradient } from "../design/parameters.js";
import { encodeLabels, unknownLabel } from "../labels.js";
import { checkShape, type Matrix } from "../matrix.js";
import type { Label } from "../model.js";
import type { Likelihood, Problem } from "../problem.js";
import { sigmoid } from "../textbook/sigmoid.js";
import { addScaled, rowsOf, zeros } from "../vectors.js";
import { CATEGORICAL } from "./categorical.js";

const MOST_CLASSES = 200;

/** The rows of that regression, and the likelihood that adds the third factor. `order` has the classes, low to high. */
export function expandOrdinal<L extends Label>(
  X: Matrix,
  y: ArrayLike<L>,
  order: readonly Label[],
  weights?: ArrayLike<number>,
) {
  const { classes, ranks, totals } = rankClasses(y, order, weights);
  const cuts = classes.length - 1;
  const [allRows, allLabels, allCuts] = [0, 1, 2].map(() => new Int32Array(2 * y.length));
  let length = 0;
  for (let row = 0; row < y.length; row++) {
    for (let cut = Math.max(ranks[row] - 1, 0); cut <= ranks[row] && cut < cuts; cut++, length++) {
      allRows[length] = row;
      allLabels[length] = Number(ranks[row] > cut);
      allCuts[length] = cut;
    }
  }
  const rows = allRows.subarray(0, length);
  const gapColumns = Array.from({ length: Math.max(cuts - 1, 0) }, (_, gap) =>
    allCuts.subarray(0, length).map((cut) => (cut > gap ? -1 : 0)),
  );
  return {
    X: takeRows(X, rows, gapColumns),
    y: allLabels.subarray(0, length),
    rows,
    classes,
    likelihood: ordinalLikelihood(checkShape(X).columns, totals, rows, ranks),
  };
}

/** The classes that have weight, each row's place among them (−1 without weight), and each one's total weight. */
function rankClasses<L extends Label>(y: ArrayLike<L>, order: readonly Label[], weights?: ArrayLike<number>) {
  const isList = Array.isArray(order) && new Set(order).size === order.length && order.length <= MOST_CLASSES;
  checkOption(
    "ordinal",
    order,
    isList,
    `a list of up to ${MOST_CLASSES} different classes, from low to high`,
  );
  const found = encodeLabels(y);
  const totals = new Map<Label, number>();
  const sums = new Float64Array(found.classes.length);
  for (let row = 0; row < y.length; row++) sums[found.codes[row]] += weights?.[row] ?? 1;
  for (const [k, label] of found.classes.entries()) {
    if (sums[k] > 0) totals.set(label, sums[k]);
    if (sums[k] === 0 || order.includes(label)) continue;
    throw unknownLabel(y, found.codes.indexOf(k), order, "List every class in `ordinal`, from low to high.");
  }
  const classes = order.filter((label) => totals.has(label)) as L[];
  const places = found.classes.map((label) => classes.indexOf(label));
  return {
    classes,
    ranks: found.codes.map((code) => places[code]),
    totals: classes.map((label) => totals.get(label) ?? 0),
  };
}

function ordinalLikelihood(
  columns: number,
  totals: number[],
  rows: Int32Array,
  ranks: Int32Array,
): Likelihood {
  const middle = totals.slice(1, -1);
  // The rows of a middle class are there twice.
  const shares = middle.map((total) => total / (sum(totals) + sum(middle)));
  /** At the point where the loss was last taken. */
  let gaps = new Float64Array(0);
  /** The gradient of a gap in θ. */
  const directionOf = ({ design, width }: Problem, k: number) =>
    toParameterGradient(design, zeros(width).fill(1, columns + 1 + k, columns + 2 + k));

  return {
    name: "ordinal",
    hasIndependentRows: true,
    loss: (problem, theta, gradient) =>
      withScratch(() => {
        gaps = toCoefficients(problem.design, theta).slice(columns + 1);
        if (!gaps.every((gap) => gap > 0)) return Number.POSITIVE_INFINITY;
        let loss = CATEGORICAL.loss(problem, theta, gradient);
        for (const [k, gap] of gaps.entries()) {
          loss -= shares[k] * (gap < 1 ? Math.log(-Math.expm1(-gap)) : Math.log1p(-Math.exp(-gap)));
          addScaled(gradient, -shares[k] / Math.expm1(gap), directionOf(problem, k));
        }
        return loss;
      }),
    hessian(problem, result, chosen) {
      CATEGORICAL.hessian(problem, result, chosen);
      if (chosen?.kind === "uncertain") return;
      for (const [k, gap] of gaps.entries()) {
        const curvature = shares[k] / (Math.expm1(gap) * -Math.expm1(-gap));
        withScratch(() => {
          const direction = directionOf(problem, k);
          for (const [j, row] of rowsOf(result, problem.width).entries())
            addScaled(row, curvature * direction[j], direction);
        });
      }
    },
    residuals(problem) {
      const residuals = CATEGORICAL.residuals(problem);
      // A gap is the difference between the scores of a case's two rows.
      for (let i = 1; i < rows.length; i++) {
        if (rows[i] !== rows[i - 1]) continue;
        const pull = problem.weights[i] / Math.expm1(gaps[ranks[rows[i]] - 1]);
        residuals[i - 1] -= pull;
        residuals[i] += pull;
      }
      return residuals;
    },
    nullCoefficients({ width }) {
      const cutpoints = totals
        .slice(1)
        .map((_, k) => Math.log(sum(totals.slice(0, k + 1)) / sum(totals.slice(k + 1))));
      const coefficients = new Float64Array(width).fill(-cutpoints[0], 0, 1);
      for (let k = 1; k < cutpoints.length; k++) coefficients[columns + k] = cutpoints[k] - cutpoints[k - 1];
      return coefficients;
    },
  };
}

/** The cut-points, from the coefficients of that regression. */
export function cutpointsOf(intercept: number, gaps: readonly number[]): number[] {
  const cutpoints = [0 - intercept];
  for (const gap of gaps) cutpoints.push(cutpoints[cutpoints.length - 1] + gap);
  return cutpoints;
}

/** The probability of the class between two cuts, whose log-odds are ζ − x·w. It keeps its digits in both tails. */
export function probabilityBetween(lower: number, upper: number): number {
  return sigmoid(upper) * sigmoid(-lower) * -Math.expm1(lower - upper);
}
