import { ROUNDER } from "../image/lanes";

// One instruction multiplies and adds eight pairs of int16, where float32 takes four, so a convolution
// rounds its inputs and its weights first. Each gets the finest step at which no sum can overflow an int32.

/** The largest integer whose square can be added `terms` times, with room for one rounding up. */
export function largestFactor(terms: i32): f32 {
  return min<f32>(floor(sqrt(<f32>i32.MAX_VALUE / <f32>terms)), i16.MAX_VALUE) - 1;
}

/** Of the float32 in `bytes`, a multiple of 32. Never 0, so that it can be divided by. */
export function largestMagnitude(values: usize, bytes: i32): f32 {
  // Without their signs, floats are ordered as their bits are, and integers compare sooner.
  let low = f32x4.splat(1e-20);
  let high = low;
  for (let at = values; at < values + bytes; at += 32) {
    low = i32x4.max_s(low, f32x4.abs(v128.load(at)));
    high = i32x4.max_s(high, f32x4.abs(v128.load(at, 16)));
  }
  const four = i32x4.max_s(low, high);
  return max(
    max(f32x4.extract_lane(four, 0), f32x4.extract_lane(four, 1)),
    max(f32x4.extract_lane(four, 2), f32x4.extract_lane(four, 3)),
  );
}

/**
 * Rounds `scale` times the float32 in `bytes` to int16, and packs them by twos. In every stretch of
 * 2·`apart` bytes, a value of the first half shares its 32 bits with the one `apart` bytes later.
 */
export function roundToPairs(target: usize, values: usize, bytes: i32, apart: i32, scale: f32): void {
  const scales = f32x4.splat(scale);
  const rounders = f32x4.splat(ROUNDER);
  for (let done = 0; done < bytes >> 1; done += 16) {
    const at = values + done + (done & -apart);
    const first = f32x4.add(f32x4.mul(v128.load(at), scales), rounders);
    const second = f32x4.add(f32x4.mul(v128.load(at + apart), scales), rounders);
    v128.store(target + done, v128.or(i32x4.shr_u(i32x4.shl(first, 16), 16), i32x4.shl(second, 16)));
  }
}
