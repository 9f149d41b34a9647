import { addTo, at } from "./vectors";

/** The matrix X, as src/logistic/design.ts lays it out. It is only ever viewed, never constructed. */
export class Design {
  columns: i32 = 0;
  /** How many rows to take at a time, so that they stay in the cache. A multiple of 4. */
  blockRows: i32 = 0;
  data: usize = 0;
  /** Only dense data may be float32. */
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

/** The address of `count` dense rows as float64: the data themselves, or a widened copy in `scratch`. */
export function denseRows(design: Design, first: i32, count: i32, scratch: usize): usize {
  const start = first * design.columns;
  if (!design.isFloat32) return at(design.data, start);
  let source = design.data + ((start as usize) << 2);
  const end = at(scratch, count * design.columns);
  for (let target = scratch; target < end; target += 32, source += 16) {
    v128.store(target, f64x2.promote_low_f32x4(v128.load64_zero(source)));
    v128.store(target, f64x2.promote_low_f32x4(v128.load64_zero(source, 8)), 16);
  }
  return scratch;
}

/** The address of any row as dense float64. `scratch` has room for a row and three more numbers. */
export function expandedRow(design: Design, row: i32, scratch: usize): usize {
  if (!design.indptr) return inline.always(denseRows(design, row, 1, scratch));
  memory.fill(scratch, 0, at(0, design.columns));
  for (let k = integerAt(design.indptr, row); k < integerAt(design.indptr, row + 1); k++) {
    addTo(at(scratch, integerAt(design.indices, k)), load<f64>(at(design.data, k)));
  }
  return scratch;
}

/** Entries j and j + 1 of the row x, standardised, where `offset` is 8j. */
export function standardPair(x: usize, centres: usize, factors: usize, offset: usize): v128 {
  return f64x2.mul(
    f64x2.sub(v128.load(x + offset), v128.load(centres + offset)),
    v128.load(factors + offset),
  );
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
