import { seededRandom } from "../../core/random.js";
import { checkOptionNames } from "../checks.js";
import type { Matrix } from "../matrix.js";
import type { Label } from "../model.js";
import { climb, type Hill } from "./climb.js";
import { logLoss } from "./loss.js";
import { sigmoid } from "./sigmoid.js";
import { dot, type TextbookFit, type TrainingSet, toTextbookFit, toTrainingSet } from "./training-set.js";

export interface GradientOptions {
  /** Default 0.2 for descent, 0.001 for ascent. */
  readonly learningRate?: number;
  /** The number of steps, each of which sees every row. Default 1,000 for descent, 500 for ascent. */
  readonly epochs?: number;
  /** The bias, then a weight for each column. Default: uniform on [0, 1) for descent, ones for ascent. */
  readonly start?: readonly number[];
}

/** Gradient descent on the mean log-loss of m rows:  θ ← θ − rate · Xᵀ(σ(Xθ) − y) / m. */
export function gradientDescent<L extends Label>(
  X: Matrix,
  y: ArrayLike<L>,
  options: GradientOptions & { /** Of the random start. Default 0. */ readonly seed?: number } = {},
): TextbookFit<L> {
  checkOptionNames(options, ["learningRate", "epochs", "start", "seed"]);
  const training = toTrainingSet(X, y, options.start);
  const random = seededRandom(options.seed ?? 0);
  const { learningRate = 0.2, epochs = 1000, start = training.rows[0].map(() => random()) } = options;
  const hill = likelihoodHill(training, y.length);
  return toTextbookFit(training, climb(hill, { start, learningRate, steps: epochs }));
}

/** Gradient ascent on the summed log-likelihood:  w ← w + rate · Xᵀ(y − σ(Xw)). */
export function gradientAscent<L extends Label>(
  X: Matrix,
  y: ArrayLike<L>,
  options: GradientOptions = {},
): TextbookFit<L> {
  checkOptionNames(options, ["learningRate", "epochs", "start"]);
  const training = toTrainingSet(X, y, options.start);
  const { learningRate = 0.001, epochs = 500, start = training.rows[0].map(() => 1) } = options;
  const hill = likelihoodHill(training, 1);
  return toTextbookFit(training, climb(hill, { start, learningRate, steps: epochs }));
}

/** The log-likelihood's gradient Xᵀ(y − σ(Xθ)), over `divisor`, and the log-loss. */
function likelihoodHill({ rows, outcomes }: TrainingSet, divisor: number): Hill {
  return (theta) => {
    const p = rows.map((row) => sigmoid(dot(row, theta)));
    const gradient = theta.map(() => 0);
    rows.forEach((row, i) => {
      const error = outcomes[i] - p[i];
      for (let j = 0; j < row.length; j++) gradient[j] += row[j] * error;
    });
    return { slope: gradient.map((sum) => sum / divisor), loss: logLoss(outcomes, p) };
  };
}
