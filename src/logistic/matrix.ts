// The forms that X may have, and what is said when it has none of them.
import { InputError } from "../core/input-error.js";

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

export function isNested(X: Matrix): X is readonly (readonly number[])[] {
  return Array.isArray(X);
}

export function isSparse(X: Matrix): X is SparseMatrix {
  return "indptr" in X;
}

/** How many values X stores. Its shape must have been checked. */
export function countEntries(X: Matrix): number {
  return isNested(X) ? X.length * (X[0]?.length ?? 0) : X.data.length;
}

function badMatrix(problem: string, row?: number): InputError {
  return new InputError("bad-matrix", {
    at: row === undefined ? {} : { row: row + 1 },
    problem,
    remedy:
      "Pass X as an array of equally long rows, as { rows, columns, data }, or as { rows, columns, data, indices, indptr }.",
  });
}

/** The size of X, once its parts are known to agree. The entries are checked as they are read. */
export function checkShape(X: Matrix): { rows: number; columns: number } {
  if (typeof X !== "object" || X === null) throw badMatrix(`X is ${X}`);
  if (isNested(X)) {
    if (X.length > 0) checkRow(X[0], X[0]?.length, 0);
    return { rows: X.length, columns: X[0]?.length ?? 0 };
  }
  const { rows, columns, data } = X;
  if (![rows, columns, data?.length].every((count) => Number.isInteger(count) && count >= 0)) {
    throw badMatrix("X lacks `rows`, `columns` or `data`");
  }
  if (!ArrayBuffer.isView(data)) throw badMatrix("the `data` of X must be a Float64Array or a Float32Array");
  if (isSparse(X)) checkRowStarts(X);
  else if (data.length !== rows * columns) {
    throw badMatrix(`X has ${data.length} values, but ${rows} rows of ${columns} need ${rows * columns}`);
  }
  return { rows, columns };
}

export function checkRow(values: readonly number[], columns: number, row: number): void {
  if (typeof values !== "object" || values?.length === undefined) {
    throw badMatrix("this row of X is not an array (for one column, write [[1], [2]])", row);
  }
  if (values.length !== columns) {
    throw badMatrix(`found ${values.length} values, but the first row has ${columns}`, row);
  }
}

function checkRowStarts({ rows, data, indices, indptr }: SparseMatrix): void {
  if (indptr?.length !== rows + 1 || indptr[0] !== 0 || indptr[rows] !== data.length) {
    throw badMatrix(`\`indptr\` must have ${rows + 1} entries, from 0 up to the ${data.length} values of X`);
  }
  if (indices?.length !== data.length) throw badMatrix("`indices` and `data` differ in length");
  for (let row = 0; row < rows; row++) {
    if (!(indptr[row] <= indptr[row + 1])) throw badMatrix("`indptr` decreases", row);
  }
}

export function badIndex({ indices, columns }: SparseMatrix): InputError {
  const index = indices.find((column) => column < 0 || column >= columns);
  return badMatrix(`\`indices\` holds ${index}, but the columns are numbered from 0 to ${columns - 1}`);
}

export function badEntry(value: unknown, row: number, column: number): InputError {
  return new InputError("not-a-number", {
    at: { row: row + 1 },
    problem: `column ${column + 1} of X is ${typeof value === "string" ? `the text ${JSON.stringify(value)}` : value}`,
    remedy: "Every entry must be a finite number: convert it, fill it in, or leave the row out.",
  });
}

/** Says why arithmetic on X gave something that is not a number. */
export function explainNonFinite(X: Matrix): InputError {
  const { rows, columns } = checkShape(X);
  for (let row = 0; row < rows; row++) {
    const values = isNested(X) ? X[row] : storedValues(X, row);
    const position = values.findIndex((value) => !Number.isFinite(value));
    if (position < 0) continue;
    return badEntry(values[position], row, isSparse(X) ? X.indices[X.indptr[row] + position] : position);
  }
  return new InputError("overflow", {
    problem: `one of the ${columns} columns of X holds values so far apart that arithmetic on them overflows`,
    remedy: "Look for a huge number that stands for a missing value.",
  });
}

function storedValues(X: DenseMatrix, row: number): Float64Array | Float32Array {
  return isSparse(X)
    ? X.data.slice(X.indptr[row], X.indptr[row + 1])
    : X.data.slice(row * X.columns, (row + 1) * X.columns);
}
