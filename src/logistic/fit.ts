import { withScratch } from "../kernels/memory.js";
import { checkNonNegative, checkOption, checkOptionNames } from "./checks.js";
import { toCoefficients, toParameters } from "./design/parameters.js";
import { cutpointsOf } from "./likelihoods/ordinal.js";
import { loadProblem, MODEL_OPTIONS, type ModelOptions } from "./load-problem.js";
import type { Matrix } from "./matrix.js";
import type { Label, Model } from "./model.js";
import { packCoefficients } from "./predict.js";
import type { Problem } from "./problem.js";
import { recode } from "./solver/objective.js";
import { type Solution, type SolverOptions, solve } from "./solver/solve.js";
import { rowsOf } from "./vectors.js";

export interface FitOptions extends ModelOptions, SolverOptions {
  /** Adds l2/2·‖w‖² to the mean log-loss. The intercept is not penalised. Default 0. */
  readonly l2?: number;
  /** Adds l1·‖w‖₁, which makes some coefficients exactly 0. Default 0. */
  readonly l1?: number;
  /** A model of the same classes and columns to start from. It changes the time taken, not the optimum. */
  readonly start?: Pick<Model, "coefficients" | "intercepts">;
}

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
  const { l1 = 0, l2 = 0, tolerance, maxIterations, start } = options;
  checkOptionNames(options, ["l1", "l2", "start", "tolerance", "maxIterations", ...MODEL_OPTIONS]);
  checkNonNegative({ l1, l2, tolerance, maxIterations });
  const penalty = { l1, l2 };
  return withScratch(() => {
    // Check the data, and standardise the columns. Then mend any that nearly repeat others.
    const problem = recode(loadProblem(X, y, options), penalty);
    // Take quasi-Newton steps until Newton's decrement is within the tolerance.
    const solution = solve(problem, penalty, options, start && parametersOf(problem, start));
    // Go back to the caller's units.
    return describeFit(problem, solution);
  });
}

/** The parameters θ at which a problem has the coefficients of a model. */
export function parametersOf(
  { design, outputs }: Problem,
  model: NonNullable<FitOptions["start"]>,
): Float64Array {
  const packed = packCoefficients(model);
  const shape = (rows: number, columns: number) => `a model with ${rows} × ${columns} coefficients`;
  const given = shape(model.coefficients.length, model.coefficients[0].length);
  const needed = shape(outputs, design.columns);
  checkOption("start", given, given === needed, needed);
  return toParameters(design, packed);
}

export function describeFit<L extends Label>(
  { design, classes, columns, width, likelihood }: Problem<L>,
  solution: Solution,
): Fit<L> {
  const { theta, status, objective, iterations, passes } = solution;
  // Adding 0 turns −0, which JSON cannot hold, into 0.
  const rows = withScratch(() =>
    rowsOf(toCoefficients(design, theta), width).map((row) => Array.from(row, (value) => value + 0)),
  );
  // Any shift of all a softmax's intercepts gives the same model: by convention they sum to 0.
  const shift = rows.length > 1 ? rows.reduce((sum, row) => sum + row[0], 0) / rows.length : 0;
  return {
    classes: [...classes],
    coefficients: rows.map((row) => row.slice(1, columns + 1)),
    ...(likelihood.name === "ordinal"
      ? { intercepts: [0], cutpoints: cutpointsOf(rows[0][0], rows[0].slice(columns + 1)) }
      : { intercepts: rows.map((row) => row[0] - shift) }),
    status,
    objective,
    iterations,
    passes,
  };
}
