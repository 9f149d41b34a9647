/** Row-major: row i, column j is `data[i * columns + j]`. */
export interface DenseMatrix {
  readonly rows: number;
  readonly columns: number;
  readonly data: Float64Array | Float32Array;
}

/** Compressed sparse rows: row i has `data[k]` in column `indices[k]`, for k from `indptr[i]` up to `indptr[i + 1]`. */
export interface SparseMatrix extends DenseMatrix {
  readonly indices: Int32Array;
  readonly indptr: Int32Array;
}

export type Matrix = readonly (readonly number[])[] | DenseMatrix | SparseMatrix;
