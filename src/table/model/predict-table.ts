import { InputError } from "../../core/input-error.js";
import { counted, quote, quoteList } from "../../core/wording.js";
import { type Metrics, predictIntervals } from "../../logistic/index.js";
import { UNSEEN } from "../../score/cells.js";
import type { Level, TableModel } from "../../score/model.js";
import { labelOf, logOddsOf, offsetsOf, probabilitiesOf } from "../../score/probabilities.js";
import { NOT_FINITE } from "../../score/score.js";
import { encodeTerms, joinBlocks, type Values } from "../../score/terms.js";
import type { MissingCount } from "../design/choose-features.js";
import { chooseRows } from "../design/choose-rows.js";
import { pairFeatures, pairsToMatrix, toMatrix } from "../design/matrices.js";
import type { RowChoice } from "../design/options.js";
import { type ParsedColumn, parseColumn } from "../design/parse-column.js";
import { type TableInput, toTable } from "../from-objects.js";
import { pick, type SparsePairs, type Table } from "../table.js";
import { caseProbabilities, metricsOf } from "./cases.js";
import { matchColumns, neededColumns } from "./match-columns.js";
import { indexesAmong, readNewRows } from "./new-rows.js";
import { MOST_PARAMETERS_WITH_COVARIANCE, probabilitiesOfPairs, toLogisticModel } from "./table-model.js";

/** `missing` and `notMissing` add to those that the model knows. */
export interface PredictTableOptions extends Omit<RowChoice, "letterCase"> {
  /** With two classes, the probability from which a row is given the event. Default: the model's. */
  readonly threshold?: number;
  /** Adds a confidence interval to each probability. */
  readonly intervals?: boolean;
  /** Their confidence level. Default 0.95. */
  readonly level?: number;
}

/** For the event of two classes, else rows × classes; NaN for a row without a prediction. */
export interface PredictionIntervals {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly logOdds: Float64Array;
  /** Of `logOdds`. */
  readonly standardErrors: Float64Array;
}

/** One prediction for each row of the table, in order. */
export interface TablePrediction {
  readonly classes: Level[];
  /** `null` for a row without a prediction. */
  readonly labels: (Level | null)[];
  /** Row-major, rows × classes; NaN for a row without a prediction. */
  readonly probabilities: Float64Array;
  readonly intervals?: PredictionIntervals;
  /** The columns whose missing values left rows without a prediction. */
  readonly missing: MissingCount[];
  /** The other rows without one, counted from 0, and why. */
  readonly refused: { readonly row: number; readonly reason: string }[];
  /** How the predictions compare with the table's own target column, if it has one. */
  readonly check?: { readonly rows: number; readonly metrics: Metrics };
  readonly notes: string[];
}

export function predictTable(
  saved: TableModel,
  input: TableInput,
  options: PredictTableOptions = {},
): TablePrediction {
  const model = {
    ...saved,
    threshold: checkedThreshold(options.threshold, saved),
    missing: [...saved.missing, ...(options.missing ?? [])],
    notMissing: [...(saved.notMissing ?? []), ...(options.notMissing ?? [])],
  };
  const { classes } = model;
  const notes: string[] = [];
  // A key that no object has is a slip, unless the model imputes it or there are no objects.
  const imputed = model.features.flatMap(({ name, fill }) =>
    fill === undefined || options.join ? [] : name,
  );
  const assumedKeys = Array.isArray(input) && input.length === 0 ? neededColumns(model) : imputed;
  const { table } = chooseRows(toTable(input, assumedKeys), options, notes);
  if (!options.where) notes.push(...describeGaps(table));
  if (table.pairs) noteUnknownIndexes(table.pairs, model, notes);
  const { needed, target } = matchColumns(model, table, notes);
  const { values, sets, complete, missing, reasons } = readNewRows(model, table, needed, notes);

  const found = table.pairs
    ? probabilitiesOfPairs(model, table.pairs, complete)
    : probabilitiesOf(model, logOddsOf(model, values), sets);
  for (const row of complete)
    if (Number.isNaN(found[row * classes.length]) && !reasons.has(row)) reasons.set(row, NOT_FINITE);
  const scored = reasons.size > 0 ? complete.filter((row) => !reasons.has(row)) : complete;
  const probabilities = new Float64Array(found.length).fill(Number.NaN);
  const labels = new Array<Level | null>(table.rows).fill(null);
  for (const row of scored) {
    for (let at = row * classes.length; at < (row + 1) * classes.length; at++) probabilities[at] = found[at];
    labels[row] = labelOf(model, found, row);
  }
  return {
    classes,
    labels,
    probabilities,
    intervals: options.intervals ? intervalsOf(model, table, values, scored, options.level) : undefined,
    missing,
    refused: Array.from(reasons, ([row, reason]) => ({ row, reason })).sort((a, b) => a.row - b.row),
    check:
      target && compareWithTarget(parseColumn(table, target, model), model, probabilities, scored, notes),
    notes,
  };
}

function checkedThreshold(threshold: number | undefined, model: TableModel): number {
  if (threshold === undefined) return model.threshold;
  if (model.classes.length === 2 && threshold >= 0 && threshold <= 1) return threshold;
  throw new InputError("bad-option", {
    problem: `a threshold of ${threshold} does not suit a model of ${model.classes.length} classes`,
    remedy: "A threshold lies from 0 to 1, and is for two classes; with more, the likeliest is chosen.",
  });
}

/** Whoever pastes the predictions beside the file must know that they do not line up with it. */
function describeGaps({ rows, rowNumbers }: Table): string[] {
  const gaps = rowNumbers[rows - 1] - rowNumbers[0] + 1 - rows;
  if (!(gaps > 0)) return [];
  const first = rowNumbers[0] + rowNumbers.findIndex((number, row) => number > rowNumbers[0] + row);
  return [
    `The predictions leave out ${counted(gaps, "row")} without data inside the table, from row ${first}.`,
  ];
}

function noteUnknownIndexes(pairs: SparsePairs, { features }: TableModel, notes: string[]): void {
  const known = new Set(features.map(({ name }) => name));
  const unknown = pairFeatures(pairs).flatMap(({ name }) => (known.has(name) ? [] : name));
  if (unknown.length > 0)
    notes.push(
      `Ignored ${counted(unknown.length, "feature")} that the model does not use: ${quoteList(unknown, 5)}.`,
    );
}

function intervalsOf(
  model: TableModel,
  table: Table,
  all: Values,
  rows: Int32Array,
  level?: number,
): PredictionIntervals {
  const { covarianceRoot, classes } = model;
  if (!covarianceRoot || model.strata !== undefined) {
    throw new InputError("no-covariance", {
      problem: "this model gives no intervals for its predictions",
      remedy: `They need a fit in which every term has a standard error, of up to ${MOST_PARAMETERS_WITH_COVARIANCE} coefficients and without matched sets. A model of version 1 must be fitted again.`,
    });
  }
  const values = {
    rows: rows.length,
    columns: new Map(Array.from(all.columns, ([name, column]) => [name, pick(column, rows)])),
  };
  const X = table.pairs
    ? pairsToMatrix(table.pairs, model.features, rows)
    : toMatrix(joinBlocks(encodeTerms(model, values)), rows.length);
  const offsets = model.offset === undefined ? undefined : offsetsOf(model, values);
  const found =
    rows.length > 0
      ? predictIntervals({ model: toLogisticModel(model), covarianceRoot }, X, { offsets, level })
      : undefined;
  const outputs = classes.length === 2 ? 1 : classes.length;
  const [lower, upper, logOdds, standardErrors] = [
    found?.lower,
    found?.upper,
    found?.link,
    found?.standardErrors,
  ].map((ofScored = new Float64Array()) => {
    const ofAll = new Float64Array(table.rows * outputs).fill(Number.NaN);
    for (let i = 0; i < ofScored.length; i++)
      ofAll[rows[Math.floor(i / outputs)] * outputs + (i % outputs)] = ofScored[i];
    return ofAll;
  });
  return { lower, upper, logOdds, standardErrors };
}

/** Scores the predictions on the rows whose target is known. */
function compareWithTarget(
  parsed: ParsedColumn,
  model: TableModel,
  probabilities: Float64Array,
  scored: Int32Array,
  notes: string[],
): TablePrediction["check"] {
  const { classes, againstRest, target: name } = model;
  const actual = againstRest
    ? indexesAmong({ name, levels: [classes[1]] }, parsed, model).map((index) => index + 1)
    : indexesAmong({ name, levels: classes }, parsed, model);
  if (actual.includes(UNSEEN)) {
    notes.push(
      `${quote(parsed.column.name)} holds other classes than the model's, so the predictions are not compared with it.`,
    );
    return undefined;
  }
  const rows = scored.filter((row) => !Number.isNaN(actual[row]));
  if (rows.length === 0) return undefined;
  const cases = {
    rows,
    y: rows.map((row) => actual[row]),
    probabilities: caseProbabilities(probabilities, rows, classes.length),
  };
  return { rows: rows.length, metrics: metricsOf(cases, model) };
}
