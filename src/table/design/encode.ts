import type { DenseMatrix, SparseMatrix } from "../../logistic/matrix.js";
import { positionalName, positionsWhere, type SparsePairs } from "../table.js";
import type { Level } from "./categories.js";

/** A column that a model uses: a number, or a category with a 0/1 term for each level but the first. */
export interface Feature {
  readonly name: string;
  readonly levels?: Level[];
}

/** A feature with its value in each row of a table: the number or the level's index, or NaN if missing. */
export interface Variable extends Feature {
  readonly values: Float64Array;
}

export interface MissingCount {
  readonly column: string;
  readonly rows: number;
}

/** Rows are filled in blocks that stay in the cache while each column visits them. */
const BLOCK_CELLS = 8192;
/** Below this many cells, a dense matrix is cheap however empty it is. */
const SMALL_MATRIX_CELLS = 2 ** 18;

export function termNames(features: readonly Feature[]): string[] {
  return features.flatMap(({ name, levels }) => levels?.slice(1).map((level) => `${name}=${level}`) ?? name);
}

/** The rows in which no variable is missing, and how many rows each variable misses. */
export function completeRows(
  variables: readonly Variable[],
  rowCount: number,
): { rows: Int32Array; missing: MissingCount[] } {
  const isIncomplete = new Uint8Array(rowCount);
  const missing = variables.map(({ name, values }) => {
    let rows = 0;
    for (let row = 0; row < rowCount; row++) {
      if (!Number.isNaN(values[row])) continue;
      isIncomplete[row] = 1;
      rows++;
    }
    return { column: name, rows };
  });
  return {
    rows: positionsWhere(rowCount, (row) => !isIncomplete[row]),
    missing: missing.filter(({ rows }) => rows > 0).sort((a, b) => b.rows - a.rows),
  };
}

/** The design matrix of some complete rows, without an intercept; sparse where categories leave it mostly zero. */
export function encodeVariables(
  variables: readonly Variable[],
  rows: Int32Array,
): DenseMatrix | SparseMatrix {
  const firstTerms: number[] = [];
  let columns = 0;
  for (const { levels } of variables) {
    firstTerms.push(columns);
    columns += levels ? levels.length - 1 : 1;
  }
  const isSparse = columns > 4 * variables.length && rows.length * columns > SMALL_MATRIX_CELLS;
  return (isSparse ? encodeSparse : encodeDense)(variables, rows, firstTerms, columns);
}

function encodeDense(
  variables: readonly Variable[],
  rows: Int32Array,
  firstTerms: number[],
  columns: number,
): DenseMatrix {
  const data = new Float64Array(rows.length * columns);
  const blockRows = Math.max(16, Math.floor(BLOCK_CELLS / (columns || 1)));
  for (let start = 0; start < rows.length; start += blockRows) {
    const end = Math.min(start + blockRows, rows.length);
    for (let j = 0; j < variables.length; j++) {
      const { values, levels } = variables[j];
      for (let i = start, at = start * columns + firstTerms[j]; i < end; i++, at += columns) {
        const value = values[rows[i]];
        if (!levels) data[at] = value;
        else if (value > 0) data[at + value - 1] = 1;
      }
    }
  }
  return { rows: rows.length, columns, data };
}

function encodeSparse(
  variables: readonly Variable[],
  rows: Int32Array,
  firstTerms: number[],
  columns: number,
): SparseMatrix {
  return collectSparse(rows, columns, rows.length * variables.length, (row, add) => {
    for (let j = 0; j < variables.length; j++) {
      const value = variables[j].values[row];
      if (value === 0) continue;
      if (variables[j].levels) add(firstTerms[j] + value - 1, 1);
      else add(firstTerms[j], value);
    }
  });
}

/** A LIBSVM file's features, in order: index 7 is the feature `c7`. */
export function pairFeatures({ indices }: SparsePairs): Feature[] {
  return Array.from(Int32Array.from(new Set(indices)).sort(), (index) => ({ name: positionalName(index) }));
}

/** The design matrix of a LIBSVM file. Indexes that are none of the features are left out. */
export function encodePairs(
  { data, indices, indptr }: SparsePairs,
  features: readonly Feature[],
  rows: Int32Array,
): SparseMatrix {
  const termOf = new Map(features.map(({ name }, term) => [Number(name.slice(1)), term]));
  return collectSparse(rows, features.length, data.length, (row, add) => {
    for (let k = indptr[row]; k < indptr[row + 1]; k++) {
      const term = termOf.get(indices[k]);
      if (term !== undefined) add(term, data[k]);
    }
  });
}

function collectSparse(
  rows: Int32Array,
  columns: number,
  mostEntries: number,
  visit: (row: number, add: (column: number, value: number) => void) => void,
): SparseMatrix {
  const [data, indices] = [new Float64Array(mostEntries), new Int32Array(mostEntries)];
  const indptr = new Int32Array(rows.length + 1);
  let entries = 0;
  const add = (column: number, value: number) => {
    indices[entries] = column;
    data[entries++] = value;
  };
  for (let i = 0; i < rows.length; i++) {
    visit(rows[i], add);
    indptr[i + 1] = entries;
  }
  return {
    rows: rows.length,
    columns,
    data: data.subarray(0, entries),
    indices: indices.subarray(0, entries),
    indptr,
  };
}
