// From the caller's matrix to a copy in the kernels' memory.
import { copyInto } from "../../kernels/copy.js";
import { kernels } from "../../kernels/instance.js";
import { allocateArray, allocateCopy, isInKernelMemory, withScratch } from "../../kernels/memory.js";
import { allocateLargeZeros } from "../../kernels/threads.js";
import { checkCount } from "../checks.js";
import {
  badEntry,
  badIndex,
  checkRow,
  checkShape,
  type DenseMatrix,
  isNested,
  isSparse,
  type Matrix,
  type SparseMatrix,
} from "../matrix.js";
import { type Design, describeDesign } from "./design.js";

/** A design whose rows may have yet to be copied. Only the calling thread can do that. */
export interface PendingDesign {
  readonly design: Design;
  /** Copies rows `from` up to `to`. Absent if all are there. */
  readonly fetchRows?: (from: number, to: number) => void;
}

/** A piece of this many entries is still in the cache when it is searched. */
const ENTRIES_A_PIECE = 16_384;
/** Up to this share of entries, a sparse copy takes less time a pass and less memory than a dense one. */
const MOST_DENSITY = 0.27;

/**
 * Hands `work` a matrix of zeros to fill, which fits read where it is, without a copy. `work` must be synchronous,
 * and the matrix is gone when it returns.
 */
export function withMatrix<T>(rows: number, columns: number, work: (X: DenseMatrix) => T): T {
  checkCount("rows", rows, 0);
  checkCount("columns", columns, 0);
  return withScratch(() => work({ rows, columns, data: allocateLargeZeros(rows * columns) }));
}

/** Checks X and copies it into the kernels' memory, unless it is there already. */
export function loadDesign(X: Matrix): Design {
  const { design, fetchRows } = reserveDesign(X);
  fetchRows?.(0, design.rows);
  return design;
}

/** Checks the shape of X, and makes room for a copy. */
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
    copyInto(target, X.data.subarray(from * X.columns, to * X.columns));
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

/** A sparse copy of a dense X, if that is mostly zeros, such as pixels or indicators. */
export function loadNonzeros(X: Matrix): Design | undefined {
  const { rows, columns } = checkShape(X);
  const most = MOST_DENSITY * rows * columns;
  let entries = 0;
  const isMostlyZeros = everyPiece(X, (values) => {
    entries += countNonzeros(values);
    return entries <= most;
  });
  if (!isMostlyZeros) return undefined;
  const data = allocateEntries(X, entries);
  const indices = allocateArray(Int32Array, entries);
  const indptr = allocateArray(Int32Array, rows + 1);
  indptr[0] = 0;
  everyPiece(X, (values, first) => {
    for (let at = 0, row = first, next = indptr[first]; at < values.length; row++) {
      for (let j = 0; j < columns; j++, at++) {
        if (values[at] === 0) continue;
        data[next] = values[at];
        indices[next++] = j;
      }
      indptr[row + 1] = next;
    }
    return true;
  });
  return describeDesign({ rows, columns, data, indices, indptr });
}

function countNonzeros(values: Float64Array): number {
  let count = 0;
  for (let at = 0; at < values.length; at++) count += Number(values[at] !== 0);
  return count;
}

/** Hands the rows to `test` a few at a time, with the number of the first, for as long as it returns true. */
function everyPiece(X: Matrix, test: (values: Float64Array, first: number) => boolean): boolean {
  const { rows, columns } = checkShape(X);
  const pieceRows = Math.ceil(ENTRIES_A_PIECE / (columns + 1));
  const piece = new Float64Array(pieceRows * columns);
  for (let first = 0; first < rows; first += pieceRows) {
    const count = Math.min(pieceRows, rows - first);
    copyRows(X, first, first + count, piece);
    if (!test(piece.subarray(0, count * columns), first)) return false;
  }
  return true;
}
