import { InputError } from "../../core/input-error.js";
import { counted, quote, quoteList } from "../../core/wording.js";
import { parseAmount } from "../../io/cells/numbers.js";
import { type Metrics, predictIntervals } from "../../logistic/index.js";
import { featureLevelFinder, isInOtherUnit, isMissingCode, UNSEEN } from "../../score/cells.js";
import type { Feature, Level, TableModel } from "../../score/model.js";
import { labelOf, logOddsOf, offsetsOf, probabilitiesOf } from "../../score/probabilities.js";
import { LIKE_A_CODE, NEVER_SEEN, NOT_FINITE, neededFeatures } from "../../score/score.js";
import { encodeTerms, joinBlocks, type Values } from "../../score/terms.js";
import { chooseRows } from "../design/choose-rows.js";
import { pairFeatures, pairsToMatrix, toMatrix } from "../design/matrices.js";
import type { RowChoice } from "../design/options.js";
import { completeRows, groupsOf, type MissingCount } from "../design/study.js";
import { checkComputed, numbersOf, type Survey, surveyColumn } from "../design/survey.js";
import { type TableInput, toTable } from "../from-objects.js";
import {
  type Column,
  cellAt,
  pick,
  positionsWhere,
  type SparsePairs,
  spellingAt,
  type Table,
} from "../table.js";
import { caseProbabilities, metricsOf } from "./cases.js";
import { matchColumns, neededColumns } from "./match-columns.js";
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
  const model = { ...saved, threshold: checkedThreshold(options.threshold, saved) };
  const meanings = {
    missing: [...model.missing, ...(options.missing ?? [])],
    notMissing: [...(model.notMissing ?? []), ...(options.notMissing ?? [])],
  };
  const notes: string[] = [];
  // A key that no object has is a slip, unless the model imputes it or there are no objects.
  const isEmpty = Array.isArray(input) && input.length === 0;
  const imputed = model.features.flatMap(({ name, fill }) =>
    fill === undefined || options.join ? [] : name,
  );
  const { table } = chooseRows(
    toTable(input, isEmpty ? neededColumns(model) : imputed),
    { ...options, ...meanings },
    notes,
  );
  if (!options.where) notes.push(...describeGaps(table));
  const survey = (column: Column, feature?: Feature) => surveyColumn(table, column, meanings, feature);
  const { needed, target } = matchColumns(model, table, notes);
  const reasons = new Map<number, string>();
  const features = table.pairs ? [] : neededFeatures(model);
  const read = features.map((feature, i) => ({
    ...feature,
    values: readColumn(feature, survey(needed[i], feature), model, notes),
  }));
  const sets =
    model.strata === undefined
      ? []
      : [{ name: model.strata, values: groupsOf(survey(needed[features.length]), model) }];
  const { rows: complete, missing } = completeRows(
    [...read.filter(({ fill }) => fill === undefined), ...sets],
    table.rows,
  );
  const columns = new Map(
    read.map((column, i) => [column.name, withoutStrangers(column, needed[i], meanings.notMissing, reasons)]),
  );
  const values = { rows: table.rows, columns };

  const { classes } = model;
  const probabilities = table.pairs
    ? probabilitiesOfPairs(model, table.pairs, complete)
    : probabilitiesOf(model, logOddsOf(model, values), sets[0]?.values);
  if (table.pairs) noteUnknownIndexes(table.pairs, model, notes);
  for (const row of complete)
    if (Number.isNaN(probabilities[row * classes.length]) && !reasons.has(row)) reasons.set(row, NOT_FINITE);
  const isComplete = new Uint8Array(table.rows);
  for (const row of complete) isComplete[row] = reasons.has(row) ? 0 : 1;
  const labels = new Array<Level | null>(table.rows);
  for (let row = 0; row < table.rows; row++) {
    if (!isComplete[row]) probabilities.fill(Number.NaN, row * classes.length, (row + 1) * classes.length);
    labels[row] = labelOf(model, probabilities, row);
  }
  const scored = positionsWhere(table.rows, (row) => isComplete[row] === 1);
  return {
    classes,
    labels,
    probabilities,
    intervals: options.intervals ? intervalsOf(model, table, values, scored, options.level) : undefined,
    missing,
    refused: Array.from(reasons, ([row, reason]) => ({ row, reason })).sort((a, b) => a.row - b.row),
    check: target && compareWithTarget(survey(target), model, probabilities, scored, notes),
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

/** A feature's numbers; or each row's index among its levels, which may be `UNSEEN`. NaN is missing. */
function readColumn(feature: Feature, survey: Survey, model: TableModel, notes: string[]): Float64Array {
  checkComputed(survey);
  if (!feature.levels) {
    const numbers = numbersOf(survey);
    checkUnit(feature, survey, numbers);
    return numbers;
  }
  if (feature.pooled) {
    const find = featureLevelFinder(
      { ...feature, levels: [...feature.levels, ...feature.pooled], pooled: undefined },
      model.letterCase,
    );
    const unseen = survey.words.filter(({ text }) => find(text) === UNSEEN).map(({ text }) => text);
    if (unseen.length > 0)
      notes.push(`New in ${quote(feature.name)}, and pooled with its rare levels: ${quoteList(unseen, 5)}.`);
  }
  return indexesAmong(feature, survey, model);
}

function indexesAmong(
  feature: Feature,
  { column, plain, spellings }: Survey,
  { letterCase }: TableModel,
): Float64Array {
  const find = featureLevelFinder(feature, letterCase);
  const hasOnlyNumbers = feature.levels?.every(
    (level) => typeof level === "number" || /^\(\w+\)$/.test(level),
  );
  const indexOfCode = new Float64Array(column.texts.length + 1).fill(Number.NaN);
  for (const { kind, code, text, value } of spellings) {
    if (kind === "missing" || (kind === "gap" && hasOnlyNumbers)) continue;
    indexOfCode[code] = find(kind === "number" && hasOnlyNumbers ? value : text);
  }
  return plain.map((value, row) =>
    Number.isNaN(value)
      ? indexOfCode[column.codes?.[row] ?? 0]
      : find(hasOnlyNumbers ? value : spellingAt(column, row)),
  );
}

/** 25 where the model has seen 25% is a fault of the whole column, not of a row. */
function checkUnit(feature: Feature, { table, column }: Survey, numbers: Float64Array): void {
  if (!feature.unit && !column.codes) return;
  const isTyped = (column.source ?? table).delimiter === undefined;
  const textAt = (row: number) => (isTyped && !column.codes?.[row] ? undefined : String(cellAt(column, row)));
  const row = numbers.findIndex(
    (value, i) =>
      !Number.isNaN(value) &&
      !!(feature.unit || column.codes?.[i]) &&
      isInOtherUnit(feature, value, textAt(i)),
  );
  if (row < 0) return;
  const written =
    feature.unit === "%"
      ? "percentages, such as 25%"
      : feature.unit
        ? `amounts in ${feature.unit}`
        : "bare numbers";
  throw new InputError("other-unit", {
    at: { file: table.name, row: table.rowNumbers[row], column: column.name },
    problem: `the cell is ${quote(cellAt(column, row))}, but the model was fitted on ${written}`,
    remedy: "Write the numbers as they were written for the fit.",
  });
}

/** An unseen category, or a code such as −999, costs its own row and no other. */
function withoutStrangers(
  { name, levels, range, values }: Feature & { values: Float64Array },
  column: Column,
  notMissing: readonly string[],
  reasons: Map<number, string>,
): Float64Array {
  const real = notMissing.map((text) => parseAmount(text, "."));
  let known = values;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (levels ? value !== UNSEEN : !range || !isMissingCode(value, range) || real.includes(value)) continue;
    if (!reasons.has(row))
      reasons.set(row, `${name}: ${quote(cellAt(column, row))} ${levels ? NEVER_SEEN : LIKE_A_CODE}`);
    if (known === values) known = values.slice();
    known[row] = Number.NaN;
  }
  return known;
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
      remedy: `They need a fit with standard errors, of up to ${MOST_PARAMETERS_WITH_COVARIANCE} coefficients and without matched sets. A model of version 1 must be fitted again.`,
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
  survey: Survey,
  model: TableModel,
  probabilities: Float64Array,
  scored: Int32Array,
  notes: string[],
): TablePrediction["check"] {
  const { classes, againstRest, target: name } = model;
  const actual = againstRest
    ? indexesAmong({ name, levels: [classes[1]] }, survey, model).map((index) => index + 1)
    : indexesAmong({ name, levels: classes }, survey, model);
  if (actual.includes(UNSEEN)) {
    notes.push(
      `${quote(survey.column.name)} holds other classes than the model's, so the predictions are not compared with it.`,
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
