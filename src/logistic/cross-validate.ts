import { withScratch } from "../kernels/memory.js";
import { describeFit, type Fit } from "./fit.js";
import { assignFolds, type FoldOptions } from "./folds.js";
import type { Matrix } from "./matrix.js";
import type { Label } from "./model.js";
import { checkPathOptions, loadPath, type PathOptions, solvePath } from "./path.js";
import { describeProblem, type Problem } from "./problem.js";
import { evaluatedAt } from "./solver/minimize.js";
import { type Penalty, penalisedLoss } from "./solver/objective.js";
import { solve } from "./solver/solve.js";
import { rowArray } from "./vectors.js";

export interface CrossValidationOptions extends PathOptions, FoldOptions {}

export interface Candidate extends Penalty {
  /** The mean over the folds of the weighted log-loss on the rows held out. */
  readonly logLoss: number;
  /** Of that mean. */
  readonly standardError: number;
}

/** The candidate with the least log-loss, fitted again to all rows. */
export interface CrossValidation<L extends Label = Label> extends Candidate {
  readonly model: Fit<L>;
  /** Strongest penalty first. */
  readonly candidates: Candidate[];
  /** The fold, from 0, in which each row was held out (the first, if it counts several cases); −1 without weight. */
  readonly foldOfRow: number[];
}

/** Chooses the strength of the penalty by stratified, seeded cross-validation. */
export function crossValidate<L extends Label>(
  X: Matrix,
  y: ArrayLike<L>,
  options: CrossValidationOptions = {},
): CrossValidation<L> {
  checkPathOptions(options, ["folds", "seed", "groups", "weightKind"]);
  return withScratch(() => {
    const { problem, penalties } = loadPath(X, y, options);
    const folds = assignFolds(y, options);
    const trials = folds.map((held, fold) =>
      withScratch(() => {
        const heldShare = (row: number) => held[row] / (options.weights?.[row] ?? 1);
        const path = solvePath(
          withShares(problem, (row) => 1 - heldShare(row)),
          penalties,
          options,
        );
        const heldOut = withShares(problem, heldShare);
        return path.map(({ theta }) => ({
          loss: withScratch(() => evaluatedAt(penalisedLoss(heldOut), theta).value),
          theta: fold === 0 ? theta : undefined,
        }));
      }),
    );
    const candidates = penalties.map((penalty, step) => ({
      ...penalty,
      ...summarize(trials.map((path) => path[step].loss)),
    }));
    const best = candidates.reduce((least, candidate) =>
      candidate.logLoss < least.logLoss ? candidate : least,
    );
    const solution = solve(problem, best, options, trials[0][candidates.indexOf(best)].theta);
    const foldOfRow = Array.from(y, (_, row) => folds.findIndex((held) => held[row] > 0));
    return { ...best, model: describeFit(problem, solution), candidates, foldOfRow };
  });
}

/** The same matrix, with a share of each row's weight. */
function withShares(problem: Problem, shareOf: (row: number) => number): Problem {
  const weights = rowArray(problem.design.rows);
  for (let row = 0; row < problem.design.rows; row++)
    if (problem.weights[row] > 0) weights[row] = problem.weights[row] * shareOf(row);
  return describeProblem({ ...problem, weights });
}

function summarize(losses: readonly number[]): { logLoss: number; standardError: number } {
  const logLoss = losses.reduce((sum, loss) => sum + loss) / losses.length;
  const variance = losses.reduce((sum, loss) => sum + (loss - logLoss) ** 2, 0) / (losses.length - 1);
  return { logLoss, standardError: Math.sqrt(variance / losses.length) };
}
