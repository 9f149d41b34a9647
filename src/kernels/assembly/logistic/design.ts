import { addTo, at, loadLanes } from "./vectors";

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
  /** Column j is standardised as (x − centres[j])·factors[j]. */
  centres: usize = 0;
  factors: usize = 0;
}

export function integerAt(integers: usize, index: i32): i32 {
  return load<i32>(integers + ((index as usize) << 2));
}

export function entryAt<X>(data: usize, index: i32): f64 {
  return load<X>(data + index * sizeof<X>()) as f64;
}

/** A stored entry of a sparse matrix, for loops that are too light to be compiled for each type. */
export function storedEntry(data: usize, isFloat32: i32, index: i32): f64 {
  return isFloat32 ? entryAt<f32>(data, index) : entryAt<f64>(data, index);
}

/** Where a row of a dense matrix begins. */
export function rowAddress(design: Design, row: i32): usize {
  return design.data + (((row * design.columns) as usize) << (design.isFloat32 ? 2 : 3));
}

/** The address of a sparse row written out in `scratch`, which has room for a row and one more number. */
export function expandedRow(design: Design, row: i32, scratch: usize): usize {
  memory.fill(scratch, 0, at(0, design.columns));
  for (let k = integerAt(design.indptr, row); k < integerAt(design.indptr, row + 1); k++) {
    addTo(at(scratch, integerAt(design.indices, k)), storedEntry(design.data, design.isFloat32, k));
  }
  return scratch;
}

/** Entries j and j + 1 of a row of type T, standardised, where `offset` is 8j. */
export function standardPair<T>(x: usize, centres: usize, factors: usize, offset: usize): v128 {
  const pair = inline.always(loadLanes<T, f64>(x + (sizeof<T>() == 8 ? offset : offset >> 1)));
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
