import { InputError } from "../core/input-error.js";
import { seededRandom, shuffledIndexes } from "../core/random.js";
import { withScratch } from "../kernels/memory.js";
import { checkOption } from "./checks.js";
import { describeFit, type Fit } from "./fit.js";
import type { Matrix } from "./matrix.js";
import type { Label } from "./model.js";
import { checkPathOptions, loadPath, type PathOptions, solvePath } from "./path.js";
import { describeProblem, type Problem } from "./problem.js";
import { evaluatedAt } from "./solver/minimize.js";
import { type Penalty, penalisedLoss } from "./solver/objective.js";
import { solve } from "./solver/solve.js";
import { rowArray } from "./vectors.js";

export interface CrossValidationOptions extends PathOptions {
  /** Into how many parts to split the rows. Default 5. */
  readonly folds?: number;
  /** Decides which rows go to which part. Default 1. */
  readonly seed?: number;
}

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
  /** The fold, from 0, in which each row was held out; −1 for a row without weight. */
  readonly foldOfRow: number[];
}

/** Chooses the strength of the penalty by stratified, seeded cross-validation. */
export function crossValidate<L extends Label>(
  X: Matrix,
  y: ArrayLike<L>,
  options: CrossValidationOptions = {},
): CrossValidation<L> {
  const { folds = 5, seed = 1 } = options;
  checkPathOptions(options, ["folds", "seed"]);
  checkOption("seed", seed, Number.isInteger(seed), "a whole number");
  return withScratch(() => {
    const { problem, penalties } = loadPath(X, y, options);
    const foldOfRow = stratifiedFolds(problem, folds, seed);
    const trials = Array.from({ length: folds }, (_, fold) =>
      withScratch(() => {
        const path = solvePath(
          onlyRows(problem, (row) => foldOfRow[row] !== fold),
          penalties,
          options,
        );
        const heldOut = onlyRows(problem, (row) => foldOfRow[row] === fold);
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
    return { ...best, model: describeFit(problem, solution), candidates, foldOfRow };
  });
}

/** Shuffles the rows, then deals them out class by class, so that every fold has its share of each. */
function stratifiedFolds(
  { design, classes, labels, weights }: Problem,
  folds: number,
  seed: number,
): number[] {
  const members: number[][] = classes.map(() => []);
  for (const row of shuffledIndexes(design.rows, seededRandom(seed)))
    if (weights[row] > 0) members[labels[row]].push(row);
  const lonely = members.findIndex((rows) => rows.length < 2);
  if (lonely >= 0) {
    throw new InputError("class-too-small", {
      problem: `the class ${JSON.stringify(classes[lonely])} has only one row, which cannot be both learned from and held out`,
      remedy: "Leave that row out, or merge its class with another.",
    });
  }
  const dealt = members.flat();
  checkOption(
    "folds",
    folds,
    Number.isInteger(folds) && folds >= 2 && folds <= dealt.length,
    `a whole number from 2 to ${dealt.length}`,
  );
  const foldOfRow = new Array<number>(design.rows).fill(-1);
  for (const [turn, row] of dealt.entries()) foldOfRow[row] = turn % folds;
  return foldOfRow;
}

/** The same matrix, with no weight on the other rows. */
function onlyRows(problem: Problem, isKept: (row: number) => boolean): Problem {
  const weights = rowArray(problem.design.rows);
  for (let row = 0; row < problem.design.rows; row++) if (isKept(row)) weights[row] = problem.weights[row];
  return describeProblem({ ...problem, weights });
}

function summarize(losses: readonly number[]): { logLoss: number; standardError: number } {
  const logLoss = losses.reduce((sum, loss) => sum + loss) / losses.length;
  const variance = losses.reduce((sum, loss) => sum + (loss - logLoss) ** 2, 0) / (losses.length - 1);
  return { logLoss, standardError: Math.sqrt(variance / losses.length) };
}
