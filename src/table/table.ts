import type { DecimalMark } from "../io/cells/numbers.js";

/** A column's cells, before anything is decided about their meaning. `columnValues` interprets them. */
export interface Column {
  readonly name: string;
  /** The value of each cell that is a plain number, and NaN for any other. */
  readonly numbers: Float64Array;
  /** How many decimals each plain number was written with, so that the codes 250.1 and 250.10 can be told apart. */
  readonly places?: Uint8Array;
  /** For each cell, 0 if it is a plain number, else 1 + its index in `texts`. Absent if all are numbers. */
  readonly codes?: Int32Array;
  readonly texts: readonly string[];
  /** Of a column that was joined: how its own table writes numbers. */
  readonly source?: Pick<Table, "delimiter" | "decimal">;
}

/** LIBSVM's `index:value` pairs, as compressed sparse rows whose `indices` are those of the file. */
export interface SparsePairs {
  readonly data: Float64Array;
  readonly indices: Int32Array;
  readonly indptr: Int32Array;
}

export interface Table {
  /** The file's name, for messages. */
  readonly name?: string;
  readonly rows: number;
  /** Where each row is in the file, counted from 1. */
  readonly rowNumbers: Int32Array;
  /** Of a LIBSVM file, only the label. */
  readonly columns: readonly Column[];
  readonly pairs?: SparsePairs;
  /** False if the columns are named by position: `c1`, `c2`… */
  readonly header: boolean;
  /** Absent for a workbook, for LIBSVM and for an array of objects. */
  readonly delimiter?: string;
  /** The decimal mark that was given, or that the first rows prove. */
  readonly decimal?: DecimalMark;
  readonly isDecimalGiven?: boolean;
  /** What was skipped or renamed, in sentences for the user. */
  readonly notes: readonly string[];
}

/** The only text that keeps its quotes in `Column.texts`, since without them it would be missing. */
export const QUOTED_NA = '"NA"';

/** The name of a column that has none, counted from 1. */
export const positionalName = (position: number) => `c${position}`;

/** A cell as the file has it, but for the spelling of a plain number. */
export function cellAt(column: Column, row: number): number | string {
  const code = column.codes?.[row];
  if (!code) return column.numbers[row];
  return column.texts[code - 1] === QUOTED_NA ? "NA" : column.texts[code - 1];
}

/** A plain number as it was written. */
export function spellingAt({ numbers, places }: Column, row: number): string {
  return places?.[row] ? numbers[row].toFixed(places[row]) : String(numbers[row]);
}

/** Some rows of a table, in the order given. */
export function takeRows(table: Table, rows: Int32Array): Table {
  const columns = table.columns.map((column) => ({
    ...column,
    numbers: pick(column.numbers, rows),
    places: column.places && pick(column.places, rows),
    codes: column.codes && pick(column.codes, rows),
  }));
  return { ...table, rows: rows.length, rowNumbers: pick(table.rowNumbers, rows), columns };
}

/** The elements at some positions, in a new array of the same kind. */
export function pick<T extends Float64Array | Int32Array | Uint8Array>(values: T, positions: Int32Array): T {
  const picked = new (values.constructor as new (length: number) => T)(positions.length);
  for (let i = 0; i < positions.length; i++) picked[i] = values[positions[i]];
  return picked;
}

/** The positions below `count` that pass a test. */
export function positionsWhere(count: number, passes: (position: number) => boolean): Int32Array {
  const positions = new Int32Array(count);
  let found = 0;
  for (let position = 0; position < count; position++) if (passes(position)) positions[found++] = position;
  return positions.subarray(0, found);
}
