import { scaled } from "../image/lanes";

// Weight gradients and the optimiser's matrices come from this one product, on tiles of 4 × 8 sums that
// stay in registers.

// `offsetof<T>()` is a class's size as a compile-time constant, which a load can carry in its instruction.
// These two say how far apart the four left factors of a tile lie.
export class NextFloat {
  value: f32 = 0;
}
export class NextPixel {
  low: v128 = f32x4.splat(0);
  high: v128 = f32x4.splat(0);
}

/** The bytes of the eight channels that lie together. */
export const PIXEL_BYTES = 32;

/** sum + a·b, in float32 if `Factor` is f32. If it is i16, each lane holds a pair, and both products are added. */
function multiplyAdd<Factor>(sum: v128, a: v128, b: v128): v128 {
  return isFloat<Factor>() ? f32x4.add(sum, f32x4.mul(a, b)) : i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
}

function addScaled<Factor>(target: usize, sum: v128, unit: f32): void {
  v128.store(
    target,
    f32x4.add(v128.load(target), scaled(isFloat<Factor>() ? sum : f32x4.convert_i32x4_s(sum), unit)),
  );
}

/**
 * target[i][0…8) += unit · Σ left[i] · right[0…8), for i < 4. `right` is read straight through. `left` is read in
 * `blocks` runs, `blockBytes` apart, of `length` steps of `stepBytes`.
 */
export function addTile<Spacing, Factor>(
  target: usize,
  unit: f32,
  left: usize,
  right: usize,
  length: i32,
  stepBytes: i32,
  blocks: i32,
  blockBytes: i32,
): void {
  let low0 = i32x4.splat(0);
  let high0 = low0;
  let low1 = low0;
  let high1 = low0;
  let low2 = low0;
  let high2 = low0;
  let low3 = low0;
  let high3 = low0;
  for (let block = 0; block < blocks; block++, left += blockBytes) {
    const end = right + length * PIXEL_BYTES;
    let at = left;
    do {
      const low = v128.load(right, 0);
      const high = v128.load(right, 16);
      let factor = v128.load32_splat(at);
      low0 = inline.always(multiplyAdd<Factor>(low0, factor, low));
      high0 = inline.always(multiplyAdd<Factor>(high0, factor, high));
      factor = v128.load32_splat(at, offsetof<Spacing>());
      low1 = inline.always(multiplyAdd<Factor>(low1, factor, low));
      high1 = inline.always(multiplyAdd<Factor>(high1, factor, high));
      factor = v128.load32_splat(at, 2 * offsetof<Spacing>());
      low2 = inline.always(multiplyAdd<Factor>(low2, factor, low));
      high2 = inline.always(multiplyAdd<Factor>(high2, factor, high));
      factor = v128.load32_splat(at, 3 * offsetof<Spacing>());
      low3 = inline.always(multiplyAdd<Factor>(low3, factor, low));
      high3 = inline.always(multiplyAdd<Factor>(high3, factor, high));
      at += stepBytes;
      right += PIXEL_BYTES;
    } while (right != end);
  }
  inline.always(addScaled<Factor>(target, low0, unit));
  inline.always(addScaled<Factor>(target + 16, high0, unit));
  inline.always(addScaled<Factor>(target + 32, low1, unit));
  inline.always(addScaled<Factor>(target + 48, high1, unit));
  inline.always(addScaled<Factor>(target + 64, low2, unit));
  inline.always(addScaled<Factor>(target + 80, high2, unit));
  inline.always(addScaled<Factor>(target + 96, low3, unit));
  inline.always(addScaled<Factor>(target + 112, high3, unit));
}
