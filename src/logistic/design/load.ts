// From the caller's matrix to a copy in the kernels' memory.
import { kernels } from "../../kernels/instance.js";
import { allocateArray, allocateCopy, isInKernelMemory } from "../../kernels/memory.js";
import { badEntry, badIndex, checkRow, checkShape, isNested, isSparse } from "../checks.js";
import type { Matrix, SparseMatrix } from "../matrix.js";
import { zeros } from "../vectors.js";
import { type Design, describeDesign } from "./design.js";

/** A design whose rows may have yet to be copied. Only the calling thread can do that. */
export interface PendingDesign {
  readonly design: Design;
  /** Copies rows `from` up to `to`. Absent if all are there. */
  readonly fetchRows?: (from: number, to: number) => void;
}

/** A piece of this many entries is still in the cache when a kernel reads it. */
const ENTRIES_A_PIECE = 16_384;

/** Checks X and copies it into the kernels' memory, unless it is there already. */
export function loadDesign(X: Matrix): Design {
  const { design, fetchRows } = reserveDesign(X);
  fetchRows?.(0, design.rows);
  return design;
}

/** Checks the shape of X, and makes room for an exact copy. */
export function reserveDesign(X: Matrix): PendingDesign {
  const { rows, columns } = checkShape(X);
  if (isSparse(X)) {
    const data = allocateEntries(X, X.data.length);
    data.set(X.data);
    return { design: describeDesign({ rows, columns, data, ...loadPattern(X) }) };
  }
  if (!isNested(X) && isInKernelMemory(X.data))
    return { design: describeDesign({ rows, columns, data: X.data }) };
  const data = allocateEntries(X, rows * columns);
  return {
    design: describeDesign({ rows, columns, data }),
    fetchRows: (from, to) => copyRows(X, from, to, data.subarray(from * columns)),
  };
}

/** Makes room for a float32 copy. Fetching rows adds to its `roundingErrors`, by the weights at that time. */
export function reserveRoundedDesign(X: Matrix, weights: Float64Array): PendingDesign {
  if (isSparse(X)) return reserveRoundedSparse(X, weights);
  const { rows, columns } = checkShape(X);
  const data = allocateArray(Float32Array, rows * columns);
  const roundingErrors = zeros(columns);
  const pieceRows = rowsAPiece(columns);
  const piece = allocateArray(Float64Array, pieceRows * columns);
  return {
    design: describeDesign({ rows, columns, data, roundingErrors }),
    fetchRows(from, to) {
      for (let first = from; first < to; first += pieceRows) {
        const count = Math.min(pieceRows, to - first);
        copyRows(X, first, first + count, piece);
        kernels().roundRows(
          piece.byteOffset,
          count,
          columns,
          weights.byteOffset + 8 * first,
          data.byteOffset + 4 * first * columns,
          roundingErrors.byteOffset,
        );
      }
    },
  };
}

function reserveRoundedSparse(X: SparseMatrix, weights: Float64Array): PendingDesign {
  const { rows, columns } = X;
  const data = allocateArray(Float32Array, X.data.length);
  const roundingErrors = zeros(columns);
  return {
    design: describeDesign({ rows, columns, data, roundingErrors, ...loadPattern(X) }),
    fetchRows(from, to) {
      for (let row = from; row < to; row++) roundSparseRow(X, row, weights[row], data, roundingErrors);
    },
  };
}

function roundSparseRow(
  { data, indices, indptr }: SparseMatrix,
  row: number,
  weight: number,
  target: Float32Array,
  errors: Float64Array,
): void {
  for (let k = indptr[row], end = indptr[row + 1]; k < end; k++) {
    const exact = data[k];
    const error = Math.fround(exact) - exact;
    target[k] = exact;
    if (error !== 0) errors[indices[k]] += weight * error * error;
  }
}

/** How many rows to copy at a time, if a kernel is to read them at once. A multiple of 4. */
export function rowsAPiece(columns: number): number {
  return 4 * Math.ceil(ENTRIES_A_PIECE / 4 / (columns + 1));
}

/** Room for entries of X, in its own precision. */
export function allocateEntries(X: Matrix, length: number): Float64Array | Float32Array {
  const isFloat32 = !isNested(X) && X.data instanceof Float32Array;
  return isFloat32 ? allocateArray(Float32Array, length) : allocateArray(Float64Array, length);
}

function loadPattern(X: SparseMatrix): Pick<SparseMatrix, "indices" | "indptr"> {
  const indices = allocateCopy(Int32Array, X.indices);
  if (indices.length > 0 && kernels().greatestIndex(indices.byteOffset, indices.length) >= X.columns)
    throw badIndex(X);
  return { indices, indptr: allocateCopy(Int32Array, X.indptr) };
}

/** Copies rows `from` up to `to` of a dense X to the start of `target`. */
export function copyRows(X: Matrix, from: number, to: number, target: Float64Array | Float32Array): void {
  if (!isNested(X)) {
    target.set(X.data.subarray(from * X.columns, to * X.columns));
    return;
  }
  const columns = X[0]?.length;
  for (let row = from, next = 0; row < to; row++) {
    const values = X[row];
    checkRow(values, columns, row);
    for (let j = 0; j < columns; j++) {
      const value = values[j];
      // A typed array would turn null and "" into 0.
      if (typeof value !== "number") throw badEntry(value, row, j);
      target[next++] = value;
    }
  }
}
