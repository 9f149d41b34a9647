import { parseAmount } from "../../io/cells/numbers.js";
import { type Column, cellAt, positionsWhere, type Table } from "../table.js";

const TOTAL_WORD = "(sub-?)?totals?|sum|(zwischen)?summe|gesamt|(gesamt)?ergebnis|totale|totaal";
/** `Subtotal`, `East Total`, `Total: east`. */
const TOTAL_LABEL = new RegExp(`^(${TOTAL_WORD})\\b|\\b(${TOTAL_WORD}):?$`, "i");
/** Totals are often rounded, or made from numbers that were rounded later. */
const ROUNDING = 1e-3;

/**
 * The rows before `end` that sum up the rows above them. A label alone proves nothing, since a resection may be
 * "total" or "subtotal" too: the rows that have such a label, or that lack their first, must all add up.
 */
export function subtotalRows(table: Table, end: number): Int32Array {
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
