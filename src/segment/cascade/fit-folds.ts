import { sum } from "../../core/sum.js";
import { fit } from "../../logistic/fit.js";
import type { DenseMatrix } from "../../logistic/matrix.js";
import type { Model } from "../../logistic/model.js";
import { predictProba } from "../../logistic/predict.js";
import { NEVER_HELD_OUT } from "../training/folds.js";

/** The rows of a regression, each with the fold of its image. */
export interface FoldedRows {
  readonly matrix: DenseMatrix;
  readonly labels: readonly number[];
  readonly weights: readonly number[];
  readonly rowFolds: readonly number[];
  readonly classes: number;
  readonly folds: number;
}

export interface FoldFits {
  /** Model f has not seen fold f. */
  readonly models: Model<number>[];
  /** The L2 penalty, as a share of the labels' entropy, so that it weighs alike on rare and common regions. */
  readonly penalty: number;
}

/** Masks no longer change once the objective is this near its optimum. */
const TOLERANCE = 3e-3;

/** Weakens the penalty along `penalties` for as long as that lowers the error on the folds left out. */
export function fitFolds(rows: FoldedRows, penalties: readonly number[]): FoldFits {
  const fitAll = (penalty: number, earlier?: FoldFits): FoldFits => {
    const models: Model<number>[] = [];
    for (let fold = 0; fold < rows.folds; fold++) {
      const weights = rows.weights.map((weight, row) => (rows.rowFolds[row] === fold ? 0 : weight));
      const start = earlier?.models[fold] ?? models.at(-1);
      models.push(
        fit(rows.matrix, rows.labels, { l2: penalty * entropy(rows), weights, start, tolerance: TOLERANCE }),
      );
    }
    return { models, penalty };
  };
  if (rows.folds === 1 || penalties.length === 1) return fitAll(penalties[penalties.length >> 1]);

  let best = fitAll(penalties[0]);
  let leastError = heldOutError(rows, best);
  for (const penalty of penalties.slice(1)) {
    const next = fitAll(penalty, best);
    const error = heldOutError(rows, next);
    if (error >= leastError) break;
    [best, leastError] = [next, error];
  }
  return best;
}

/** Σ weight·(1 − p(label))². Unlike the log-loss it is bounded, so one odd image cannot decide it. */
function heldOutError(
  { matrix, labels, weights, rowFolds, classes }: FoldedRows,
  { models }: FoldFits,
): number {
  const predictions = models.map((model) => predictProba(model, matrix));
  let total = 0;
  for (const [row, fold] of rowFolds.entries()) {
    if (fold === NEVER_HELD_OUT) continue;
    const p = predictions[fold];
    const miss = classes === 2 ? labels[row] - p[row] : 1 - p[row * classes + labels[row]];
    total += weights[row] * miss ** 2;
  }
  return total;
}

function entropy({ labels, weights, classes }: FoldedRows): number {
  const areas = new Array<number>(classes).fill(0);
  for (let row = 0; row < labels.length; row++) areas[labels[row]] += weights[row];
  const total = sum(areas);
  return -sum(areas.map((area) => (area / total) * Math.log(area / total)));
}
