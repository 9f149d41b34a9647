import { at, loadPair } from "./vectors";

/** The matrix X, as src/logistic/design/design.ts lays it out. It is only ever viewed, never constructed. */
export class Design {
  columns: i32 = 0;
  /** How many rows to take at a time, so that they stay in the cache. A multiple of 4. */
  blockRows: i32 = 0;
  data: usize = 0;
  isFloat32: i32 = 0;
  /** Both 0 for a dense matrix. */
  indices: usize = 0;
  indptr: usize = 0;
  /** Column j is standardised as (x − centres[j])·factors[j]. A sparse matrix has no centres but 0. */
  centres: usize = 0;
  factors: usize = 0;
}

export function integerAt(integers: usize, index: i32): i32 {
  return load<i32>(integers + ((index as usize) << 2));
}

export function entryAt<X>(data: usize, index: i32): f64 {
  return load<X>(data + index * sizeof<X>()) as f64;
}

/** Stored entry k of a sparse matrix, standardised. For loops that are too light to be compiled for each type. */
export function standardEntry(design: Design, k: i32): f64 {
  const x = design.isFloat32 ? entryAt<f32>(design.data, k) : entryAt<f64>(design.data, k);
  return x * load<f64>(at(design.factors, integerAt(design.indices, k)));
}

/** Where a row of a dense matrix begins. */
export function rowAddress(design: Design, row: i32): usize {
  return design.data + (((row * design.columns) as usize) << (design.isFloat32 ? 2 : 3));
}

/**
 * Brings rows of a dense matrix into the cache. WebAssembly cannot prefetch, but the processor does for loads in
 * plain order. Done before each block, this halves the time of a pass over 100,000 × 200.
 */
export function prefetchRows(design: Design, first: i32, count: i32): void {
  const end = rowAddress(design, first + count);
  for (let line = rowAddress(design, first); line < end; line += 64) load<i32>(line);
}

/** Entries j and j + 1 of a row of type T, standardised, where `offset` is 8j. */
export function standardPair<T>(x: usize, centres: usize, factors: usize, offset: usize): v128 {
  const pair = inline.always(loadPair<T>(x + (sizeof<T>() == 8 ? offset : offset >> 1)));
  return f64x2.mul(f64x2.sub(pair, v128.load(centres + offset)), v128.load(factors + offset));
}

/** The greatest of the indexes, read as unsigned, so that a negative one is too large as well. */
export function greatestIndex(indices: usize, count: i32): f64 {
  let greatest = i32x4.splat(0);
  let k = 0;
  for (; k + 4 <= count; k += 4) greatest = i32x4.max_u(greatest, v128.load(indices + ((k as usize) << 2)));
  for (; k < count; k++) greatest = i32x4.max_u(greatest, i32x4.splat(integerAt(indices, k)));
  greatest = i32x4.max_u(greatest, v128.shuffle<i32>(greatest, greatest, 2, 3, 0, 1));
  return max(i32x4.extract_lane(greatest, 0) as u32, i32x4.extract_lane(greatest, 1) as u32) as f64;
}

/** Row i of `part` ← row chosen[i] of `design`, for i from `from` up to `to`. A sparse part has its `indptr`. */
export function gatherRows(designAt: usize, chosen: usize, from: i32, to: i32, partAt: usize): void {
  const design = changetype<Design>(designAt);
  const part = changetype<Design>(partAt);
  for (let i = from; i < to; i++) {
    const row = integerAt(chosen, i);
    if (!design.indptr) {
      memory.copy(rowAddress(part, i), rowAddress(design, row), rowAddress(design, 1) - design.data);
      continue;
    }
    const source = integerAt(design.indptr, row);
    const target = integerAt(part.indptr, i);
    const count = integerAt(part.indptr, i + 1) - target;
    const size = design.isFloat32 ? 4 : 8;
    memory.copy(part.data + size * target, design.data + size * source, size * count);
    memory.copy(part.indices + 4 * target, design.indices + 4 * source, 4 * count);
  }
}
