// Weight gradients and the optimiser's matrices come from this one float32 product, on tiles of 4 × 8 sums
// that stay in registers.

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

/**
 * target[i][0…8) += Σ left[i] · right[0…8), for i < 4. `right` is read straight through. `left` is read in
 * `blocks` runs, `blockBytes` apart, of `length` steps of `stepBytes`.
 */
export function addTile<Spacing>(
  target: usize,
  left: usize,
  right: usize,
  length: i32,
  stepBytes: i32,
  blocks: i32,
  blockBytes: i32,
): void {
  let low0 = v128.load(target, 0);
  let high0 = v128.load(target, 16);
  let low1 = v128.load(target, 32);
  let high1 = v128.load(target, 48);
  let low2 = v128.load(target, 64);
  let high2 = v128.load(target, 80);
  let low3 = v128.load(target, 96);
  let high3 = v128.load(target, 112);
  for (let block = 0; block < blocks; block++, left += blockBytes) {
    const end = right + length * PIXEL_BYTES;
    let at = left;
    do {
      const low = v128.load(right, 0);
      const high = v128.load(right, 16);
      let factor = v128.load32_splat(at);
      low0 = f32x4.add(low0, f32x4.mul(factor, low));
      high0 = f32x4.add(high0, f32x4.mul(factor, high));
      factor = v128.load32_splat(at, offsetof<Spacing>());
      low1 = f32x4.add(low1, f32x4.mul(factor, low));
      high1 = f32x4.add(high1, f32x4.mul(factor, high));
      factor = v128.load32_splat(at, 2 * offsetof<Spacing>());
      low2 = f32x4.add(low2, f32x4.mul(factor, low));
      high2 = f32x4.add(high2, f32x4.mul(factor, high));
      factor = v128.load32_splat(at, 3 * offsetof<Spacing>());
      low3 = f32x4.add(low3, f32x4.mul(factor, low));
      high3 = f32x4.add(high3, f32x4.mul(factor, high));
      at += stepBytes;
      right += PIXEL_BYTES;
    } while (right != end);
  }
  v128.store(target, low0, 0);
  v128.store(target, high0, 16);
  v128.store(target, low1, 32);
  v128.store(target, high1, 48);
  v128.store(target, low2, 64);
  v128.store(target, high2, 80);
  v128.store(target, low3, 96);
  v128.store(target, high3, 112);
}
