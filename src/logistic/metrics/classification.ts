import { InputError } from "../../core/input-error.js";
import { checkLengths, checkOptionNames, checkProbabilities, checkShare, checkWeights } from "../checks.js";
import { encodeLabels, renumber, unknownLabel } from "../labels.js";
import type { Label } from "../model.js";
import { clippedLog } from "../textbook/loss.js";
import { areaUnderRoc, type CurveOptions } from "./curves.js";

export interface MetricsOptions<L extends Label> extends CurveOptions {
  /** The model's classes. Default: those in y, sorted; so give them if y may lack one. */
  readonly classes?: readonly L[];
  /** With two classes, the second is predicted from this probability up. Default 0.5. */
  readonly threshold?: number;
}

/** How well one class is told from the rest. A ratio of nothing to nothing is `null`. */
export interface Scores {
  /** The share of its predictions that are right. */
  readonly precision: number | null;
  /** The share of its rows that are found. */
  readonly recall: number | null;
  readonly f1: number | null;
  readonly rocAuc: number | null;
}

/** Its `Scores` are the second class's, of two; of more, the means over the classes that occur or are predicted. */
export interface Metrics<L extends Label = Label> extends Scores {
  readonly classes: L[];
  readonly logLoss: number;
  /** The mean of (p − y)²; with more than two classes, summed over them. */
  readonly brier: number;
  readonly accuracy: number;
  /** `confusion[actual][predicted]`, in rows or their weights. */
  readonly confusion: number[][];
  readonly perClass: Scores[];
}

/** Scores probabilities, laid out as `predictProba` gives them, against the labels. */
export function classificationMetrics<L extends Label>(
  y: ArrayLike<L>,
  probabilities: ArrayLike<number>,
  options: MetricsOptions<L> = {},
): Metrics<L> {
  checkOptionNames(options, ["classes", "threshold", "weights"]);
  const { weights, threshold = 0.5 } = options;
  const { classes, actual } = matchLabels(y, options);
  const columns = probabilityColumns(probabilities, y.length, classes.length);
  checkWeights(weights, y.length);
  checkShare("threshold", threshold);

  const isBinary = classes.length === 2;
  const confusion = classes.map(() => classes.map(() => 0));
  let total = 0;
  let right = 0;
  let logLoss = 0;
  let squares = 0;
  for (let i = 0; i < y.length; i++) {
    const weight = weights?.[i] ?? 1;
    let predicted = 0;
    for (let k = 0; k < columns.length; k++) {
      if (columns[k][i] > columns[predicted][i]) predicted = k;
      squares += weight * (columns[k][i] - (k === actual[i] ? 1 : 0)) ** 2;
    }
    if (isBinary) predicted = columns[1][i] >= threshold ? 1 : 0;
    confusion[actual[i]][predicted] += weight;
    logLoss -= weight * clippedLog(columns[actual[i]][i]);
    right += predicted === actual[i] ? weight : 0;
    total += weight;
  }

  const area = (k: number) => areaUnderRoc(actual, k, columns[k], weights);
  const sharedArea = isBinary ? area(1) : undefined;
  const perClass = classes.map((_, k) => ({ ...countScores(confusion, k), rocAuc: sharedArea ?? area(k) }));
  return {
    classes,
    logLoss: logLoss / total,
    brier: squares / total / (isBinary ? 2 : 1),
    accuracy: right / total,
    confusion,
    ...(isBinary ? perClass[1] : meanScores(perClass)),
    perClass,
  };
}

function matchLabels<L extends Label>(
  y: ArrayLike<L>,
  { classes: known, weights }: MetricsOptions<L>,
): { classes: L[]; actual: Int32Array } {
  checkLengths(y.length, y.length);
  const found = encodeLabels(y);
  const classes = [...(known ?? found.classes)];
  if (classes.length < 2) {
    throw new InputError("one-class", {
      problem: "there is only one class, so it is not known what the probabilities are of",
      remedy: "Pass the model's classes as the option `classes`.",
    });
  }
  const positions = found.classes.map((label) => classes.indexOf(label));
  const actual = found.codes;
  // A row of weight 0 is absent, so its label may be one that the model never saw.
  const row = positions.includes(-1)
    ? actual.findIndex((k, i) => positions[k] < 0 && weights?.[i] !== 0)
    : -1;
  if (row >= 0) throw unknownLabel(y, row, classes, "Use the labels that the model was fitted to.");
  renumber(
    actual,
    Int32Array.from(positions, (position) => Math.max(position, 0)),
  );
  return { classes, actual };
}

/** Each class's probability in every row. */
export function probabilityColumns(p: ArrayLike<number>, rows: number, classes: number): Float64Array[] {
  const width = classes === 2 ? 1 : classes;
  if (p.length !== rows * width) {
    throw new InputError("length-mismatch", {
      problem: `there are ${p.length} probabilities, but ${rows} labels of ${classes} classes need ${rows * width}`,
      remedy: "Pass what predictProba returns, and the model's classes as the option `classes`.",
    });
  }
  const columns = Array.from({ length: width }, (_, k) => {
    const column = new Float64Array(rows);
    for (let i = 0; i < rows; i++) column[i] = p[i * width + k];
    checkProbabilities(column);
    return column;
  });
  if (classes > 2) return columns;
  const first = new Float64Array(rows);
  for (let i = 0; i < rows; i++) first[i] = 1 - p[i];
  return [first, ...columns];
}

function countScores(confusion: number[][], k: number): Omit<Scores, "rocAuc"> {
  const hits = confusion[k][k];
  const actual = confusion[k].reduce((sum, count) => sum + count);
  const predicted = confusion.reduce((sum, row) => sum + row[k], 0);
  return {
    precision: ratio(hits, predicted),
    recall: ratio(hits, actual),
    f1: ratio(2 * hits, actual + predicted),
  };
}

/** A class that occurs but is never predicted counts as precision 0: leaving it out would flatter the model. */
function meanScores(perClass: Scores[]): Scores {
  const mean = (name: keyof Scores, among: Scores[]) =>
    ratio(
      among.reduce((sum, scores) => sum + (scores[name] ?? 0), 0),
      among.length,
    );
  const present = perClass.filter(({ f1 }) => f1 !== null);
  return {
    precision: mean("precision", present),
    recall: mean("recall", present),
    f1: mean("f1", present),
    rocAuc: mean(
      "rocAuc",
      perClass.filter(({ rocAuc }) => rocAuc !== null),
    ),
  };
}

function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}
