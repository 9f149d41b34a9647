import { withScratch } from "../../kernels/memory.js";
import type { FitStatus } from "../model.js";
import { logisticObjective, type Penalty } from "../objective.js";
import type { Problem } from "../problem.js";
import { isSeparated } from "../separation.js";
import { adaptiveGuide } from "./adaptive-guide.js";
import { minimize } from "./minimize.js";
import { toleranceForOutliers } from "./outliers.js";
import { costOfRounding } from "./rounding.js";
import { nullLoss, startingPoint } from "./start.js";

export interface SolverOptions {
  /**
   * Stop when the objective is estimated to be within this share of its minimum. Default 1e-13, or 1e-8 for a
   * penalised fit to more than 100,000 entries. Without a penalty, the fit goes on until separation is ruled out.
   */
  readonly tolerance?: number;
  /** Default 10,000. */
  readonly maxIterations?: number;
}

export interface Solution {
  /** The parameters θ of ../parameters.ts. */
  readonly theta: Float64Array;
  readonly status: FitStatus;
  readonly objective: number;
  readonly iterations: number;
  readonly passes: number;
  /** Whether the matrix was rounded, and that may have moved the optimum by more than the tolerance allows. */
  readonly needsExactValues?: boolean;
}

export const MOST_ITERATIONS = 10_000;
const FULL_PRECISION = 1e-13;
/** Rounding hides any gap below this. */
const LEAST_TOLERANCE = 1e-16;
/** Of the tolerance. */
const SHARE_FOR_ROUNDING = 0.25;
/** A loss that has fallen to this share of the null model's leaves no row misclassified. */
const PERFECT_FIT = 1e-10;

/** Minimises the objective, from the parameters `guess` if there are any, and says how it went. */
export function solve(
  problem: Problem,
  penalty: Penalty,
  options: SolverOptions,
  guess?: Float64Array,
): Solution {
  const isPenalised = penalty.l1 > 0 || penalty.l2 > 0;
  const isLarge = problem.design.data.length > 100_000;
  const {
    tolerance: asked = isPenalised && isLarge ? 1e-8 : FULL_PRECISION,
    maxIterations = MOST_ITERATIONS,
  } = options;
  const tolerance = Math.max(asked, LEAST_TOLERANCE);
  const floor = isPenalised ? 0 : PERFECT_FIT * nullLoss(problem);

  const solution = withScratch((): Solution => {
    const objective = logisticObjective(problem, penalty);
    const start = startingPoint(objective, penalty, tolerance, guess);
    const goal = Math.max(toleranceForOutliers(problem, tolerance), LEAST_TOLERANCE);
    const guide = adaptiveGuide(objective, goal);
    const minimum = minimize(objective, guide, start, { tolerance: goal, maxIterations, floor });
    const { position, value, iterations, converged } = minimum;
    const cost = problem.design.roundingErrors
      ? costOfRounding(problem, penalty.l2, guide.current(), minimum)
      : 0;
    return {
      theta: position.slice(),
      status: converged ? "converged" : "iteration-limit",
      objective: value,
      iterations,
      passes: objective.passes,
      needsExactValues: !(cost <= SHARE_FOR_ROUNDING * tolerance * value),
    };
  });
  if (isPenalised || solution.status !== "converged") return solution;
  if (solution.objective <= floor) return { ...solution, status: "separated" };
  if (!isSeparated(problem, Math.max(tolerance, FULL_PRECISION) * solution.objective)) return solution;
  if (tolerance <= FULL_PRECISION) return { ...solution, status: "separated" };

  // After a rough fit it is only a suspicion, which a precise one settles.
  const limits = { maxIterations: maxIterations - solution.iterations };
  return countingBoth(solution, solve(problem, penalty, limits, solution.theta));
}

/** The result of a fit that went on from another, with the effort of both. */
export function countingBoth<T extends Pick<Solution, "iterations" | "passes">>(first: T, rest: T): T {
  return { ...rest, iterations: first.iterations + rest.iterations, passes: first.passes + rest.passes };
}
