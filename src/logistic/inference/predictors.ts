// The uncertainty of what a model predicts comes from the delta method: a smooth function f of the terms has the
// standard error ‖Rᵀ·∇f‖, where R is the root of their covariance. This file puts every model in one form for that.
import { InputError } from "../../core/input-error.js";
import { allocateCopy } from "../../kernels/memory.js";
import { checkOption } from "../checks.js";
import type { Design } from "../design/design.js";
import { linearScores } from "../design/products.js";
import { probabilityBetween } from "../likelihoods/ordinal.js";
import type { Label, Model } from "../model.js";
import { softmax } from "../predict.js";
import { sigmoid } from "../textbook/sigmoid.js";
import { zeros } from "../vectors.js";
import type { Inference } from "./result.js";

/** What `infer` returned, or these parts of it. */
export interface UncertainModel<L extends Label = Label>
  extends Partial<Pick<Inference, "level" | "likelihood">> {
  readonly model: Omit<Model<L>, "status">;
  readonly covarianceRoot: readonly (readonly number[])[] | null;
}

/** A model as K − 1 linear predictors η, from which the classes' probabilities follow. */
export interface Predictors {
  /** Each one's (b, w), and for each of those its row of the root. All are in the kernels' memory. */
  readonly coefficients: Float64Array[];
  readonly roots: Float64Array[][];
  /** The classes that have a figure: the second of two, else all. */
  readonly reported: number[];
  /** How an offset enters each. */
  readonly sign: 1 | -1;
  /** The probability of class k. It writes the derivatives in η to `slopes`. */
  probability(eta: Float64Array, k: number, slopes: Float64Array): number;
}

/** Each predictor's value in every row. */
export function scoresOf(
  { coefficients, sign }: Pick<Predictors, "coefficients" | "sign">,
  design: Design,
  offsets?: ArrayLike<number>,
): Float64Array[] {
  return coefficients.map((w) => {
    const scores = linearScores(design, w);
    for (let row = 0; offsets && row < design.rows; row++) scores[row] += sign * offsets[row];
    return scores;
  });
}

export function predictorsOf({ model, covarianceRoot, likelihood }: UncertainModel): Predictors {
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
  const inMemory = (values: readonly number[]) => allocateCopy(Float64Array, values);
  const negated = (values: readonly number[]) => values.map((value) => -value);
  const reported = classes.length === 2 ? [1] : [...classes.keys()];
  if (cutpoints) {
    // ηₖ = ζₖ − x·w
    const slopeRoots = covarianceRoot.slice(0, columns).map((row) => inMemory(negated(row)));
    return {
      coefficients: cutpoints.map((cutpoint) => inMemory([cutpoint, ...negated(coefficients[0])])),
      roots: cutpoints.map((_, k) => [inMemory(covarianceRoot[columns + k]), ...slopeRoots]),
      reported,
      sign: -1,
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
    coefficients: contrasts.map(inMemory),
    roots: contrasts.map((_, k) => [
      ...absent,
      ...covarianceRoot.slice(k * terms, (k + 1) * terms).map(inMemory),
    ]),
    reported,
    sign: 1,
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
