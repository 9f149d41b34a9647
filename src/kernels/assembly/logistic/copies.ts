// Copies of X, or of parts of it.
import { Design, integerAt, rowAddress } from "./design";
import { addProduct, addTo, at } from "./vectors";

/** Rounds `count` float64 rows to float32, and adds weight × error² to each column's entry of `errors`. */
export function roundRows(
  source: usize,
  count: i32,
  columns: i32,
  weights: usize,
  target: usize,
  errors: usize,
): void {
  const end = at(0, columns & ~1);
  for (let row = 0; row < count; row++, source += 8 * columns, target += 4 * columns) {
    const weight = v128.load64_splat(at(weights, row));
    for (let j: usize = 0; j < end; j += 16)
      inline.always(roundPair(source + j, weight, target + (j >> 1), errors + j));
    if (columns & 1) {
      const exact = load<f64>(source + end);
      store<f32>(target + (end >> 1), exact as f32);
      const error = (exact as f32 as f64) - exact;
      inline.always(addTo(errors + end, f64x2.extract_lane(weight, 0) * error * error));
    }
  }
}

function roundPair(source: usize, weight: v128, target: usize, errors: usize): void {
  const exact = v128.load(source);
  const rounded = f32x4.demote_f64x2_zero(exact);
  v128.store64_lane(target, rounded, 0);
  const error = f64x2.sub(f64x2.promote_low_f32x4(rounded), exact);
  v128.store(errors, inline.always(addProduct(v128.load(errors), weight, f64x2.mul(error, error))));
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
