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

/** `scale` times four float32 at each address, rounded to int16. The first's go in the low half of each lane. */
function roundedPairs(first: usize, second: usize, scales: v128, rounders: v128): v128 {
  const low = f32x4.add(f32x4.mul(v128.load(first), scales), rounders);
  const high = f32x4.add(f32x4.mul(v128.load(second), scales), rounders);
  return v128.or(i32x4.shr_u(i32x4.shl(low, 16), 16), i32x4.shl(high, 16));
}

/** Packs the float32 in `bytes` by twos. In every stretch of 2·`apart` bytes, the first half is paired with the second. */
export function roundToPairs(target: usize, values: usize, bytes: i32, apart: i32, scale: f32): void {
  const scales = f32x4.splat(scale);
  const rounders = f32x4.splat(ROUNDER);
  for (let done = 0; done < bytes >> 1; done += 16) {
    const at = values + done + (done & -apart);
    v128.store(target + done, inline.always(roundedPairs(at, at + apart, scales, rounders)));
  }
}

/** In each of `blocks`, pairs every value with the one `apart` bytes later, where it lies in `target`. Returns the scale. */
export function foldToPairs(
  target: usize,
  values: usize,
  blocks: i32,
  blockBytes: i32,
  apart: i32,
  terms: i32,
): f32 {
  const scale = largestFactor(terms) / largestMagnitude(values, blocks * blockBytes);
  const scales = f32x4.splat(scale);
  const rounders = f32x4.splat(ROUNDER);
  for (let block = 0; block < blocks * blockBytes; block += blockBytes) {
    for (let at = block; at < block + blockBytes - apart; at += 16)
      v128.store(
        target + at,
        inline.always(roundedPairs(values + at, values + at + apart, scales, rounders)),
      );
  }
  return scale;
}
