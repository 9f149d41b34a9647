import { withoutColumns } from "../design/design.js";
import { nullLoss, type Problem } from "../problem.js";
import { NO_PENALTY } from "../solver/objective.js";
import { solve } from "../solver/solve.js";
import { chiSquareP } from "./distributions.js";
import type { Inference, LikelihoodRatioTest } from "./result.js";

type Goodness = Pick<
  Inference,
  "observations" | "logLikelihood" | "deviance" | "nullDeviance" | "mcFaddenR2" | "aic" | "bic"
>;

/** What follows from the mean loss. AIC and BIC need the number of free parameters. */
export function goodnessOfFit(
  problem: Problem,
  observations: number,
  loss: number,
  parameters?: number,
): Goodness {
  const baseline = problem.offsets
    ? solve({ ...problem, design: withoutColumns(problem.design, problem.design.factors.keys()) }, NO_PENALTY)
        .objective
    : nullLoss(problem);
  // What is left of the loss of a perfect fit is rounding, or the smallest number that `exp` gives.
  const deviance = loss > Number.EPSILON * baseline ? 2 * observations * loss : 0;
  const nullDeviance = 2 * observations * baseline;
  return {
    observations,
    logLikelihood: 0 - deviance / 2,
    deviance,
    nullDeviance,
    mcFaddenR2: 1 - deviance / nullDeviance,
    aic: parameters === undefined ? null : deviance + 2 * parameters,
    bic: parameters === undefined ? null : deviance + Math.log(observations) * parameters,
  };
}

export function likelihoodRatioTest(fall: number, degreesOfFreedom: number): LikelihoodRatioTest | null {
  const statistic = Math.max(fall, 0);
  return degreesOfFreedom > 0
    ? { statistic, degreesOfFreedom, p: chiSquareP(statistic, degreesOfFreedom) }
    : null;
}
