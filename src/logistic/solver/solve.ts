import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import type { FitStatus } from "../model.js";
import { nullLoss, type Problem } from "../problem.js";
import { minimize } from "./minimize.js";
import { quasiNewton } from "./newton.js";
import { type Penalty, penalisedLoss } from "./objective.js";
import { isSeparated } from "./separation.js";
import { startingPoint } from "./start.js";
import { stoppingTest } from "./stopping.js";

export interface SolverOptions {
  /**
   * Stop when the objective is within this share of its minimum. Default 1e-13, or 1e-8 for a penalised fit to
   * more than 100,000 entries. Without a penalty, the fit goes on until separation is ruled out.
   */
  readonly tolerance?: number;
  /** Default 10,000. */
  readonly maxIterations?: number;
}

export interface Solution {
  /** The parameters θ of ../design/parameters.ts. */
  readonly theta: Float64Array;
  readonly status: FitStatus;
  readonly objective: number;
  readonly iterations: number;
  readonly passes: number;
  /** Under separation, rows count as certain from this loss down. */
  readonly cutoff: number;
}

const FULL_PRECISION = 1e-13;
/** A gradient that is only rounding error still gives a gap of about this share of the objective. */
const LEAST_TOLERANCE = 1e-18;
/** However uneven the weights, a fit goes on until the gap is this small beside the lightest row's. */
const SHARE_OF_A_ROW = 1e-8;
/** Under separation the gap is about the loss that is left in the separated rows. This is the margin for "about". */
const GAP_SAFETY = 1e3;

/** Minimises the objective of a recoded problem, from the parameters `guess` if there are any. */
export function solve(
  problem: Problem,
  penalty: Penalty,
  options: SolverOptions = {},
  guess?: Float64Array,
): Solution {
  const { design, weights } = problem;
  const isPenalised = penalty.l1 > 0 || penalty.l2 > 0;
  const isLarge = design.data.length > 100_000;
  const { tolerance: asked = isPenalised && isLarge ? 1e-8 : FULL_PRECISION, maxIterations = 10_000 } =
    options;
  const isPrecise = asked <= FULL_PRECISION;
  const negligibleLoss = isPenalised
    ? 0
    : SHARE_OF_A_ROW * kernels().leastPositiveEntry(weights.byteOffset, weights.length);
  const tolerance = Math.max(
    isPrecise && !isPenalised ? Math.min(asked, negligibleLoss) : asked,
    LEAST_TOLERANCE,
  );
  // With a loss this low, every row is classified rightly. It would go on falling for ever.
  const perfectFit = negligibleLoss * nullLoss(problem);

  const solution = withScratch((): Solution => {
    const objective = penalisedLoss(problem, penalty);
    const test = stoppingTest(objective, tolerance);
    const start = startingPoint(objective, guess);
    const { point, iterations, status } = minimize(objective, quasiNewton(objective, tolerance), start, {
      hasConverged: (point, decrease) => point.value <= perfectFit || test.hasConverged(point, decrease),
      maxIterations,
      takesLastStep: isPrecise,
    });
    const isSettled = status === "converged" || (status === "stalled" && test.passesOnAllRows(point));
    const isPerfect = point.value <= perfectFit;
    const cutoff = () =>
      isPerfect ? point.value : GAP_SAFETY * Math.max(test.gap, LEAST_TOLERANCE * point.value);
    let isInfinite = isSettled && !isPenalised && (isPerfect || isSeparated(problem, cutoff()));
    if (isInfinite && !isPerfect && isPrecise) {
      // At a true optimum, the last step has shrunk the gap by far. Under separation it has not.
      test.passesOnAllRows(point);
      isInfinite = isSeparated(problem, cutoff());
    }
    return {
      theta: point.position.slice(),
      status: isInfinite ? "separated" : isSettled ? "converged" : "iteration-limit",
      objective: point.value,
      iterations,
      passes: objective.passes,
      cutoff: cutoff(),
    };
  });
  if (isPrecise || solution.status !== "separated") return solution;

  // After a rough fit, separation is only a suspicion, which a precise one settles.
  const rest = solve(
    problem,
    penalty,
    { maxIterations: maxIterations - solution.iterations },
    solution.theta,
  );
  return {
    ...rest,
    iterations: solution.iterations + rest.iterations,
    passes: solution.passes + rest.passes,
  };
}
