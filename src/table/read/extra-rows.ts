import { counted, quote, quoteList } from "../../core/wording.js";
import { parseAmount } from "../../io/cells/numbers.js";
import { fold, isMissingNumber } from "../../io/cells/spelling.js";
import { type Column, cellAt, positionsWhere, type Table, takeRows } from "../table.js";

const TOTAL = /^(grand |sub-?)?(totals?|sum|summe|gesamt|totale|totaal)( ?\(.*\))?:?$/;
/** These may be a rare category too, as in good, average, bad. */
const STATISTIC = /^(mean|average|avg|median|count|min|max|sd)( ?\(.*\))?:?$/;

/** The table without the rows that are as wide as data but are none: repeated headers, totals, subtotals and footnotes. */
export function withoutExtraRows(table: Table): Table {
  const notes = [...table.notes];
  let end = table.rows;
  for (let kind = trailerKind(table, end - 1); kind; kind = trailerKind(table, end - 1)) {
    notes.splice(table.notes.length, 0, `Skipped row ${table.rowNumbers[--end]}, ${kind}.`);
  }
  const headers = table.header ? repeatedHeaders(table) : new Set();
  if (headers.size > 0) notes.push(`Skipped ${counted(headers.size, "repetition")} of the header.`);
  const subtotals = new Set(subtotalRows(table, end));
  if (subtotals.size > 0) {
    const places = quoteList([...subtotals].map((row) => table.rowNumbers[row]));
    notes.push(`Skipped ${counted(subtotals.size, "row")} of subtotals: ${places}.`);
  }
  if (headers.size + subtotals.size === 0 && end === table.rows) return table;

  const kept = positionsWhere(end, (row) => !headers.has(row) && !subtotals.has(row));
  return { ...takeRows(table, kept), notes };
}

function repeatedHeaders({ columns, rows }: Table): Set<number> {
  const named = columns.filter((column) => column.texts.some((text) => fold(text) === fold(column.name)));
  if (named.length <= columns.length / 2) return new Set();
  const isName = named.map(({ texts, name }) => [false, ...texts.map((text) => fold(text) === fold(name))]);
  return new Set(positionsWhere(rows, (row) => named.every(({ codes }, i) => isName[i][codes?.[row] ?? 0])));
}

/** What a row at the end of the table is, if it is not data. */
function trailerKind(table: Table, row: number): string | undefined {
  if (row < 2 || row < table.rows - 20) return undefined;
  const filled = table.columns.filter((column) => cellAt(column, row) !== "");
  const label = filled.length > 0 ? cellAt(filled[0], row) : "";
  if (typeof label === "string" && !isMissingNumber(label) && isFirstOfItsKind(filled[0], row)) {
    const isSummary = TOTAL.test(fold(label)) || (STATISTIC.test(fold(label)) && differsFromData(table, row));
    if (isSummary) return `a summary (${quote(label)})`;
    const isSetApart = table.rowNumbers[row] - table.rowNumbers[Math.max(0, row - 5)] > Math.min(row, 5);
    const isProse = / .* |^#|: /.test(label) && filled.length === 1 && table.columns.length > 1;
    const isOutOfPlace = isSetApart || /^#|: /.test(label) || !filled[0].codes?.[0];
    if (isProse && isOutOfPlace) return `a note (${quote(label)})`;
  }
  const numeric = filled.filter((column) => !Number.isNaN(column.numbers[row]));
  const isSum = numeric.length > 1 && numeric.every((column) => sumsColumn(column, row));
  return isSum && numeric.some((column) => exceedsColumn(column, row))
    ? "the totals of the columns"
    : undefined;
}

/** Whether some cell is empty, a word or a fraction in a column where only the last few rows are. */
function differsFromData({ columns }: Table, row: number): boolean {
  const shapeOf = (cell: number | string) =>
    typeof cell === "number" ? Number.isInteger(cell) : cell && "word";
  return columns.some((column) => {
    const shape = shapeOf(cellAt(column, row));
    return (
      column.numbers.findIndex((_, other) => shapeOf(cellAt(column, other)) === shape) > Math.max(1, row - 5)
    );
  });
}

function isFirstOfItsKind({ codes }: Column, row: number): boolean {
  return codes?.indexOf(codes[row]) === row;
}

function sumsColumn({ numbers }: Column, row: number): boolean {
  let sum = 0;
  for (let i = 0; i < row; i++) sum += numbers[i] || 0;
  return Math.abs(sum - numbers[row]) <= 1e-6 * Math.abs(sum);
}

/** Over four rows or more, a sum that is twice every term is no coincidence. */
function exceedsColumn({ numbers }: Column, row: number): boolean {
  const total = Math.abs(numbers[row]);
  return row >= 4 && total > 0 && numbers.subarray(0, row).every((value) => !(2 * Math.abs(value) > total));
}

const TOTAL_WORD = "(sub-?)?totals?|sum|(zwischen)?summe|gesamt|(gesamt)?ergebnis|totale|totaal";
/** `Subtotal`, `East Total`, `Total: east`. */
const TOTAL_LABEL = new RegExp(`^(${TOTAL_WORD})\\b|\\b(${TOTAL_WORD}):?$`, "i");
/** Totals are often rounded, or made from numbers that were rounded later. */
const ROUNDING = 1e-3;

/**
 * The rows before `end` that sum up the rows above them. A label alone proves nothing, since a resection may be
 * "total" or "subtotal" too: the rows that have such a label, or that lack their first, must all add up.
 */
function subtotalRows(table: Table, end: number): Int32Array {
  for (const column of table.columns) {
    const labelled = rowsWith(column, end, (text) => TOTAL_LABEL.test(text));
    if (areSubtotals(table, labelled)) return labelled;
  }
  const first = table.columns[0];
  const unlabelled = first?.texts.length > 1 ? rowsWith(first, end, (text) => text === "") : new Int32Array();
  return areSubtotals(table, unlabelled) ? unlabelled : new Int32Array();
}

function rowsWith({ texts, codes }: Column, end: number, isWanted: (text: string) => boolean): Int32Array {
  if (!codes || !texts.some(isWanted)) return new Int32Array();
  const wanted = [false, ...texts.map(isWanted)];
  return positionsWhere(end, (row) => wanted[codes[row]]);
}

function areSubtotals(table: Table, rows: Int32Array): boolean {
  const skipped = new Set(rows);
  let isProven = false;
  for (const [i, row] of rows.entries()) {
    const start = i > 0 ? rows[i - 1] + 1 : 0;
    // A grand total comes straight after the last subtotal.
    const found = compareWithRows(table, row, start < row ? start : 0, skipped);
    if (found.agreeing === 0 || found.agreeing < found.filled / 2) return false;
    isProven ||= found.hasTrueSum;
  }
  return isProven;
}

/** How many of a row's numbers are the sum or the mean of their column, from `start` down to it. */
function compareWithRows(
  { columns, decimal = "." }: Table,
  row: number,
  start: number,
  skipped: Set<number>,
) {
  const found = { filled: 0, agreeing: 0, hasTrueSum: false };
  for (const column of columns) {
    const valueAt = (index: number) => {
      const cell = cellAt(column, index);
      return typeof cell === "number" ? cell : parseAmount(cell, decimal);
    };
    const stated = valueAt(row);
    if (Number.isNaN(stated)) continue;
    const terms: number[] = [];
    for (let i = start; i < row; i++)
      if (!skipped.has(i) && !Number.isNaN(valueAt(i))) terms.push(valueAt(i));
    const sum = terms.reduce((total, term) => total + term, 0);
    const isStated = (value: number) => Math.abs(value - stated) <= ROUNDING * Math.abs(stated);
    found.filled++;
    if (isStated(sum) || isStated(sum / terms.length)) found.agreeing++;
    found.hasTrueSum ||= isStated(sum) && sum !== 0 && terms.filter(Boolean).length > 2;
  }
  return found;
}
