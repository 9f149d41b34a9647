import { allocate, allocateCopy, type Pointer } from "../../kernels/memory.js";
import type { DenseMatrix } from "../matrix.js";
import { zeros } from "../vectors.js";

/** The matrix X in the kernels' memory. It lasts until the enclosing `withScratch` returns. */
export interface Design extends DenseMatrix {
  /** Both are absent from a dense matrix. */
  readonly indices?: Int32Array;
  readonly indptr?: Int32Array;
  /** The standardised matrix Z has (x − centres[j])·factors[j] in column j. `standardize` fills both in. */
  readonly centres: Float64Array;
  readonly factors: Float64Array;
  /** If `data` is a float32 copy of float64 values: the mean square of each column's errors, or a little more. */
  readonly roundingErrors?: Float64Array;
  readonly blockRows: number;
  /** The same facts, as the kernels' class `Design`. */
  readonly pointer: Pointer;
}

/** So much of X leaves room in a first-level cache for the coefficients and the gradient. */
const BLOCK_BYTES = 8192;
const MOST_BLOCK_ROWS = 64;

/** Describes arrays that are in the kernels' memory. */
export function describeDesign(
  matrix: Omit<Design, "centres" | "factors" | "blockRows" | "pointer">,
): Design {
  const { rows, columns, data, indices, indptr, roundingErrors } = matrix;
  const fitting = 4 * Math.ceil(BLOCK_BYTES / data.BYTES_PER_ELEMENT / 4 / (columns + 1));
  const blockRows = indptr ? MOST_BLOCK_ROWS : Math.min(fitting, MOST_BLOCK_ROWS);
  const centres = zeros(columns + 1).subarray(0, columns);
  const factors = zeros(columns + 1).subarray(0, columns);
  const fields = [
    columns,
    blockRows,
    data.byteOffset,
    Number(data instanceof Float32Array),
    indices?.byteOffset ?? 0,
    indptr?.byteOffset ?? 0,
    centres.byteOffset,
    factors.byteOffset,
  ];
  const pointer = allocateCopy(Uint32Array, fields).byteOffset;
  return { rows, columns, data, indices, indptr, roundingErrors, centres, factors, blockRows, pointer };
}

/** Room for one task to work on a block of rows: its scores, and one more number a row. */
export function allocateBlockScratch({ blockRows }: Design, outputs: number): Pointer {
  return allocate(8 * blockRows * (outputs + 1));
}

/** The first row of each of `count` equal parts, then the end. Parts begin at multiples of 4, as kernels expect. */
export function splitRows(rows: number, count: number): number[] {
  const parts = Math.max(1, Math.min(Math.floor(count), rows >> 2));
  const bounds = [];
  for (let part = 0; part < parts; part++) bounds.push(4 * Math.floor((part * rows) / parts / 4));
  bounds.push(rows);
  return bounds;
}
