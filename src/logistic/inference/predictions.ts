// The uncertainty of what a model predicts, by the delta method: a smooth function f of the terms has the standard
// error ‖Rᵀ·∇f‖, where R is the root of their covariance.
import { InputError } from "../../core/input-error.js";
import { sum } from "../../core/sum.js";
import { allocateCopy, withScratch } from "../../kernels/memory.js";
import { checkLevel, checkOption, checkOptionNames, checkRowValues, checkWeights } from "../checks.js";
import { readColumns } from "../design/copies.js";
import type { Design } from "../design/design.js";
import { loadDesign } from "../design/load.js";
import { linearScores, transposedProduct } from "../design/products.js";
import { probabilityBetween } from "../likelihoods/ordinal.js";
import type { Matrix } from "../matrix.js";
import type { Label, Model } from "../model.js";
import { type ProbabilityOptions, predictProba, softmax } from "../predict.js";
import { sigmoid } from "../textbook/sigmoid.js";
import { addScaled, dot, rowArray, zeros } from "../vectors.js";
import { criticalZ } from "./distributions.js";
import type { Inference, Interval, Term } from "./result.js";
import { measuredEstimate } from "./terms.js";

/** What `infer` returned, or these parts of it. */
export interface UncertainModel<L extends Label = Label>
  extends Partial<Pick<Inference, "level" | "likelihood">> {
  readonly model: Omit<Model<L>, "status">;
  readonly covarianceRoot: readonly (readonly number[])[] | null;
}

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

/** For some columns, by number: one value for all rows, or one for each. */
export type ColumnValues = Readonly<Record<number, number | ArrayLike<number>>>;

/** A variable that is nudged, given by the derivatives of the columns that depend on it; or one that is switched. */
export type Effect =
  | { readonly name: string; readonly derivative: ColumnValues }
  | { readonly name: string; readonly from: ColumnValues; readonly to: ColumnValues };

/** The mean change in a class's probability. Its interval is Wald's. */
export type MarginalEffect<L extends Label = Label> = Pick<
  Term<L>,
  "name" | "class" | "estimate" | "standardError" | "z" | "p" | "interval"
>;

/** A model as K − 1 linear predictors η, from which the classes' probabilities follow. */
interface Predictors {
  /** Each one's (b, w), and for each of those its row of the root. All are in the kernels' memory. */
  readonly coefficients: Float64Array[];
  readonly roots: Float64Array[][];
  /** The classes that have a figure: the second of two, else all. */
  readonly reported: number[];
  /** The probability of class k. It writes the derivatives in η to `slopes`. */
  probability(eta: Float64Array, k: number, slopes: Float64Array): number;
}

/** A central difference over this change of the log-odds has nine digits. */
const NUDGE = 1e-4;

/** Probabilities with confidence intervals, which are Wald's on the log-odds. */
export function predictIntervals(
  fitted: UncertainModel,
  X: Matrix,
  options: ProbabilityOptions & {
    /** Default: that of the inference, or 0.95. */ readonly level?: number;
  } = {},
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
    const scores = scoresOf(fitted, predictors, design, offsets);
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
        link[at] = roots.length === 1 ? (fitted.model.cutpoints ? -eta[0] : eta[0]) : Math.log(p / (1 - p));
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

/** How much each effect changes the probability, on average over the rows of X. With over two classes, for each. */
export function marginalEffects<L extends Label>(
  fitted: UncertainModel<L>,
  X: Matrix,
  effects: Iterable<Effect>,
  options: ProbabilityOptions & { readonly weights?: ArrayLike<number> } = {},
): MarginalEffect<L>[] {
  const { model, level = 0.95 } = fitted;
  const { weights, offsets } = options;
  checkOptionNames(options, ["weights", "offsets"]);
  // This checks the model against X.
  predictProba(model, X, { offsets });
  return withScratch(() => {
    const predictors = predictorsOf(fitted);
    const design = loadDesign(X);
    checkWeights(weights, design.rows);
    const total = weights ? sum(weights) : design.rows;
    const shares = new Float64Array(design.rows).map((_, row) => (weights?.[row] ?? 1) / total);
    const scores = scoresOf(fitted, predictors, design, offsets);
    return Array.from(effects, (effect) => {
      const change = describeChange(effect, design, predictors, shares);
      return predictors.reported.map((k) => {
        const [mean, error] = withScratch(() => meanChange(change, k, design, predictors, scores));
        const { estimate, standardError, z, p, interval } = measuredEstimate(mean, error, level);
        const label = model.classes.length > 2 && { class: model.classes[k] };
        return { name: effect.name, ...label, estimate, standardError, z, p, interval };
      });
    }).flat();
  });
}

/** The effect is Σ factors·(P(x + after) − P(x + before)), where only `columns` move. */
interface Change {
  readonly columns: number[];
  readonly before: Float64Array[];
  readonly after: Float64Array[];
  readonly factors: Float64Array;
}

function describeChange(
  effect: Effect,
  design: Design,
  { coefficients }: Predictors,
  shares: Float64Array,
): Change {
  const given = "derivative" in effect ? [effect.derivative] : [effect.from, effect.to];
  const columns = [...new Set(given.flatMap((values) => Object.keys(values ?? {}).map(Number)))];
  const isValid =
    given.every(Boolean) && columns.every((j) => Number.isInteger(j) && j >= 0 && j < design.columns);
  checkOption(
    "effects",
    effect.name,
    isValid,
    `{ name, derivative } or { name, from, to }, on columns 0 to ${design.columns - 1}`,
  );
  const spread = (values: number | ArrayLike<number>) => {
    const column = typeof values === "number" ? new Float64Array(design.rows).fill(values) : values;
    checkRowValues(`the effect ${effect.name}`, column, design.rows, Number.NEGATIVE_INFINITY);
    return Float64Array.from(column);
  };
  if (!("derivative" in effect)) {
    const present = readColumns(design, columns);
    const [before, after] = given.map((values) =>
      columns.map((j, i) => spread(values[j] ?? present[i]).map((x, row) => x - present[i][row])),
    );
    return { columns, before, after, factors: shares };
  }
  const slopes = columns.map((j) => spread(effect.derivative[j]));
  const steps = shares.map((_, row) => {
    let greatest = 0;
    for (const w of coefficients)
      for (let i = 0; i < columns.length; i++)
        greatest = Math.max(greatest, Math.abs(w[columns[i] + 1] * slopes[i][row]));
    return greatest > 0 ? NUDGE / greatest : 1;
  });
  const [before, after] = [-1, 1].map((sign) =>
    slopes.map((column) => column.map((slope, row) => sign * steps[row] * slope)),
  );
  return { columns, before, after, factors: shares.map((share, row) => share / (2 * steps[row])) };
}

/** The mean change in the probability of class k, and its standard error. */
function meanChange(
  change: Change,
  k: number,
  design: Design,
  predictors: Predictors,
  scores: Float64Array[],
): number[] {
  const { columns, before, after, factors } = change;
  const { coefficients, roots } = predictors;
  const [eta, slopes] = [0, 1].map(() => new Float64Array(roots.length));
  // The gradient in each predictor's coefficients is (1, X)ᵀ·derivatives, plus a part from the columns that move.
  const derivatives = roots.map(() => rowArray(design.rows));
  const moved = roots.map(() => new Float64Array(columns.length));
  let mean = 0;
  for (const [sign, moves] of [
    [-1, before],
    [1, after],
  ] as const) {
    for (let row = 0; row < design.rows; row++) {
      for (let m = 0; m < roots.length; m++) {
        eta[m] = scores[m][row];
        for (let i = 0; i < columns.length; i++) eta[m] += coefficients[m][columns[i] + 1] * moves[i][row];
      }
      const factor = sign * factors[row];
      mean += factor * predictors.probability(eta, k, slopes);
      for (let m = 0; m < roots.length; m++) {
        derivatives[m][row] += factor * slopes[m];
        for (let i = 0; i < columns.length; i++) moved[m][i] += factor * slopes[m] * moves[i][row];
      }
    }
  }
  const error = zeros(roots[0][0].length);
  for (const [m, root] of roots.entries()) {
    const gradient = transposedProduct(design, derivatives[m]);
    for (const [i, j] of columns.entries()) gradient[j + 1] += moved[m][i];
    for (const [term, row] of root.entries()) addScaled(error, gradient[term], row);
  }
  return [mean, Math.sqrt(dot(error, error))];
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

function scoresOf(
  { model }: UncertainModel,
  { coefficients }: Predictors,
  design: Design,
  offsets?: ArrayLike<number>,
) {
  const sign = model.cutpoints ? -1 : 1;
  return coefficients.map((w) => {
    const scores = linearScores(design, w);
    for (let row = 0; offsets && row < design.rows; row++) scores[row] += sign * offsets[row];
    return scores;
  });
}

function predictorsOf({ model, covarianceRoot, likelihood }: UncertainModel): Predictors {
  if (!covarianceRoot || likelihood === "conditional") {
    throw new InputError("no-covariance", {
      problem: covarianceRoot
        ? "a fit to matched sets gives odds ratios, but no probabilities"
        : "this fit has no standard errors",
      remedy: covarianceRoot
        ? "Leave out `strata`, or use the odds ratios."
        : "Its notes say why they are withheld.",
    });
  }
  const { classes, coefficients, intercepts, cutpoints } = model;
  const columns = coefficients[0].length;
  const inMemory = (values: readonly number[], sign = 1) =>
    allocateCopy(
      Float64Array,
      values.map((value) => sign * value),
    );
  const reported = classes.length === 2 ? [1] : [...classes.keys()];
  if (cutpoints) {
    // ηₖ = ζₖ − x·w
    const slopeRoots = covarianceRoot.slice(0, columns).map((row) => inMemory(row, -1));
    return {
      coefficients: cutpoints.map((cutpoint) => inMemory([-cutpoint, ...coefficients[0]], -1)),
      roots: cutpoints.map((_, k) => [inMemory(covarianceRoot[columns + k]), ...slopeRoots]),
      reported,
      probability(eta, k, slopes) {
        for (let m = 0; m < eta.length; m++)
          slopes[m] = m === k || m === k - 1 ? (m === k ? 1 : -1) * sigmoid(eta[m]) * sigmoid(-eta[m]) : 0;
        return probabilityBetween(eta[k - 1] ?? Number.NEGATIVE_INFINITY, eta[k] ?? Number.POSITIVE_INFINITY);
      },
    };
  }
  // ηₖ is the log-odds of class k + 1 against the first. A model without an intercept has no row for it.
  const [first, ...others] = coefficients.map((row, k) => [intercepts[k], ...row]);
  const contrasts =
    others.length === 0 ? [first] : others.map((row) => row.map((value, j) => value - first[j]));
  const terms = covarianceRoot.length / contrasts.length;
  checkOption(
    "covarianceRoot",
    `${covarianceRoot.length} rows`,
    terms === columns || terms === columns + 1,
    "that of this model",
  );
  const absent = terms === columns ? [zeros(covarianceRoot[0]?.length ?? 0)] : [];
  return {
    coefficients: contrasts.map((row) => inMemory(row)),
    roots: contrasts.map((_, k) => [
      ...absent,
      ...covarianceRoot.slice(k * terms, (k + 1) * terms).map((row) => inMemory(row)),
    ]),
    reported,
    probability(eta, k, slopes) {
      if (eta.length === 1) {
        const p = sigmoid(eta[0]);
        slopes[0] = p * (1 - p);
        return p;
      }
      const p = softmax([0, ...eta]);
      for (let m = 0; m < eta.length; m++) slopes[m] = p[k] * (Number(k === m + 1) - p[m + 1]);
      return p[k];
    },
  };
}
