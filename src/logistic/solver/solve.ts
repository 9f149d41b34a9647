import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import type { FitStatus } from "../model.js";
import { nullLoss, type Problem } from "../problem.js";
import { type Minimum, minimize } from "./minimize.js";
import { quasiNewton } from "./newton.js";
import { type PenalisedLoss, type Penalty, penalisedLoss } from "./objective.js";
import { isSeparated } from "./separation.js";
import { startingPoint } from "./start.js";
import { NEGLIGIBLE_CURVATURE, type StoppingTest, stoppingTest } from "./stopping.js";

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
/** A large penalised fit is for prediction, which gains nothing from more digits. */
const ROUGH_PRECISION = 1e-8;
const LARGE_MATRIX = 100_000;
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
  const { maxIterations = 10_000 } = options;
  const precision = choosePrecision(problem, penalty, options.tolerance);
  const { tolerance, isFull, perfectFit } = precision;
  const solution = withScratch((): Solution => {
    const objective = penalisedLoss(problem, penalty);
    const test = stoppingTest(objective, tolerance);
    const start = startingPoint(objective, guess);
    const minimum = minimize(objective, quasiNewton(objective, tolerance), start, {
      hasConverged: (point, decrease) => point.value <= perfectFit || test.hasConverged(point, decrease),
      maxIterations,
      takesLastStep: isFull,
    });
    const { point, iterations } = minimum;
    const ending = describeEnding(objective, minimum, test, precision);
    return {
      ...ending,
      theta: point.position.slice(),
      objective: point.value,
      iterations,
      passes: objective.passes,
    };
  });
  if (isFull || solution.status !== "separated") return solution;

  // After a rough fit, separation is only a suspicion, which a precise one settles.
  const { theta, iterations, passes } = solution;
  const rest = solve(problem, penalty, { maxIterations: maxIterations - iterations }, theta);
  return { ...rest, iterations: iterations + rest.iterations, passes: passes + rest.passes };
}

function choosePrecision(problem: Problem, { l1, l2 }: Penalty, asked?: number) {
  const { design, weights } = problem;
  const isPenalised = l1 > 0 || l2 > 0;
  const tolerance =
    asked ?? (isPenalised && design.data.length > LARGE_MATRIX ? ROUGH_PRECISION : FULL_PRECISION);
  const isFull = tolerance <= FULL_PRECISION;
  if (isPenalised) return { tolerance: Math.max(tolerance, LEAST_TOLERANCE), isFull, perfectFit: 0 };
  const negligibleLoss = SHARE_OF_A_ROW * kernels().leastPositiveEntry(weights.byteOffset, weights.length);
  return {
    tolerance: Math.max(isFull ? Math.min(tolerance, negligibleLoss) : tolerance, LEAST_TOLERANCE),
    isFull,
    /** With a loss this low, every row is classified rightly. It would go on falling for ever. */
    perfectFit: negligibleLoss * nullLoss(problem),
  };
}

/** Whether the fit has reached a minimum, has none to reach, or stopped on the way. */
function describeEnding(
  { problem, penalty }: PenalisedLoss,
  { point, status }: Minimum,
  test: StoppingTest,
  { tolerance, isFull, perfectFit }: ReturnType<typeof choosePrecision>,
): Pick<Solution, "status" | "cutoff"> {
  const isSettled = status === "converged" || (status === "stalled" && test.passesOnAllRows(point));
  if (!isSettled) return { status: "iteration-limit", cutoff: 0 };
  if (penalty.l1 > 0 || penalty.l2 > 0) return { status: "converged", cutoff: 0 };
  if (point.value <= perfectFit) return { status: "separated", cutoff: point.value };
  // The stopping test leaves out rows of negligible curvature, so its gap misses a direction that moves only those.
  const unseen = NEGLIGIBLE_CURVATURE * Math.min(tolerance, FULL_PRECISION) * point.value;
  const cutoff = () => Math.max(unseen, GAP_SAFETY * Math.max(test.gap, LEAST_TOLERANCE * point.value));
  let isInfinite = isSeparated(problem, cutoff());
  if (isInfinite && isFull) {
    // The gap is measured again. At a true optimum the last step has shrunk it by far, and under separation it has not.
    test.passesOnAllRows(point);
    isInfinite = isSeparated(problem, cutoff());
  }
  return { status: isInfinite ? "separated" : "converged", cutoff: cutoff() };
}
