// Copies of X, or of parts of it.
import { Design, integerAt, rowAddress } from "./design";
import { addProduct, at } from "./vectors";

/**
 * Rounds `count` float64 rows to float32, and adds weight × error² to each column's entry of `errors`. With an
 * odd number of columns, it also rounds the number after the last row, and `errors` has a spare entry.
 */
export function roundRows(
  source: usize,
  count: i32,
  columns: i32,
  weights: usize,
  target: usize,
  errors: usize,
): void {
  const end = at(0, columns);
  for (let row = 0; row < count; row++, source += end, target += end >> 1) {
    const weight = v128.load64_splat(at(weights, row));
    for (let j: usize = 0; j < end; j += 16) {
      const exact = v128.load(source + j);
      const rounded = f32x4.demote_f64x2_zero(exact);
      v128.store64_lane(target + (j >> 1), rounded, 0);
      const error = f64x2.sub(f64x2.promote_low_f32x4(rounded), exact);
      v128.store(
        errors + j,
        inline.always(addProduct(v128.load(errors + j), weight, f64x2.mul(error, error))),
      );
    }
  }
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
    memory.copy(at(part.data, target), at(design.data, source), 8 * count);
    memory.copy(part.indices + 4 * target, design.indices + 4 * source, 4 * count);
  }
}
