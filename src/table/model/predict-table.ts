import { InputError } from "../../core/input-error.js";
import { counted, quote, quoteList } from "../../core/wording.js";
import type { Cell } from "../../io/cells/write-cells.js";
import { classificationMetrics, type Metrics, predict, predictProba } from "../../logistic/index.js";
import { type Level, levelFinder } from "../design/categories.js";
import {
  completeRows,
  encodePairs,
  encodeVariables,
  type MissingCount,
  pairFeatures,
  type Variable,
} from "../design/encode.js";
import { numbersOf, type Survey, surveyColumn } from "../design/survey.js";
import { type Column, cellAt, pick, positionsWhere, type SparsePairs, type Table } from "../table.js";
import { matchColumns } from "./match-columns.js";
import { type TableModel, toLogisticModel } from "./table-model.js";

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

/** Matches the header that `predictionRows` gives, however it is delimited. */
export const PREDICTION_HEADER = /^(.*\W)?prediction(_new)*\W+probability_/;

/** A header, then a row for each of the table's: the given columns, the label, and each class's probability. */
export function* predictionRows(
  { classes, labels, probabilities }: TablePrediction,
  columns: readonly Column[],
): Generator<Cell[]> {
  const names = columns.map(({ name }) => name);
  const added = ["prediction", ...classes.map((label) => `probability_${label}`)];
  let suffix = "";
  while (added.some((name) => names.includes(name + suffix))) suffix += "_new";
  yield [...names, ...added.map((name) => name + suffix)];

  for (let row = 0; row < labels.length; row++) {
    const cells: Cell[] = columns.map((column) => cellAt(column, row));
    cells.push(labels[row]);
    for (let k = 0; k < classes.length; k++) cells.push(probabilities[row * classes.length + k]);
    yield cells;
  }
}

export interface TargetCheck {
  readonly rows: number;
  readonly metrics: Metrics;
}

/** Scores predictions, given as rows × classes, on the rows whose target is known. */
function compareWithTarget(
  survey: Survey,
  model: TableModel,
  probabilities: Float64Array,
  notes: string[],
): TargetCheck | undefined {
  const { classes, threshold, againstRest } = model;
  const actual = againstRest
    ? indexesAmong([classes[1]], survey, model).map((index) => index + 1)
    : indexesAmong(classes, survey, model);
  if (actual.includes(UNSEEN)) {
    notes.push(
      `${quote(survey.column.name)} holds other classes than the model's, so the predictions are not compared with it.`,
    );
    return undefined;
  }
  const count = classes.length;
  const rows = positionsWhere(
    actual.length,
    (row) => !Number.isNaN(actual[row] + probabilities[row * count]),
  );
  if (rows.length === 0) return undefined;
  const outputs = count === 2 ? 1 : count;
  const scored = new Float64Array(rows.length * outputs).map(
    (_, i) => probabilities[rows[Math.floor(i / outputs)] * count + (count - outputs) + (i % outputs)],
  );
  const settings = {
    classes: toLogisticModel(model).classes,
    threshold: count === 2 ? threshold : undefined,
  };
  return { rows: rows.length, metrics: classificationMetrics(pick(actual, rows), scored, settings) };
}

const UNSEEN = -1;

/** Each row's index among known levels: NaN if it is missing, and `UNSEEN` if it is none of them. */
function indexesAmong(
  levels: readonly Level[],
  { column, plain, spellings }: Survey,
  { letterCase }: TableModel,
): Float64Array {
  const find = levelFinder(levels, letterCase);
  const hasOnlyNumbers = levels.every((level) => typeof level === "number");
  const indexOfCode = new Float64Array(column.texts.length + 1).fill(Number.NaN);
  for (const { kind, code, text, value } of spellings) {
    if (kind === "missing" || (kind === "gap" && hasOnlyNumbers)) continue;
    indexOfCode[code] = find(kind === "number" && hasOnlyNumbers ? value : text);
  }
  return plain.map((value, row) =>
    Number.isNaN(value) ? indexOfCode[column.codes?.[row] ?? 0] : find(value),
  );
}

function refuseUnseen({ levels, values }: Variable, column: Column, rows: Int32Array, table: Table): void {
  const row = levels && rows.find((candidate) => values[candidate] === UNSEEN);
  if (!levels || row === undefined) return;
  const value = cellAt(column, row);
  throw new InputError("unseen-category", {
    at: { file: table.name, row: table.rowNumbers[row], column: column.name },
    problem: `the model has never seen the category ${quote(value)}; it knows ${quoteList(levels)}`,
    remedy: `Correct the cell, fit again with such rows, or pass \`missing: ${quote(value)}\` to leave them without a prediction.`,
  });
}
