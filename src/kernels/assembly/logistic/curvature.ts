// The weights that rows have in a Hessian. Each kernel writes those of rows `from` up to `to`, an even range.
import { integerAt } from "./design";
import { ones } from "./elementary";
import { Rows } from "./rows";
import { at, dotVectors, sumLanes } from "./vectors";

/** w·pₖ·pₗ, or w·pₖ·(1 − pₖ) when l = k; 0 where that is not above the cutoff. With two classes, k = l = 0. */
export function curvatureWeights(
  rowsAt: usize,
  k: i32,
  l: i32,
  cutoff: f64,
  from: i32,
  to: i32,
  result: usize,
): void {
  const rows = changetype<Rows>(rowsAt);
  const weights = rows.weights;
  const first = at(rows.probabilities, k * rows.stride);
  const second = at(rows.probabilities, l * rows.stride);
  const cutoffs = f64x2.splat(cutoff);
  for (let i = from; i < to; i += 2) {
    const p = v128.load(at(first, i));
    const q = k == l ? f64x2.sub(ones(), p) : v128.load(at(second, i));
    const curvature = f64x2.mul(v128.load(at(weights, i)), f64x2.mul(p, q));
    v128.store(at(result, i), v128.and(curvature, f64x2.gt(curvature, cutoffs)));
  }
}

/**
 * 1 for the rows of class k or l in which w × the probability of the other one is above the cutoff, else 0.
 * When l = k, the other one is all other classes together.
 */
export function markUncertainRows(
  rowsAt: usize,
  k: i32,
  l: i32,
  cutoff: f64,
  from: i32,
  to: i32,
  result: usize,
): void {
  const rows = changetype<Rows>(rowsAt);
  for (let i = from; i < to; i++) {
    const own = integerAt(rows.labels, i);
    const p = load<f64>(at(rows.probabilities, (own == k ? l : k) * rows.stride + i));
    const isOwnProbability = rows.outputs > 1 && own == k && l == k;
    const doubt = k == l || own == k || own == l ? (isOwnProbability ? 1 - p : p) : 0;
    store<f64>(at(result, i), load<f64>(at(rows.weights, i)) * doubt > cutoff ? 1 : 0);
  }
}

/** Every row is sampled as if its weight were greater by this share of the mean. */
const WEIGHT_FLOOR: f64 = 0.1;
const GOLDEN: u32 = 0x9e3779b9;
const HASH_CONSTANTS = memory.data<u32>([2 * GOLDEN, 0x85ebca6b]);
const INVERSE_RANGE = memory.data<f64>([1.0 / 2147483648.0]);

/**
 * Keeps about `wanted` rows, each with a chance in proportion to weight × squared norm, and gives the
 * others weight 0. The norm stands in for leverage: a row with a rare column or an outlier is always kept.
 * If `isUnbiased`, each weight is divided by its chance, so that sums estimate those of all rows.
 */
export function sampleWeights(
  weights: usize,
  norms: usize,
  wanted: f64,
  seed: i32,
  isUnbiased: i32,
  from: i32,
  to: i32,
): void {
  let weightSum = f64x2.splat(0);
  let normSum = weightSum;
  for (let i = from; i < to; i += 2) {
    weightSum = f64x2.add(weightSum, v128.load(at(weights, i)));
    normSum = f64x2.add(normSum, v128.load(at(norms, i)));
  }
  const lift = (WEIGHT_FLOOR * inline.always(sumLanes(weightSum))) / (to - from);
  const mass =
    dotVectors(at(weights, from), at(norms, from), to - from) + lift * inline.always(sumLanes(normSum));
  if (!(mass > 0 && isFinite(wanted / mass))) return;
  const rates = f64x2.splat(wanted / mass);
  const lifts = f64x2.splat(lift);
  const one = inline.always(ones());
  // A row's draw is a hash of its number and the seed, and so does not depend on the thread.
  let counters = i32x4.mul(
    i32x4.add(i32x4(0, 1, 0, 0), i32x4.splat(from + seed * 0x3c6ef372)),
    i32x4.splat(GOLDEN),
  );
  const step = v128.load32_splat(HASH_CONSTANTS);
  const mixer = v128.load32_splat(HASH_CONSTANTS, 4);
  const unit = v128.load64_splat(INVERSE_RANGE);
  for (let i = from; i < to; i += 2, counters = i32x4.add(counters, step)) {
    const weight = v128.load(at(weights, i));
    const chance = f64x2.pmin(
      one,
      f64x2.mul(f64x2.mul(rates, f64x2.add(weight, lifts)), v128.load(at(norms, i))),
    );
    const hash = i32x4.mul(v128.xor(counters, i32x4.shr_u(counters, 15)), mixer);
    const draw = f64x2.mul(f64x2.convert_low_i32x4_s(i32x4.shr_u(hash, 1)), unit);
    const kept = isUnbiased ? f64x2.div(weight, chance) : weight;
    v128.store(at(weights, i), v128.and(kept, f64x2.lt(draw, chance)));
  }
}
