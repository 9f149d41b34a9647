import { allocateArray } from "../../kernels/memory.js";
import { checkShape } from "../checks.js";
import type { Matrix } from "../matrix.js";
import { type Design, describeDesign } from "./design.js";
import { allocateEntries, copyRows, rowsAPiece } from "./load.js";

/** Up to this share of entries, a sparse copy takes less time a pass and less memory than a dense one. */
const MOST_DENSITY = 0.27;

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
  const pieceRows = rowsAPiece(columns);
  const piece = new Float64Array(pieceRows * columns);
  for (let first = 0; first < rows; first += pieceRows) {
    const count = Math.min(pieceRows, rows - first);
    copyRows(X, first, first + count, piece);
    if (!test(piece.subarray(0, count * columns), first)) return false;
  }
  return true;
}
