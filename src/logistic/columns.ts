import { withScratch } from "../kernels/memory.js";
import { explainNonFinite } from "./checks.js";
import { loadDesign } from "./design/load.js";
import type { Matrix } from "./matrix.js";

/** The columns of any kind of matrix, checked and dense, for code that is to be read rather than be fast. */
export function toColumns(X: Matrix): Float64Array[] {
  return withScratch(() => {
    const { rows, columns, data, indices, indptr } = loadDesign(X);
    if (!data.every(Number.isFinite)) throw explainNonFinite(X);
    const result = Array.from({ length: columns }, () => new Float64Array(rows));
    for (let row = 0, at = 0; row < rows; row++) {
      const end = indptr ? indptr[row + 1] : at + columns;
      for (; at < end; at++) result[indices ? indices[at] : at % columns][row] += data[at];
    }
    return result;
  });
}
