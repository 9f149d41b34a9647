import { MAXIMUM_PAGES, PAGE_BYTES } from "../kernels/instance.js";
import { allocate, allocateArray, allocateZeros } from "../kernels/memory.js";
import { type Design, describeDesign } from "./design.js";

/** A sparse copy makes passes faster if no more than this share of the entries are stored. */
const MOST_DENSITY = 0.27;
const BYTES_A_SPARSE_ENTRY = 12;

/** A sparse copy of a dense matrix that is mostly zeros, such as pixels or indicators, if there is room for one. */
export function withoutZeros({ rows, columns, data: dense, indptr: isSparse }: Design): Design | undefined {
  if (isSparse) return undefined;
  const room = (MAXIMUM_PAGES * PAGE_BYTES - allocate(0)) / 2;
  const most = Math.min(MOST_DENSITY * dense.length, room / BYTES_A_SPARSE_ENTRY);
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
