import { withScratch } from "../kernels/memory.js";
import { checkNonNegative, checkOption, checkOptionNames } from "./checks.js";
import { loadProblem, type Precision, type RowOptions } from "./load-problem.js";
import type { Matrix } from "./matrix.js";
import type { Label, Model } from "./model.js";
import { centreOverClasses, toCoefficients, toParameters } from "./parameters.js";
import { packCoefficients } from "./predict.js";
import type { Problem } from "./problem.js";
import { isWorthRounding } from "./solver/rounding.js";
import { countingBoth, MOST_ITERATIONS, type Solution, type SolverOptions, solve } from "./solver/solve.js";
import { rowsOf } from "./vectors.js";

export interface FitOptions extends RowOptions, SolverOptions {
  /** Adds l2/2·‖w‖² to the mean log-loss. The intercept is not penalised. Default 0. */
  readonly l2?: number;
  /** Adds l1·‖w‖₁, which makes some coefficients exactly 0. Default 0. */
  readonly l1?: number;
  /** A model of the same classes and columns to start from. It changes the time taken, not the optimum. */
  readonly start?: Pick<Model, "coefficients" | "intercepts">;
}

/** The names of `RowOptions` and `SolverOptions`. */
export const SHARED_OPTIONS = ["weights", "classWeights", "offsets", "tolerance", "maxIterations"];

/** A model, with how it was reached. */
export interface Fit<L extends Label = Label> extends Model<L> {
  /** The mean log-loss plus the penalties. */
  readonly objective: number;
  readonly iterations: number;
  /** How often the loss and its gradient were computed on all rows. */
  readonly passes: number;
}

/**
 * Logistic regression of the labels y on the columns of X, by softmax if there are more than two classes.
 * Minimises mean log-loss + l2/2·‖w‖² + l1·‖w‖₁ on the columns as given, which need no scaling.
 */
export function fit<L extends Label>(X: Matrix, y: ArrayLike<L>, options: FitOptions = {}): Fit<L> {
  const { l1 = 0, l2 = 0, tolerance, maxIterations = MOST_ITERATIONS, start } = options;
  checkOptionNames(options, ["l1", "l2", "start", ...SHARED_OPTIONS]);
  checkNonNegative({ l1, l2, tolerance, maxIterations });
  const penalty = { l1, l2 };
  const fitWith = (precision: Precision, from: FitOptions["start"], limits: SolverOptions) =>
    withScratch(() => {
      const problem = loadProblem(X, y, options, precision);
      const solution = solve(problem, penalty, limits, from && startingParameters(problem, from));
      return { model: describeFit(problem, solution), needsExactValues: solution.needsExactValues };
    });
  const precision = isWorthRounding(X, penalty, tolerance) ? "rounded" : "exact";
  const { model, needsExactValues } = fitWith(precision, start, options);
  if (!needsExactValues) return model;
  const limits = { tolerance, maxIterations: maxIterations - model.iterations };
  return countingBoth(model, fitWith("exact", model, limits).model);
}

function startingParameters(
  { design, outputs }: Problem,
  start: NonNullable<FitOptions["start"]>,
): Float64Array {
  const theta = packCoefficients(start);
  const shape = (rows: number, columns: number) => `a model with ${rows} × ${columns} coefficients`;
  const [given, needed] = [
    shape(start.coefficients.length, start.coefficients[0].length),
    shape(outputs, design.columns),
  ];
  checkOption("start", given, given === needed, needed);
  toParameters(design, theta);
  return theta;
}

export function describeFit<L extends Label>(
  { design, classes, width }: Problem<L>,
  solution: Solution,
): Fit<L> {
  const { theta, status, objective, iterations, passes } = solution;
  const packed = new Float64Array(theta.length);
  toCoefficients(design, theta, packed);
  // Any shift of all a softmax's intercepts gives the same model: by convention they sum to 0.
  centreOverClasses(packed, width, 1);
  // Adding 0 turns −0, which JSON cannot hold, into 0.
  const rows = rowsOf(
    packed.map((value) => value + 0),
    width,
  );
  const coefficients = rows.map((row) => Array.from(row.subarray(1)));
  return {
    classes: [...classes],
    coefficients,
    intercepts: rows.map((row) => row[0]),
    status,
    objective,
    iterations,
    passes,
  };
}
