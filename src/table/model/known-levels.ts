import { InputError } from "../../core/input-error.js";
import { quote, quoteList } from "../../core/wording.js";
import { type Level, levelFinder } from "../design/categories.js";
import type { Variable } from "../design/encode.js";
import type { Survey } from "../design/survey.js";
import { type Column, cellAt, type Table } from "../table.js";
import type { TableModel } from "./table-model.js";

export const UNSEEN = -1;

/** Each row's index among known levels: NaN if it is missing, and `UNSEEN` if it is none of them. */
export function indexesAmong(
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

export function refuseUnseen(
  { levels, values }: Variable,
  column: Column,
  rows: Int32Array,
  table: Table,
): void {
  const row = levels && rows.find((candidate) => values[candidate] === UNSEEN);
  if (!levels || row === undefined) return;
  const value = cellAt(column, row);
  throw new InputError("unseen-category", {
    at: { file: table.name, row: table.rowNumbers[row], column: column.name },
    problem: `the model has never seen the category ${quote(value)}; it knows ${quoteList(levels)}`,
    remedy: `Correct the cell, fit again with such rows, or pass --missing ${quote(value)} to leave them without a prediction.`,
  });
}
