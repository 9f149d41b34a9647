import { sum } from "../core/sum.js";
import { withScratch } from "../kernels/memory.js";
import { checkNonNegative, checkOption, checkOptionNames, checkShare } from "./checks.js";
import { describeFit, type Fit } from "./fit.js";
import { loadProblem, ROW_OPTIONS, type RowOptions } from "./load-problem.js";
import type { Matrix } from "./matrix.js";
import type { Label } from "./model.js";
import { nullParameters, type Problem } from "./problem.js";
import { evaluatedAt } from "./solver/minimize.js";
import { type Penalty, penalisedLoss, recode } from "./solver/objective.js";
import { type Solution, type SolverOptions, solve } from "./solver/solve.js";
import { largestMagnitude } from "./vectors.js";
import { areSamplingWeights } from "./weights.js";

export interface PathOptions extends RowOptions, SolverOptions {
  /** A strength λ means l1 = λ·l1Ratio and l2 = λ·(1 − l1Ratio). Default 0: L2 alone. */
  readonly l1Ratio?: number;
  /** The strengths to try, or how many to choose from the data. Default 20. */
  readonly strengths?: number | readonly number[];
}

export interface PathStep<L extends Label = Label> extends Penalty {
  readonly model: Fit<L>;
}

const DEFAULT_STRENGTHS = 20;
const PATH_OPTIONS = ["l1Ratio", "strengths", "tolerance", "maxIterations", ...ROW_OPTIONS];

/** Fits a model for each strength of penalty, strongest first. The data are loaded once. */
export function fitPath<L extends Label>(
  X: Matrix,
  y: ArrayLike<L>,
  options: PathOptions = {},
): PathStep<L>[] {
  checkPathOptions(options);
  return withScratch(() => {
    const { problem, penalties } = loadPath(X, y, options);
    return solvePath(problem, penalties, options).map((solution, step) => ({
      ...penalties[step],
      model: describeFit(problem, solution),
    }));
  });
}

export function checkPathOptions(options: PathOptions, furtherNames: readonly string[] = []): void {
  const { l1Ratio = 0, strengths = DEFAULT_STRENGTHS, tolerance, maxIterations } = options;
  checkOptionNames(options, [...PATH_OPTIONS, ...furtherNames]);
  checkNonNegative({ tolerance, maxIterations });
  checkShare("l1Ratio", l1Ratio);
  const isValid = Array.isArray(strengths)
    ? strengths.length > 0 && strengths.every((strength) => Number.isFinite(strength) && strength > 0)
    : Number.isInteger(strengths) && Number(strengths) >= 2;
  checkOption("strengths", strengths, isValid, "a count of 2 or more, or an array of positive numbers");
}

/** Each fit starts from the one before. */
export function solvePath(
  problem: Problem,
  penalties: readonly Penalty[],
  options: SolverOptions,
): Solution[] {
  const solutions: Solution[] = [];
  for (const penalty of penalties) {
    solutions.push(solve(problem, penalty, options, solutions.at(-1)?.theta ?? nullParameters(problem)));
  }
  return solutions;
}

/** The penalties, strongest first, and the problem recoded for the weakest. */
export function loadPath<L extends Label>(X: Matrix, y: ArrayLike<L>, options: PathOptions) {
  const { l1Ratio = 0, strengths = DEFAULT_STRENGTHS } = options;
  const loaded = loadProblem(X, y, options);
  const cases = options.weights && !areSamplingWeights(options) ? sum(options.weights) : y.length;
  const chosen =
    typeof strengths === "number"
      ? geometricRange(strengthRange(loaded, cases, l1Ratio), strengths)
      : strengths;
  const penalties = chosen
    .toSorted((a, b) => b - a)
    .map((strength) => ({ l1: strength * l1Ratio, l2: strength * (1 - l1Ratio) }));
  return { problem: recode(loaded, penalties[penalties.length - 1]), penalties };
}

function geometricRange([first, last]: number[], count: number): number[] {
  return Array.from({ length: count }, (_, step) => first * (last / first) ** (step / (count - 1)));
}

/**
 * From a penalty that leaves next to nothing of any column, to one that a typical column hardly feels. On a
 * column of spread s, sampling noise is about s/√n in the gradient, and one row adds about s²/n to the Hessian.
 */
function strengthRange(problem: Problem, cases: number, l1Ratio: number): number[] {
  const { design, outputs, width } = problem;
  const spreads = design.factors.filter((factor) => factor > 0).map((factor) => 1 / factor);
  const typical = spreads.toSorted()[spreads.length >> 1] ?? 1;
  // With few rows a parameter, the weakest penalties are slow to fit and never the best.
  const slight = cases > 10 * outputs * width ? 0.01 : 0.1;
  const ridge = [10 * Math.max(largestMagnitude(spreads), typical) ** 2, (slight * typical ** 2) / cases];
  if (l1Ratio === 0) return ridge;
  const lasso = [leastL1ForAllZeros(problem), (slight * typical) / Math.sqrt(cases)];
  const strongest = Math.max(lasso[0], 10 * lasso[1]) / l1Ratio;
  return [strongest, Math.min(lasso[1] / l1Ratio, ridge[1] / (1 - l1Ratio))];
}

/** A coefficient stays 0 as long as l1 outweighs its gradient at the model that has intercepts only. */
function leastL1ForAllZeros(problem: Problem): number {
  const { design, width } = problem;
  return withScratch(() => {
    const { gradient } = evaluatedAt(penalisedLoss(problem), nullParameters(problem));
    const slopes = gradient.map((g, at) =>
      at % width === 0 || g === 0 ? 0 : g / design.factors[(at % width) - 1],
    );
    // The margin keeps rounding from letting the first coefficient in.
    return (1 + 1e-9) * largestMagnitude(slopes);
  });
}
