// Some of a design's columns or rows, and copies of a design with other columns.
import { allocateArray, allocateCopy, allocateZeros, withScratch } from "../../kernels/memory.js";
import { runTasks } from "../../kernels/threads.js";
import { type DenseMatrix, explainNonFinite, type Matrix, type SparseMatrix } from "../matrix.js";
import { type Design, describeDesign, type StoredMatrix, splitRows } from "./design.js";
import { allocateEntries, loadDesign } from "./load.js";

const GATHERING_TASKS = 8;

/** The given rows of X, in the kernels' memory, with any `added` columns after its own. */
export function takeRows(
  X: Matrix,
  rows: Int32Array,
  added: readonly ArrayLike<number>[] = [],
): DenseMatrix | SparseMatrix {
  const { data: oldData, columns: oldColumns, indices: oldIndices, indptr: oldIndptr } = loadDesign(X);
  const stored = oldIndptr ? selectRowStarts(oldIndptr, rows)[rows.length] : rows.length * oldColumns;
  const data = allocateArray(Float64Array, stored + rows.length * added.length);
  const indices = allocateArray(Int32Array, oldIndices ? data.length : 0);
  const indptr = allocateZeros(Int32Array, rows.length + 1);
  for (let i = 0, next = 0; i < rows.length; i++) {
    const from = oldIndptr ? oldIndptr[rows[i]] : rows[i] * oldColumns;
    const to = oldIndptr ? oldIndptr[rows[i] + 1] : from + oldColumns;
    for (let at = from; at < to; at++, next++) {
      data[next] = oldData[at];
      if (oldIndices) indices[next] = oldIndices[at];
    }
    for (let j = 0; j < added.length; j++, next++) {
      data[next] = added[j][i];
      if (oldIndices) indices[next] = oldColumns + j;
    }
    indptr[i + 1] = next;
  }
  return {
    rows: rows.length,
    columns: oldColumns + added.length,
    data,
    ...(oldIndices && { indices, indptr }),
  };
}

/** The columns of any kind of matrix, checked and dense, for code that is to be read rather than be fast. */
export function toColumns(X: Matrix): Float64Array[] {
  return withScratch(() => {
    const design = loadDesign(X);
    const { data } = design;
    for (let at = 0; at < data.length; at++) if (!Number.isFinite(data[at])) throw explainNonFinite(X);
    return readColumns(design, [...Array(design.columns).keys()]);
  });
}

export function readColumns(matrix: StoredMatrix, wanted: readonly number[]): Float64Array[] {
  const { rows, columns, data, indices, indptr } = matrix;
  const result = wanted.map(() => new Float64Array(rows));
  const places = placesOf(wanted, columns);
  for (let row = 0; row < rows; row++) {
    if (indices && indptr) {
      for (let k = indptr[row]; k < indptr[row + 1]; k++)
        if (places[indices[k]] >= 0) result[places[indices[k]]][row] += data[k];
    } else {
      for (let i = 0; i < wanted.length; i++) result[i][row] = data[row * columns + wanted[i]];
    }
  }
  return result;
}

/** For each column, its place among the chosen ones, or −1. */
function placesOf(chosen: readonly number[], columns: number): Int32Array {
  const places = new Int32Array(columns).fill(-1);
  for (const [place, j] of chosen.entries()) places[j] = place;
  return places;
}

/** A float64 copy in which each of the `chosen` columns holds its `values`. */
export function replaceColumns(
  design: Design,
  chosen: readonly number[],
  values: readonly Float64Array[],
): Design {
  const { rows, columns, indices: oldIndices, indptr: oldIndptr } = design;
  if (!oldIndices || !oldIndptr) {
    const data = allocateCopy(Float64Array, design.data);
    for (let row = 0; row < rows; row++)
      for (let i = 0; i < chosen.length; i++) data[row * columns + chosen[i]] = values[i][row];
    return describeDesign({ ...design, data });
  }
  const places = placesOf(chosen, columns);
  const data = allocateArray(Float64Array, design.data.length + rows * chosen.length);
  const indices = allocateArray(Int32Array, data.length);
  const indptr = allocateZeros(Int32Array, rows + 1);
  for (let row = 0, next = 0; row < rows; row++) {
    for (let k = oldIndptr[row]; k < oldIndptr[row + 1]; k++) {
      data[next] = design.data[k];
      indices[next] = oldIndices[k];
      if (places[oldIndices[k]] < 0) next++;
    }
    for (let i = 0; i < chosen.length; i++, next++) {
      data[next] = values[i][row];
      indices[next] = chosen[i];
    }
    indptr[row + 1] = next;
  }
  return describeDesign({ ...design, data: data.subarray(0, indptr[rows]), indices, indptr });
}

/** A copy of some rows, standardised as the whole is. Its `norms` are left to the caller. */
export function selectRows(design: Design, chosen: Int32Array): Design {
  const { columns } = design;
  const rows = chosen.length;
  const indptr = design.indptr && selectRowStarts(design.indptr, chosen);
  const entries = indptr ? indptr[rows] : rows * columns;
  const part = describeDesign({
    ...design,
    rows,
    data: allocateEntries(design, entries),
    indices: indptr && allocateArray(Int32Array, entries),
    indptr,
  });
  const bounds = splitRows(rows, GATHERING_TASKS);
  runTasks(bounds.length - 1, ({ gatherRows }, task) =>
    gatherRows(design.pointer, chosen.byteOffset, bounds[task], bounds[task + 1], part.pointer),
  );
  return part;
}

function selectRowStarts(indptr: Int32Array, chosen: Int32Array): Int32Array {
  const starts = allocateZeros(Int32Array, chosen.length + 1);
  for (const [i, row] of chosen.entries()) starts[i + 1] = starts[i] + indptr[row + 1] - indptr[row];
  return starts;
}
