import { InputError } from "../core/input-error.js";
import { parseAmount } from "../io/cells/numbers.js";
import { fold, isMissing, isMissingNumber, tidy } from "../io/cells/spelling.js";
import { featureLevelFinder, isInOtherUnit, isMissingCode, readAsFitted, UNSEEN } from "./cells.js";
import { columnsOf } from "./expression.js";
import { type Feature, type Level, MODEL_FORMAT, MODEL_VERSION, type TableModel } from "./model.js";
import { labelOf, logOddsOf, probabilitiesOf } from "./probabilities.js";

/** A row that could not be scored has a `reason`, and `null` in the other fields. */
export interface Score {
  readonly label: Level | null;
  /** With two classes, that of the event; with more, that of `label`. */
  readonly probability: number | null;
  readonly probabilities: Record<string, number> | null;
  readonly reason: string | null;
}

/** A number, a level's index or NaN; or what is wrong with the cell. */
type Reading = number | string;

/** Applies a model to a row, or to an array of rows. A row is an object of numbers or text, by column name. */
export function score(model: object, rows: readonly object[]): Score[];
export function score(model: object, row: object): Score;
export function score(json: object, input: object): Score | Score[] {
  const model = json as TableModel;
  if (model?.format !== MODEL_FORMAT || !(model.version <= MODEL_VERSION)) {
    throw new InputError("not-a-model", {
      problem: "this is no model of a table, or one from a newer thermologit",
      remedy: "Pass the parsed JSON that thermologit fit --out wrote.",
    });
  }
  const rows: Record<string, unknown>[] = [input].flat().map(Object);
  const reasons: string[] = [];
  const columns = new Map<string, Float64Array>();
  for (const feature of neededFeatures(model)) {
    const read = cellReader(feature, model);
    const values = Float64Array.from(rows, (row, i) => {
      const cell = row[feature.name] ?? (model.columns === "libsvm" ? 0 : "");
      const value = read(typeof cell === "number" ? cell : tidy(String(cell)));
      if (typeof value === "string") reasons[i] ??= `${feature.name}: ${JSON.stringify(cell)} ${value}`;
      if (Number.isNaN(value) && feature.fill === undefined) reasons[i] ??= `${feature.name} is missing`;
      return Number(value);
    });
    columns.set(feature.name, values);
  }
  const { classes, strata } = model;
  const sets = strata === undefined ? undefined : rows.map((row) => String(row[strata]));
  const probabilities = probabilitiesOf(model, logOddsOf(model, { rows: rows.length, columns }), sets);
  const scores = rows.map((_, row): Score => {
    const label = labelOf(model, probabilities, row);
    if (reasons[row] || label === null)
      return { label: null, probability: null, probabilities: null, reason: reasons[row] ?? NOT_FINITE };
    const share = (k: number) => probabilities[row * classes.length + k];
    return {
      label,
      probability: share(classes.length === 2 ? 1 : classes.indexOf(label)),
      probabilities: Object.fromEntries(classes.map((name, k) => [name, share(k)])),
      reason: null,
    };
  });
  return Array.isArray(input) ? scores : scores[0];
}

export const NOT_FINITE = "a term of the formula has no finite value";
export const NEVER_SEEN = "is a category that the model has not seen";
export const LIKE_A_CODE = "looks like a code for a missing value";

/** The model's features, and the columns that only its offset reads. */
export function neededFeatures({ features, offset }: TableModel): Feature[] {
  const others = columnsOf(offset).filter((name) => !features.some((feature) => feature.name === name));
  return [...features, ...Array.from(new Set(others), (name) => ({ name }))];
}

function cellReader(feature: Feature, model: TableModel): (cell: Level) => Reading {
  const { levels, range } = feature;
  const findLevel = featureLevelFinder(feature, model.letterCase);
  const isAmong = (list: string[] | undefined, cell: Level) =>
    list?.some((item) => fold(item) === fold(String(cell)) || parseAmount(item, ".") === cell);
  return (cell) => {
    const text = String(cell);
    const isKept = isAmong(model.notMissing, cell) || levels?.includes(cell);
    const isAbsent = levels ? isMissing : isMissingNumber;
    if (!isKept && (isAbsent(text) || isAmong(model.missing, cell))) return Number.NaN;
    if (levels) return findLevel(cell) === UNSEEN ? NEVER_SEEN : findLevel(cell);
    const value = typeof cell === "number" ? cell : readNumber(feature, text);
    if (!Number.isFinite(value)) return "is not a number, or reads in two ways";
    if (isAmong(model.missing, value)) return Number.NaN;
    if (isInOtherUnit(feature, value, cell === text ? text : undefined)) return "is not in the model's unit";
    return range && !isKept && isMissingCode(value, range) ? LIKE_A_CODE : value;
  };
}

function readNumber(feature: Feature, text: string): number {
  const [byPoint, byComma] = [parseAmount(text, "."), parseAmount(text, ",")];
  if (!(Math.abs(byPoint - byComma) > 0)) return Number.isNaN(byPoint) ? byComma : byPoint;
  return readAsFitted(feature, text) || (text.includes(".") ? byPoint : Number.NaN);
}
