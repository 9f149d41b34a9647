// How well a model fits, by itself and against the models nested in it.
import { withScratch } from "../../kernels/memory.js";
import { withoutColumns } from "../design/design.js";
import { heldParameters } from "../hessian.js";
import { binomialConstants } from "../likelihoods/binomial.js";
import type { Matrix } from "../matrix.js";
import type { Label, Model } from "../model.js";
import { predictProba } from "../predict.js";
import { nullParameters, type Problem } from "../problem.js";
import { evaluatedAt } from "../solver/minimize.js";
import { NO_PENALTY, penalisedLoss, recode } from "../solver/objective.js";
import { solve } from "../solver/solve.js";
import { chiSquareP } from "./distributions.js";
import type { InferOptions } from "./options.js";
import type { ChiSquareTest, Inference } from "./result.js";

/** The caller's data and options, with the defaults filled in. */
export interface InferenceInput<L extends Label = Label> extends InferOptions {
  readonly X: Matrix;
  readonly y: ArrayLike<L>;
  readonly termNames: readonly string[];
  readonly level: number;
  /** Not yet recoded, so that columns can be left out of it. */
  readonly loaded: Problem<L>;
  readonly observations: number;
  /** The log-likelihood is −cases × the mean loss. */
  readonly cases: number;
  /** Whether the weights are sampling weights. If so, they count as if their mean were 1. */
  readonly isSampled: boolean;
}

type Goodness = Pick<
  Inference,
  | "observations"
  | "logLikelihood"
  | "deviance"
  | "nullDeviance"
  | "mcFaddenR2"
  | "aic"
  | "bic"
  | "pearsonChiSquare"
  | "residualDegreesOfFreedom"
>;

/** What follows from the mean loss. AIC and BIC need the number of free parameters. */
export function goodnessOfFit(
  input: InferenceInput,
  model: Model,
  loss: number,
  parameters?: number,
): Goodness {
  const { loaded, observations, cases, trials, weights, y } = input;
  const baseline = loaded.offsets
    ? fitWithout(loaded, Array(loaded.columns).keys()).loss
    : evaluatedAt(penalisedLoss(loaded), nullParameters(loaded)).value;
  const { logChoices, saturated } = trials
    ? binomialConstants(y as ArrayLike<number>, { trials, weights })
    : { logChoices: 0, saturated: 0 };
  const scale = cases / loaded.totalWeight;
  // What is left of the loss of a perfect fit is rounding, or the smallest number that `exp` gives.
  const total = loss > Number.EPSILON * baseline ? cases * loss : 0;
  const logLikelihood = scale * logChoices - total;
  const deviance = Math.max(2 * (total + scale * saturated), 0);
  const nullDeviance = Math.max(2 * (cases * baseline + scale * saturated), 0);
  return {
    observations,
    logLikelihood,
    deviance,
    nullDeviance,
    mcFaddenR2: nullDeviance > 0 ? 1 - deviance / nullDeviance : 0,
    aic: parameters === undefined ? null : 2 * parameters - 2 * logLikelihood,
    bic: parameters === undefined ? null : Math.log(observations) * parameters - 2 * logLikelihood,
    ...(trials && {
      pearsonChiSquare: scale * pearsonChiSquare(input, trials, model),
      residualDegreesOfFreedom: parameters === undefined ? null : observations - parameters,
    }),
  };
}

/** Σ (s − np)² / (np(1 − p)) */
function pearsonChiSquare(
  { X, y, weights, offsets }: InferenceInput,
  trials: ArrayLike<number>,
  model: Model,
): number {
  return predictProba(model, X, { offsets }).reduce((sum, p, row) => {
    const variance = trials[row] * p * (1 - p);
    return variance > 0
      ? sum + ((weights?.[row] ?? 1) * (Number(y[row]) - trials[row] * p) ** 2) / variance
      : sum;
  }, 0);
}

/** The least mean loss without some columns, and how many parameters that model has. */
export function fitWithout(loaded: Problem, columns: Iterable<number>) {
  return withScratch(() => {
    const problem = recode({ ...loaded, design: withoutColumns(loaded.design, columns) }, NO_PENALTY);
    const { objective, status } = solve(problem, NO_PENALTY);
    return { loss: objective, isSettled: status !== "iteration-limit", parameters: countParameters(problem) };
  });
}

export function countParameters(problem: Problem): number {
  return heldParameters(problem).filter((isHeld) => !isHeld).length;
}

export function chiSquareTest(statistic: number | null, degreesOfFreedom: number): ChiSquareTest | null {
  if (statistic === null || degreesOfFreedom <= 0) return null;
  return {
    statistic: Math.max(statistic, 0),
    degreesOfFreedom,
    p: chiSquareP(Math.max(statistic, 0), degreesOfFreedom),
  };
}
