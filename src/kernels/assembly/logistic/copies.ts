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
  for (let row = 0; row < count; row++) {
    const weight = load<f64>(at(weights, row));
    const pair = f64x2.splat(weight);
    let sums = errors;
    for (const end = at(source, columns & ~3); source < end; source += 32, target += 16, sums += 32) {
      const low = v128.load(source);
      const high = v128.load(source, 16);
      const roundedLow = f32x4.demote_f64x2_zero(low);
      const roundedHigh = f32x4.demote_f64x2_zero(high);
      v128.store(target, v128.shuffle<f64>(roundedLow, roundedHigh, 0, 2));
      v128.store(sums, inline.always(addSquaredError(v128.load(sums), pair, roundedLow, low)));
      v128.store(sums, inline.always(addSquaredError(v128.load(sums, 16), pair, roundedHigh, high)), 16);
    }
    for (const end = at(source, columns & 3); source < end; source += 8, target += 4, sums += 8) {
      const exact = load<f64>(source);
      const error = (exact as f32 as f64) - exact;
      store<f32>(target, exact as f32);
      inline.always(addTo(sums, weight * error * error));
    }
  }
}

function addSquaredError(sums: v128, weight: v128, rounded: v128, exact: v128): v128 {
  const error = f64x2.sub(f64x2.promote_low_f32x4(rounded), exact);
  return inline.always(addProduct(sums, weight, f64x2.mul(error, error)));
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
