import { kernels, MAXIMUM_PAGES, PAGE_BYTES } from "../kernels/instance.js";
import {
  type ArrayKind,
  allocate,
  allocateArray,
  allocateCopy,
  allocateZeros,
  isInKernelMemory,
  type Pointer,
  reservedBytes,
} from "../kernels/memory.js";
import { runTasks } from "../kernels/threads.js";
import { badEntry, badIndex, checkRow, checkShape, isNested, isSparse } from "./checks.js";
import type { DenseMatrix, Matrix } from "./matrix.js";
import { zeros } from "./vectors.js";

/** The matrix X in the kernels' memory. It lasts until the enclosing `withScratch` returns. */
export interface Design extends DenseMatrix {
  /** Both are absent from a dense matrix. */
  readonly indices?: Int32Array;
  readonly indptr?: Int32Array;
  /** The standardised matrix Z has (x − centres[j])·factors[j] in column j. `standardize` fills both in. */
  readonly centres: Float64Array;
  readonly factors: Float64Array;
  readonly blockRows: number;
  /** The same facts, as the kernels' class `Design`. */
  readonly pointer: Pointer;
}

/** So many float64 numbers leave room in a first-level cache for the coefficients and the gradient. */
const BLOCK_ENTRIES = 1024;
const MOST_BLOCK_ROWS = 32;
const BYTES_A_TASK = 2 ** 21;
/** A sparse copy is worth having if it takes no more than this share of the dense matrix's bytes. */
const MOST_SPARSE_SHARE = 0.4;
const BYTES_A_SPARSE_ENTRY = 12;

/** Checks X and copies it into the kernels' memory, unless it is there already. */
export function loadDesign(X: Matrix): Design {
  const { rows, columns } = checkShape(X);
  if (isNested(X)) {
    const data = allocateLarge(Float64Array, rows * columns);
    copyNestedRows(X, 0, rows, data);
    return describeDesign({ rows, columns, data });
  }
  if (!isSparse(X)) {
    const data = X.data instanceof Float32Array ? adopt(Float32Array, X.data) : adopt(Float64Array, X.data);
    return describeDesign({ rows, columns, data });
  }
  const indices = adopt(Int32Array, X.indices);
  if (indices.length > 0 && kernels().greatestIndex(indices.byteOffset, indices.length) >= columns) {
    throw badIndex(X);
  }
  const data = adopt(Float64Array, X.data);
  return describeDesign({ rows, columns, data, indices, indptr: adopt(Int32Array, X.indptr) });
}

function adopt<T extends Float64Array | Float32Array | Int32Array>(
  kind: ArrayKind<T>,
  values: ArrayLike<number>,
): T {
  if (values instanceof kind && isInKernelMemory(values)) return values;
  const array = allocateLarge(kind, values.length);
  array.set(values);
  return array;
}

/** The first use of a page costs ten times as much as copying into it, and can be shared among threads. */
function allocateLarge<T extends ArrayBufferView>(kind: ArrayKind<T>, length: number): T {
  const reserved = reservedBytes();
  const array = allocateArray(kind, length);
  const fresh = Math.max(reserved, array.byteOffset);
  const tasks = Math.floor((array.byteOffset + array.byteLength - fresh) / BYTES_A_TASK);
  runTasks(tasks, ({ touchPages }, task) => touchPages(fresh + task * BYTES_A_TASK, BYTES_A_TASK));
  return array;
}

/** Copies rows `from` up to `to` to the start of `target`. A typed array would turn null and "" into 0. */
export function copyNestedRows(
  X: readonly (readonly number[])[],
  from: number,
  to: number,
  target: Float64Array,
): void {
  const columns = X[0]?.length;
  for (let row = from, next = 0; row < to; row++) {
    const values = X[row];
    checkRow(values, columns, row);
    for (let j = 0; j < columns; j++) {
      const value = values[j];
      if (typeof value !== "number") throw badEntry(value, row, j);
      target[next++] = value;
    }
  }
}

/** Describes arrays that are in the kernels' memory. */
export function describeDesign(
  matrix: Omit<Design, "centres" | "factors" | "blockRows" | "pointer">,
): Design {
  const { rows, columns, data, indices, indptr } = matrix;
  const fitting = 4 * Math.ceil(BLOCK_ENTRIES / 4 / (columns + 1));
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
  return { rows, columns, data, indices, indptr, centres, factors, blockRows, pointer };
}

/** Room for one task to work on a block of rows: its scores, one more row of numbers, and a float64 copy. */
export function allocateBlockScratch({ blockRows, columns, data }: Design, outputs: number): Pointer {
  const copied = data instanceof Float32Array ? columns : 0;
  return allocate(8 * (blockRows * (outputs + 1 + copied) + 4));
}

/** The first row of each of `count` equal parts, then the end. Parts begin at multiples of 4, as kernels expect. */
export function splitRows(rows: number, count: number): number[] {
  const parts = Math.max(1, Math.min(Math.floor(count), rows >> 2));
  return Array.from({ length: parts + 1 }, (_, part) =>
    part === parts ? rows : 4 * Math.floor((part * rows) / parts / 4),
  );
}

/** A sparse copy of a dense matrix that is mostly zeros, such as pixels or indicators, if there is room for one. */
export function withoutZeros({ rows, columns, data: dense, indptr: isSparse }: Design): Design | undefined {
  if (isSparse) return undefined;
  const room = Math.min(MOST_SPARSE_SHARE * dense.byteLength, (MAXIMUM_PAGES * PAGE_BYTES - allocate(0)) / 2);
  const most = room / BYTES_A_SPARSE_ENTRY;
  let entries = 0;
  for (let at = 0; at < dense.length && entries <= most; at++) entries += Number(dense[at] !== 0);
  if (entries > most) return undefined;
  const data = allocateArray(Float64Array, entries);
  const indices = allocateArray(Int32Array, entries);
  const indptr = allocateZeros(Int32Array, rows + 1);
  for (let row = 0, at = 0, next = 0; row < rows; row++) {
    for (let j = 0; j < columns; j++, at++) {
      if (dense[at] === 0) continue;
      data[next] = dense[at];
      indices[next++] = j;
    }
    indptr[row + 1] = next;
  }
  return describeDesign({ rows, columns, data, indices, indptr });
}

/** A copy of some rows, standardised as the whole is. */
export function selectRows(design: Design, chosen: readonly number[]): Design {
  const { columns, data, indices, indptr } = design;
  const startOf = (row: number) => (indptr ? indptr[row] : row * columns);
  const starts = allocateArray(Int32Array, chosen.length + 1);
  starts[0] = 0;
  for (const [i, row] of chosen.entries()) starts[i + 1] = starts[i] + startOf(row + 1) - startOf(row);
  const gather = <T extends Float64Array | Float32Array | Int32Array>(source: T, target: T): T => {
    const { copyBytes } = kernels();
    const [from, to, size] = [source.byteOffset, target.byteOffset, source.BYTES_PER_ELEMENT];
    for (let i = 0; i < chosen.length; i++) {
      copyBytes(to + starts[i] * size, from + startOf(chosen[i]) * size, (starts[i + 1] - starts[i]) * size);
    }
    return target;
  };
  const entries = starts[chosen.length];
  const part = describeDesign({
    rows: chosen.length,
    columns,
    data: gather(
      data,
      data instanceof Float32Array
        ? allocateArray(Float32Array, entries)
        : allocateArray(Float64Array, entries),
    ),
    indices: indices && gather(indices, allocateArray(Int32Array, entries)),
    indptr: indptr && starts,
  });
  part.centres.set(design.centres);
  part.factors.set(design.factors);
  return part;
}
