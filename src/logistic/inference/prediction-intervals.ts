import { withScratch } from "../../kernels/memory.js";
import { checkLevel, checkOption, checkOptionNames } from "../checks.js";
import type { Design } from "../design/design.js";
import { loadDesign } from "../design/load.js";
import type { Matrix } from "../matrix.js";
import { type ProbabilityOptions, predictProba } from "../predict.js";
import { sigmoid } from "../textbook/sigmoid.js";
import { addScaled, dot, zeros } from "../vectors.js";
import { criticalZ } from "./distributions.js";
import { predictorsOf, scoresOf, type UncertainModel } from "./predictors.js";
import type { Interval } from "./result.js";

/** Each is laid out as `predictProba` gives it. */
export interface PredictionIntervals {
  /** The log-odds of the class. */
  readonly link: Float64Array;
  /** Of those log-odds. */
  readonly standardErrors: Float64Array;
  readonly probabilities: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
}

/** Probabilities with confidence intervals, which are Wald's on the log-odds. `level` defaults to the fit's. */
export function predictIntervals(
  fitted: UncertainModel,
  X: Matrix,
  options: ProbabilityOptions & { readonly level?: number } = {},
): PredictionIntervals {
  const { level = fitted.level ?? 0.95, offsets } = options;
  checkOptionNames(options, ["level", "offsets"]);
  checkLevel(level);
  const probabilities = predictProba(fitted.model, X, { offsets });
  const link = new Float64Array(probabilities.length);
  const standardErrors = new Float64Array(probabilities.length);
  withScratch(() => {
    const predictors = predictorsOf(fitted);
    const { roots, reported } = predictors;
    if (probabilities.length === 0) return;
    const design = loadDesign(X);
    const scores = scoresOf(predictors, design, offsets);
    const [eta, slopes] = [0, 1].map(() => new Float64Array(roots.length));
    const ofPredictors = roots.map(([{ length }]) => zeros(length));
    const ofClass = zeros(ofPredictors[0].length);
    for (let row = 0, at = 0; row < design.rows; row++) {
      for (let m = 0; m < roots.length; m++) {
        eta[m] = scores[m][row];
        combineRows(design, row, roots[m], ofPredictors[m]);
      }
      for (const k of reported) {
        const p = predictors.probability(eta, k, slopes);
        ofClass.fill(0);
        // With two classes the log-odds are η itself, however near to 0 or 1 the probability is.
        for (let m = 0; m < roots.length; m++)
          addScaled(ofClass, roots.length === 1 ? 1 : slopes[m] / (p * (1 - p)) || 0, ofPredictors[m]);
        link[at] = roots.length === 1 ? predictors.sign * eta[0] : Math.log(p / (1 - p));
        standardErrors[at++] = Math.sqrt(dot(ofClass, ofClass));
      }
    }
  });
  const end = (z: number) =>
    link.map((value, at) =>
      Number.isFinite(value) ? sigmoid(value + z * standardErrors[at]) : probabilities[at],
    );
  return { link, standardErrors, probabilities, lower: end(-criticalZ(level)), upper: end(criticalZ(level)) };
}

/** result ← vectors[0] + Σⱼ xⱼ·vectors[j + 1], for one row x. */
function combineRows(
  { columns, data, indices, indptr }: Design,
  row: number,
  vectors: Float64Array[],
  result: Float64Array,
): void {
  const from = indptr ? indptr[row] : row * columns;
  const to = indptr ? indptr[row + 1] : from + columns;
  result.set(vectors[0]);
  for (let at = from; at < to; at++)
    if (data[at] !== 0) addScaled(result, data[at], vectors[1 + (indices ? indices[at] : at - from)]);
}

/** For two classes and one column: the value at which the probability is p, such as the median lethal dose. */
export function doseAt(
  fitted: UncertainModel,
  p: number,
): { dose: number; standardError: number; interval: Interval } {
  const { model, level = 0.95 } = fitted;
  checkOption("p", p, p > 0 && p < 1, "between 0 and 1");
  const isSimple = model.classes.length === 2 && model.coefficients[0].length === 1 && !model.cutpoints;
  checkOption(
    "model",
    `one of ${model.coefficients[0].length} columns`,
    isSimple,
    "a model of two classes and one column",
  );
  const [[slope]] = model.coefficients;
  const dose = (Math.log(p / (1 - p)) - model.intercepts[0]) / slope;
  const standardError = predictIntervals(fitted, [[dose]]).standardErrors[0] / Math.abs(slope);
  const margin = criticalZ(level) * standardError;
  return { dose, standardError, interval: [dose - margin, dose + margin] };
}
