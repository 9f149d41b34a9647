import type { DenseMatrix, SparseMatrix } from "../../logistic/index.js";
import type { Feature } from "../../score/model.js";
import type { Block } from "../../score/terms.js";
import { positionalName, type SparsePairs } from "../table.js";

/** Rows are filled in blocks that stay in the cache while each column visits them. */
const BLOCK_CELLS = 8192;
/** Below this many cells, a dense matrix is cheap however empty it is. */
const SMALL_MATRIX_CELLS = 2 ** 18;

/** The design matrix, without an intercept; sparse where categories leave it mostly zero. */
export function toMatrix(
  { width, slots }: Block,
  rows: number,
  zeros = (length: number): Float64Array => new Float64Array(length),
): DenseMatrix | SparseMatrix {
  if (width > 4 * slots.length && rows * width > SMALL_MATRIX_CELLS) {
    return collectSparse(rows, width, rows * slots.length, (row, add) => {
      for (const { column, shifts, values } of slots)
        if (values[row] !== 0) add(shifts ? column + shifts[row] : column, values[row]);
    });
  }
  const data = zeros(rows * width);
  const blockRows = Math.max(16, Math.floor(BLOCK_CELLS / (width || 1)));
  for (let start = 0; start < rows; start += blockRows) {
    const end = Math.min(start + blockRows, rows);
    for (const { column, shifts, values } of slots) {
      for (let row = start, at = start * width + column; row < end; row++, at += width)
        data[shifts ? at + shifts[row] : at] = values[row];
    }
  }
  return { rows, columns: width, data };
}

/** A LIBSVM file's features, in order: index 7 is the feature `c7`. */
export function pairFeatures({ indices }: SparsePairs): Feature[] {
  return Array.from(Int32Array.from(new Set(indices)).sort(), (index) => ({ name: positionalName(index) }));
}

/** The design matrix of some rows of a LIBSVM file. Indexes that are none of the features are left out. */
export function pairsToMatrix(
  { data, indices, indptr }: SparsePairs,
  features: readonly Feature[],
  rows: Int32Array,
): SparseMatrix {
  const termOf = new Map(features.map(({ name }, term) => [Number(name.slice(1)), term]));
  return collectSparse(rows.length, features.length, data.length, (i, add) => {
    for (let k = indptr[rows[i]]; k < indptr[rows[i] + 1]; k++) {
      const term = termOf.get(indices[k]);
      if (term !== undefined) add(term, data[k]);
    }
  });
}

function collectSparse(
  rows: number,
  columns: number,
  mostEntries: number,
  visit: (row: number, add: (column: number, value: number) => void) => void,
): SparseMatrix {
  const data = new Float64Array(mostEntries);
  const indices = new Int32Array(mostEntries);
  const indptr = new Int32Array(rows + 1);
  let entries = 0;
  const add = (column: number, value: number) => {
    indices[entries] = column;
    data[entries++] = value;
  };
  for (let row = 0; row < rows; row++) {
    visit(row, add);
    indptr[row + 1] = entries;
  }
  return { rows, columns, data: data.subarray(0, entries), indices: indices.subarray(0, entries), indptr };
}
