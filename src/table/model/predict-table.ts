import { InputError } from "../../core/input-error.js";
import { counted, quoteList } from "../../core/wording.js";
import { predict, predictProba } from "../../logistic/predict.js";
import type { Level } from "../design/categories.js";
import {
  completeRows,
  encodePairs,
  encodeVariables,
  type MissingCount,
  pairFeatures,
  type Variable,
} from "../design/encode.js";
import { numbersOf, surveyColumn } from "../design/survey.js";
import { type Column, pick, type SparsePairs, type Table } from "../table.js";
import { indexesAmong, refuseUnseen } from "./known-levels.js";
import { matchColumns } from "./match-columns.js";
import { type TableModel, toLogisticModel } from "./table-model.js";
import { compareWithTarget, type TargetCheck } from "./target-check.js";

export interface PredictTableOptions {
  /** With two classes, the probability from which a row is given the event. Default: the model's. */
  readonly threshold?: number;
  /** Cells that mean "missing", besides those that the model knows. */
  readonly missing?: readonly string[];
}

/** One prediction for each row of the table, in order. */
export interface TablePrediction {
  readonly classes: Level[];
  /** `null` for a row that misses a value. */
  readonly labels: (Level | null)[];
  /** Row-major, rows × classes; NaN for a row that misses a value. */
  readonly probabilities: Float64Array;
  readonly missing: MissingCount[];
  /** How the predictions compare with the table's own target column, if it has one. */
  readonly check?: TargetCheck;
  readonly notes: string[];
}

export function predictTable(
  model: TableModel,
  table: Table,
  options: PredictTableOptions = {},
): TablePrediction {
  const { classes, features } = model;
  const threshold = checkedThreshold(options.threshold, model);
  const notes = describeGaps(table);
  const survey = (column: Column) =>
    surveyColumn(table, column, [...model.missing, ...(options.missing ?? [])]);
  const { needed, target } = matchColumns(model, table, notes);
  const variables = needed.map((column, i): Variable => {
    const levels = features[i]?.levels;
    const values = levels ? indexesAmong(levels, survey(column), model) : numbersOf(survey(column));
    return { name: column.name, levels, values };
  });
  const { rows, missing } = completeRows(variables, table.rows);
  for (const [i, variable] of variables.entries()) refuseUnseen(variable, needed[i], rows, table);
  if (table.pairs) noteUnknownIndexes(table.pairs, model, notes);

  const X = table.pairs
    ? encodePairs(table.pairs, features, rows)
    : encodeVariables(variables.slice(0, features.length), rows);
  const offsets = model.offset === undefined ? undefined : pick(variables[features.length].values, rows);
  const logistic = toLogisticModel(model);
  const probabilities = inEveryRow(predictProba(logistic, X, { offsets }), rows, table.rows, classes.length);
  const chosen = predict(logistic, X, { offsets, threshold: classes.length === 2 ? threshold : undefined });
  const labels = new Array<Level | null>(table.rows).fill(null);
  for (let i = 0; i < rows.length; i++) labels[rows[i]] = classes[chosen[i]];
  const check = target && compareWithTarget(survey(target), { ...model, threshold }, probabilities, notes);
  return { classes, labels, probabilities, missing, check, notes };
}

/** Whoever pastes the predictions beside the file must know that they do not line up with it. */
function describeGaps({ rows, rowNumbers }: Table): string[] {
  const gaps = rowNumbers[rows - 1] - rowNumbers[0] + 1 - rows;
  if (gaps === 0) return [];
  const first = rowNumbers[0] + rowNumbers.findIndex((number, row) => number > rowNumbers[0] + row);
  return [
    `The predictions leave out ${counted(gaps, "row")} without data inside the table, from row ${first}.`,
  ];
}

/** Spreads what `predictProba` gave for some rows over all, with a column for the first of two classes too. */
function inEveryRow(scored: Float64Array, rows: Int32Array, rowCount: number, classes: number): Float64Array {
  const probabilities = new Float64Array(rowCount * classes).fill(Number.NaN);
  for (let i = 0; i < rows.length; i++) {
    const shares =
      classes === 2 ? [1 - scored[i], scored[i]] : scored.subarray(i * classes, (i + 1) * classes);
    probabilities.set(shares, rows[i] * classes);
  }
  return probabilities;
}

function checkedThreshold(threshold: number | undefined, model: TableModel): number {
  if (threshold === undefined) return model.threshold;
  if (model.classes.length === 2 && threshold >= 0 && threshold <= 1) return threshold;
  throw new InputError("bad-option", {
    problem: `a threshold of ${threshold} does not suit a model of ${model.classes.length} classes`,
    remedy: "A threshold lies from 0 to 1, and is for two classes; with more, the likeliest is chosen.",
  });
}

function noteUnknownIndexes(pairs: SparsePairs, { features }: TableModel, notes: string[]): void {
  const known = new Set(features.map(({ name }) => name));
  const unknown = pairFeatures(pairs).flatMap(({ name }) => (known.has(name) ? [] : name));
  if (unknown.length > 0)
    notes.push(
      `Ignored ${counted(unknown.length, "feature")} that the model does not use: ${quoteList(unknown, 5)}.`,
    );
}
