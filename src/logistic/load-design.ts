// From the caller's matrix to a copy in the kernels' memory.
import { kernels } from "../kernels/instance.js";
import {
  type ArrayKind,
  allocateArray,
  isInKernelMemory,
  reservedBytes,
  withScratch,
} from "../kernels/memory.js";
import { runTasks } from "../kernels/threads.js";
import { badEntry, badIndex, checkRow, checkShape, isNested, isSparse } from "./checks.js";
import { type Design, describeDesign } from "./design.js";
import type { Matrix } from "./matrix.js";
import { addScaled, zeros } from "./vectors.js";

const BYTES_TOUCHED_A_TASK = 2 ** 20;
/** Rows wait to be rounded in two buffers, which stay in the cache. */
const ENTRIES_A_BUFFER = 65_536;
const TASKS_A_BUFFER = 4;

/** Checks X and copies it into the kernels' memory, unless it is there already. */
export function loadDesign(X: Matrix): Design {
  const { rows, columns } = checkShape(X);
  if (isNested(X)) {
    const data = allocateFilled(Float64Array, rows * columns, (array) => copyRows(X, 0, rows, array));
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
  return allocateFilled(kind, values.length, (array) => array.set(values));
}

/** The first use of a page costs ten times as much as copying into it: other threads do that from the far end. */
function allocateFilled<T extends ArrayBufferView>(
  kind: ArrayKind<T>,
  length: number,
  fill: (array: T) => void,
): T {
  const reserved = reservedBytes();
  const array = allocateArray(kind, length);
  const end = array.byteOffset + array.byteLength;
  runTasks(
    Math.floor((end - Math.max(reserved, array.byteOffset)) / BYTES_TOUCHED_A_TASK),
    ({ touchPages }, task) => touchPages(end - (task + 1) * BYTES_TOUCHED_A_TASK, BYTES_TOUCHED_A_TASK),
    () => fill(array),
  );
  return array;
}

/**
 * A float32 copy of a dense X, with its `roundingErrors` under the rows' weights, which sum to `total`. Only
 * this thread can read X, so it fetches the next rows while the others round the last.
 */
export function loadRoundedDesign(X: Matrix, weights: Float64Array, total: number): Design {
  const { rows, columns } = checkShape(X);
  const data = allocateArray(Float32Array, rows * columns + 1).subarray(0, -1);
  const roundingErrors = withScratch(() => {
    const taskRows = Math.ceil(ENTRIES_A_BUFFER / TASKS_A_BUFFER / columns);
    const bufferRows = TASKS_A_BUFFER * taskRows;
    let [ready, next] = [zeros(bufferRows * columns + 1), zeros(bufferRows * columns + 1)];
    const squares = Array.from({ length: TASKS_A_BUFFER }, () => zeros(columns + 1));
    const fetch = (from: number) => copyRows(X, from, Math.min(from + bufferRows, rows), next);
    fetch(0);
    for (let first = 0; first < rows; first += bufferRows) {
      [ready, next] = [next, ready];
      runTasks(
        TASKS_A_BUFFER,
        ({ roundRows }, task) => {
          const from = first + task * taskRows;
          roundRows(
            ready.byteOffset + 8 * task * taskRows * columns,
            Math.min(taskRows, rows - from),
            columns,
            weights.byteOffset + 8 * from,
            data.byteOffset + 4 * from * columns,
            squares[task].byteOffset,
          );
        },
        () => fetch(first + bufferRows),
      );
    }
    for (const part of squares.slice(1)) addScaled(squares[0], 1, part);
    return squares[0].slice(0, columns).map((square) => Math.sqrt(square / total));
  });
  // Values past the range of float32 are legal.
  return roundingErrors.every(Number.isFinite)
    ? describeDesign({ rows, columns, data, roundingErrors })
    : loadDesign(X);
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
