// A new table's cells, read as the model read those that it was fitted to.
import { InputError } from "../../core/input-error.js";
import { quote, quoteList } from "../../core/wording.js";
import { parseAmount } from "../../io/cells/numbers.js";
import { featureLevelFinder, isInOtherUnit, isMissingCode, UNSEEN } from "../../score/cells.js";
import type { Feature, TableModel } from "../../score/model.js";
import { LIKE_A_CODE, NEVER_SEEN, neededFeatures } from "../../score/score.js";
import type { Values } from "../../score/terms.js";
import { completeRows, type MissingCount } from "../design/choose-features.js";
import {
  checkComputed,
  groupsOf,
  numbersOf,
  type ParsedColumn,
  parseColumn,
} from "../design/parse-column.js";
import { type Column, cellAt, spellingAt, type Table } from "../table.js";

export interface NewRows {
  readonly values: Values;
  /** Each row's matched set, for a conditional model. */
  readonly sets?: Float64Array;
  /** The rows that miss nothing that the model needs. */
  readonly complete: Int32Array;
  readonly missing: MissingCount[];
  /** Why some rows cannot be scored, though they have a value. */
  readonly reasons: Map<number, string>;
}

/** `needed` are the table's columns in the order of `neededColumns`. */
export function readNewRows(
  model: TableModel,
  table: Table,
  needed: readonly Column[],
  notes: string[],
): NewRows {
  const read = (table.pairs ? [] : neededFeatures(model)).map((feature, i) => ({
    ...feature,
    values: readColumn(feature, parseColumn(table, needed[i], model, feature), model, notes),
  }));
  const strata = needed.at(read.length);
  const sets = strata && { name: strata.name, values: groupsOf(parseColumn(table, strata, model), model) };
  const required = [...read.filter(({ fill }) => fill === undefined), ...(sets ? [sets] : [])];
  const { rows: complete, missing } = completeRows(required, table.rows);
  const reasons = new Map<number, string>();
  const columns = new Map(
    read.map((column, i) => [
      column.name,
      withoutUnknownValues(column, needed[i], model.notMissing ?? [], reasons),
    ]),
  );
  return { values: { rows: table.rows, columns }, sets: sets?.values, complete, missing, reasons };
}

/** A feature's numbers; or each row's index among its levels, which may be `UNSEEN`. NaN is missing. */
function readColumn(
  feature: Feature,
  parsed: ParsedColumn,
  model: TableModel,
  notes: string[],
): Float64Array {
  checkComputed(parsed);
  if (!feature.levels) {
    const numbers = numbersOf(parsed);
    checkUnit(feature, parsed, numbers);
    return numbers;
  }
  if (feature.pooled) {
    const find = featureLevelFinder(
      { ...feature, levels: [...feature.levels, ...feature.pooled], pooled: undefined },
      model.letterCase,
    );
    const unseen = parsed.words.filter(({ text }) => find(text) === UNSEEN).map(({ text }) => text);
    if (unseen.length > 0)
      notes.push(`New in ${quote(feature.name)}, and pooled with its rare levels: ${quoteList(unseen, 5)}.`);
  }
  return indexesAmong(feature, parsed, model);
}

export function indexesAmong(
  feature: Feature,
  { column, plain, spellings }: ParsedColumn,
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
function checkUnit(feature: Feature, { table, column }: ParsedColumn, numbers: Float64Array): void {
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
  const amounts = feature.unit ? `amounts in ${feature.unit}` : "bare numbers";
  const written = feature.unit === "%" ? "percentages, such as 25%" : amounts;
  throw new InputError("other-unit", {
    at: { file: table.name, row: table.rowNumbers[row], column: column.name },
    problem: `the cell is ${quote(cellAt(column, row))}, but the model was fitted on ${written}`,
    remedy: "Write the numbers as they were written for the fit.",
  });
}

/** An unseen category, or a code such as −999, costs its own row and no other. */
function withoutUnknownValues(
  { name, levels, range, values }: Feature & { values: Float64Array },
  column: Column,
  notMissing: readonly string[],
  reasons: Map<number, string>,
): Float64Array {
  const real = notMissing.map((text) => parseAmount(text, "."));
  const [low, high] = range ?? [levels ? 0 : -Infinity, Infinity];
  let known = values;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value >= low && value <= high) continue;
    if (levels ? value !== UNSEEN : !isMissingCode(value, [low, high]) || real.includes(value)) continue;
    if (!reasons.has(row))
      reasons.set(row, `${name}: ${quote(cellAt(column, row))} ${levels ? NEVER_SEEN : LIKE_A_CODE}`);
    if (known === values) known = values.slice();
    known[row] = Number.NaN;
  }
  return known;
}
