import type { DecimalMark } from "../io/cells/numbers.js";

/** A column's cells, before anything is decided about their meaning. `columnValues` interprets them. */
export interface Column {
  readonly name: string;
  /** The value of each cell that is a plain number, and NaN for any other. */
  readonly numbers: Float64Array;
  /** For each cell, 0 if it is a plain number, else 1 + its index in `texts`. Absent if all are numbers. */
  readonly codes?: Int32Array;
  readonly texts: readonly string[];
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
  /** Absent for a workbook and for LIBSVM. */
  readonly delimiter?: string;
  /** The decimal mark that was given, or that the first rows prove. */
  readonly decimal?: DecimalMark;
  /** What was skipped or renamed, in sentences for the user. */
  readonly notes: readonly string[];
}

/** The name of a column that has none, counted from 1. */
export const positionalName = (position: number) => `c${position}`;

/** A cell as the file has it, but for the spelling of a plain number. */
export function cellAt(column: Column, row: number): number | string {
  const code = column.codes?.[row];
  return code ? column.texts[code - 1] : column.numbers[row];
}

/** The elements at some positions, in a new array of the same kind. */
export function pick<T extends Float64Array | Int32Array>(values: T, positions: Int32Array): T {
  const picked = values.slice(0, positions.length) as T;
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
