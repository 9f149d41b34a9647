import { allocate, allocateCopy, type Pointer } from "../../kernels/memory.js";
import type { DenseMatrix } from "../matrix.js";
import { rowArray, zeros } from "../vectors.js";

/** Values in the kernels' memory. Both `indices` and `indptr` are absent from a dense matrix. */
export interface StoredMatrix extends DenseMatrix {
  readonly indices?: Int32Array;
  readonly indptr?: Int32Array;
}

/** A column to which multiples of others were added, to leave only what is its own: see ./recode.ts. */
export interface Remainder {
  /** Terms count from the intercept, so column j is term j + 1. */
  readonly term: number;
  /** For each term. Its own is 0. */
  readonly multiples: Float64Array;
}

/** The matrix X as the solver sees it. It lasts until the enclosing `withScratch` returns. */
export interface Design extends StoredMatrix {
  readonly hasIntercept: boolean;
  /** The share of its size by which a value may have been rounded before it came here. */
  readonly rounding: number;
  /** What was subtracted from each of the caller's columns. It is 0 unless the column lay far from 0. */
  readonly origins: Float64Array;
  /** In the order in which they were made. */
  readonly remainders: readonly Remainder[];
  /** The standardised matrix Z has (x − centres[j])·factors[j] in column j. A factor of 0 leaves a column out. */
  readonly centres: Float64Array;
  readonly factors: Float64Array;
  /** 1 + ‖z‖² of each standardised row. Empty until `standardize` has run. */
  readonly norms: Float64Array;
  /** How many rows the kernels take at a time. */
  readonly blockRows: number;
  /** The same facts, as the kernels' class `Design`. */
  readonly pointer: Pointer;
}

/** So much of X stays in a first-level cache between its two products. */
const BLOCK_BYTES = 32_768;
const MOST_BLOCK_ROWS = 128;

/** Completes a design. It gets its own copy of the centres and factors, and shares all else. */
export function describeDesign(matrix: StoredMatrix & Partial<Design>): Design {
  const { rows, columns, data, indices, indptr } = matrix;
  const isFloat32 = data instanceof Float32Array;
  const fitting = 4 * Math.ceil(BLOCK_BYTES / data.BYTES_PER_ELEMENT / 4 / (columns + 1));
  const blockRows = indptr ? MOST_BLOCK_ROWS : Math.min(fitting, MOST_BLOCK_ROWS);
  // The kernels read these in pairs.
  const centres = zeros(columns + 1).subarray(0, columns);
  const factors = zeros(columns + 1).subarray(0, columns);
  centres.set(matrix.centres ?? []);
  factors.set(matrix.factors ?? []);
  const addresses = [indices, indptr, centres, factors].map((array) => array?.byteOffset ?? 0);
  const fields = [columns, blockRows, data.byteOffset, Number(isFloat32), ...addresses];
  return {
    rows,
    columns,
    data,
    indices,
    indptr,
    hasIntercept: matrix.hasIntercept ?? true,
    rounding: matrix.rounding ?? (isFloat32 ? 1e-7 : 1e-14),
    origins: matrix.origins ?? new Float64Array(columns),
    remainders: matrix.remainders ?? [],
    centres,
    factors,
    norms: matrix.norms ?? rowArray(0),
    blockRows,
    pointer: allocateCopy(Uint32Array, fields).byteOffset,
  };
}

/** The same values, with the coefficients of some columns held at 0. */
export function withoutColumns(design: Design, columns: Iterable<number>): Design {
  const reduced = describeDesign(design);
  for (const j of columns) reduced.factors[j] = 0;
  return reduced;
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
