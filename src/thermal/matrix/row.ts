import { type DecimalMark, guessDecimalMark, parseNumber } from "../../io/cells/numbers.js";

/** A row of a sheet, with its cells read as numbers. */
export interface Row {
  /** Counted from 1, as in an editor. */
  readonly line: number;
  /** As written. Most rows are never asked. */
  cells(): readonly string[];
  /** One for each cell: NaN if it is empty or text. */
  readonly values: Float32Array;
  /** How many cells are a number, or a word for a missing one. */
  readonly numbers: number;
  /** The columns of the first and the last of those. */
  readonly first: number;
  readonly last: number;
  /** The columns of the cells that are neither empty nor among those. */
  readonly words: readonly number[];
}

const MISSING = /^(?:-?nan|na|n\/a|#[A-Z][A-Z/0]+[!?]?|null|none|[-+]?inf(?:inity)?|-+)$/i;
/** A camera marks a reading outside its range with a sign in front, and people add the unit behind. */
const DECORATED = /^[<>*~]? ?([-+−\d.,e]{1,30})\s?(?:[°º]\s?[CF]?|℃|℉|K)?$/;

/** `23,456` could be thousands in a table, but no temperature is written so. */
export function decimalMarkOf(rows: readonly (readonly string[])[]): DecimalMark {
  const bare = rows
    .flatMap((cells) => cells.filter(Boolean).slice(0, 50))
    .map((cell) => DECORATED.exec(cell)?.[1] ?? "");
  const having = (mark: string) => bare.filter((cell) => cell.includes(mark)).length;
  return guessDecimalMark(bare) ?? (having(",") > having(".") ? "," : ".");
}

export function parseRow(cells: readonly string[], line: number, mark: DecimalMark): Row {
  const values = new Float32Array(cells.length).fill(Number.NaN);
  const words: number[] = [];
  const otherMark = mark === "." ? "," : ".";
  let [numbers, first, last] = [0, -1, -1];
  for (let column = 0; column < cells.length; column++) {
    const cell = cells[column];
    if (cell === "") continue;
    // A stray `23,456` among decimal points is no 23456.
    const value = cell.includes(otherMark) ? Number.NaN : numberIn(cell, mark);
    if (Number.isNaN(value) && !MISSING.test(cell)) {
      words.push(column);
      continue;
    }
    values[column] = value;
    if (numbers++ === 0) first = column;
    last = column;
  }
  return { line, cells: () => cells, values, numbers, first, last, words };
}

function numberIn(cell: string, mark: DecimalMark): number {
  const plain = parseNumber(cell, mark);
  return Number.isNaN(plain) ? parseNumber(DECORATED.exec(cell)?.[1] ?? "", mark) : plain;
}
