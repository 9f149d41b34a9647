// What surrounds the textbook method: from the caller's data to plain rows, and from θ to a model.
import { InputError } from "../../core/input-error.js";
import { checkLengths, checkOption, checkTwoClasses } from "../checks.js";
import { toColumns } from "../design/copies.js";
import { encodeLabels } from "../labels.js";
import { checkShape, type Matrix } from "../matrix.js";
import type { FitStatus, Label, Model } from "../model.js";
import type { Climb } from "./climb.js";
import { sigmoid } from "./sigmoid.js";

/** Plain rows of this many numbers take about half a gigabyte, and minutes to learn from. */
const MOST_ENTRIES = 3e7;
/** At the optimum the terms of each gradient entry cancel. This much of their size may be left. */
const UNCANCELLED_SHARE = 1e-8;

export interface TrainingSet<L extends Label = Label> {
  /** X, after a bias column of ones. */
  readonly rows: number[][];
  /** 1 for the second class, 0 for the first. */
  readonly outcomes: Int32Array;
  readonly classes: L[];
}

export interface TextbookFit<L extends Label = Label> extends Model<L> {
  /** The bias, then a weight for each column. */
  readonly theta: number[];
  /** The mean log-loss at the start, and after each epoch. */
  readonly losses: number[];
  /** The learning rate is too large: the loss was still rising at the end. Lower it, or scale the columns. */
  readonly diverged: boolean;
}

export function dot(a: readonly number[], b: readonly number[]): number {
  let sum = 0;
  for (let j = 0; j < a.length; j++) sum += a[j] * b[j];
  return sum;
}

export function toTrainingSet<L extends Label>(
  X: Matrix,
  y: ArrayLike<L>,
  start?: readonly number[],
): TrainingSet<L> {
  const shape = checkShape(X);
  checkLengths(y.length, shape.rows);
  const width = shape.columns + 1;
  if (shape.rows * width > MOST_ENTRIES) {
    throw new InputError("too-large", {
      problem: `${shape.rows} rows of ${shape.columns} columns are past the textbook method's 30 million entries`,
      remedy: "Use the default solver.",
    });
  }
  checkOption(
    "start",
    start,
    !start || start.length === width,
    `${width} numbers: the bias, then one a column`,
  );
  const { classes, codes } = encodeLabels(y);
  checkTwoClasses(classes.length, "the textbook method");
  const columns = toColumns(X);
  const rows = Array.from(codes, (_, i) => [1, ...columns.map((column) => column[i])]);
  return { rows, outcomes: codes, classes };
}

export function toTextbookFit<L extends Label>(
  training: TrainingSet<L>,
  { theta, losses, status }: Climb,
): TextbookFit<L> {
  return {
    classes: training.classes,
    coefficients: [theta.slice(1)],
    intercepts: [theta[0]],
    status: statusOf(training, theta),
    theta,
    losses,
    diverged: status === "diverged",
  };
}

function statusOf({ rows, outcomes }: TrainingSet, theta: number[]): FitStatus {
  const scores = rows.map((row) => dot(row, theta));
  // If every row is on its own side, any multiple of θ is better still: there is no optimum.
  if (scores.every((z, i) => (outcomes[i] ? z > 0 : z < 0))) return "separated";
  const errors = scores.map((z, i) => outcomes[i] - sigmoid(z));
  const isLevel = theta.every((_, j) => {
    const column = rows.map((row) => row[j]);
    return (
      Math.abs(dot(column, errors)) <= UNCANCELLED_SHARE * dot(column.map(Math.abs), errors.map(Math.abs))
    );
  });
  return isLevel ? "converged" : "iteration-limit";
}
