import { type FactoredHessian, factorHessian, heldParameters, lossHessian } from "../hessian.js";
import type { Problem } from "../problem.js";
import { evaluatedAt, type Objective, type Point } from "../solver/minimize.js";
import { NO_PENALTY, penalisedLoss } from "../solver/objective.js";
import { type Solution, solve } from "../solver/solve.js";
import { findLimit } from "./limit.js";

/** The minimum of an objective in units of mean loss, with what is needed to explore around it. */
export interface Optimum {
  /** What the model is made from. */
  readonly solution: Solution;
  /** The problem that `objective` is of: under separation, the limit. */
  readonly problem: Problem;
  readonly objective: Objective;
  readonly point: Point;
  /** The mean loss there, without Firth's penalty. */
  readonly loss: number;
  readonly held: readonly boolean[];
  /** At the point itself, from all rows. */
  readonly hessian: FactoredHessian;
  /** The directions of θ that separation leaves undetermined. */
  readonly flat: readonly Float64Array[];
  /** If the objective may have several valleys: more points from which to look for the lowest. */
  readonly otherStarts?: readonly Float64Array[];
}

/** The maximum of the likelihood or, under separation, of its limit. */
export function maximumLikelihood(whole: Problem): Optimum {
  const solution = solve(whole, NO_PENALTY);
  // Of a softmax's classes, the first is the reference: its parameters are subtracted from every class's.
  const theta = solution.theta.map((value, at, all) =>
    whole.outputs > 1 ? value - all[at % whole.width] : value,
  );
  const { problem, held, flat } =
    solution.status === "separated"
      ? findLimit(whole, theta, solution.cutoff)
      : { problem: whole, held: heldParameters(whole), flat: [] };
  const objective = penalisedLoss(problem);
  const point = evaluatedAt(objective, theta);
  const hessian = factorHessian(lossHessian(problem), held);
  return { solution, problem, objective, point, loss: point.value, held, hessian, flat };
}
