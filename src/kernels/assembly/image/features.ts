import { clampIndex, extendedRow, lineAt, rowAt, sumOfLanes } from "./lanes";

// A feature is three int32: a plane, and the columns and rows by which it is read away from the pixel.
const FEATURE_BYTES = 12;

/** Row r of the row-major `target` gets every feature at pixel `pixels[r]`, `stride` floats apart. */
export function gatherFeatures(
  target: usize,
  stride: i32,
  pixels: usize,
  rows: i32,
  features: usize,
  count: i32,
  width: i32,
  height: i32,
): void {
  for (let f = 0; f < count; f++, features += FEATURE_BYTES) {
    const plane = load<usize>(features);
    const right = load<i32>(features, 4);
    const down = load<i32>(features, 8);
    for (let r = 0; r < rows; r++) {
      const pixel = load<i32>(pixels + r * 4);
      const y = pixel / width;
      const value = load<f32>(
        rowAt(plane, width, height, y + down) + clampIndex(pixel - y * width + right, width) * 4,
      );
      store<f32>(target + (<usize>r * stride + f) * 4, value);
    }
  }
}

/**
 * In place: a row's first `count` floats x become x, max(x, k₁), max(x, k₂), each then less its `centre` and
 * times its `scale`. `knots` holds all k₁, then all k₂.
 */
export function expandHinges(
  matrix: usize,
  rows: i32,
  count: i32,
  knots: usize,
  centres: usize,
  scales: usize,
): void {
  for (let r = 0; r < rows; r++, matrix += count * 12) {
    // The plain columns go last, since the hinges are made from them.
    for (
      let column = 3 * count - 1, feature = count - 1;
      column >= 0;
      column--, feature = (feature || count) - 1
    ) {
      let x = v128.load32_zero(matrix + feature * 4);
      if (column >= count) x = f32x4.pmax(x, v128.load32_zero(knots + (column - count) * 4));
      const centred = f32x4.extract_lane(x, 0) - load<f32>(centres + column * 4);
      store<f32>(matrix + column * 4, centred * load<f32>(scales + column * 4));
    }
  }
}

/** target = intercept + Σ w₀·x + w₁·max(x, k₁) + w₂·max(x, k₂), with knots and weights laid out as the columns above. */
export function scoreFeatures(
  target: usize,
  width: i32,
  height: i32,
  features: usize,
  count: i32,
  knots: usize,
  weights: usize,
  intercept: f32,
  lines: usize,
): void {
  for (let y = 0; y < height; y++, target += width * 4) {
    for (let x = 0; x < width; x += 4) v128.store(target + x * 4, f32x4.splat(intercept));
    for (let f = 0; f < count; f++) {
      const bits =
        load<i32>(weights + f * 4) |
        load<i32>(weights + (count + f) * 4) |
        load<i32>(weights + (2 * count + f) * 4);
      // In a vote among many classes, nearly all weights are 0.
      if (bits == 0) continue;
      const feature = features + f * FEATURE_BYTES;
      let row = rowAt(load<usize>(feature), width, height, y + load<i32>(feature, 8));
      const right = load<i32>(feature, 4);
      if (right != 0) row = extendedRow(lineAt(lines, width, 0), row, width, abs(right)) + right * 4;
      const lowKnot = v128.load32_splat(knots + f * 4);
      const highKnot = v128.load32_splat(knots + (count + f) * 4);
      const slope = v128.load32_splat(weights + f * 4);
      const lowSlope = v128.load32_splat(weights + (count + f) * 4);
      const highSlope = v128.load32_splat(weights + (2 * count + f) * 4);
      for (let at = target; at < target + width * 4; at += 16, row += 16) {
        const value = v128.load(row);
        const hinges = f32x4.add(
          f32x4.mul(f32x4.pmax(value, lowKnot), lowSlope),
          f32x4.mul(f32x4.pmax(value, highKnot), highSlope),
        );
        const term = f32x4.add(f32x4.mul(value, slope), hinges);
        v128.store(at, f32x4.add(v128.load(at), term));
      }
    }
  }
}

/**
 * intercept + weights·x for each patch's `channels` features x, a multiple of 8. The target has `spacing` pixels
 * each way for a patch, and the first of them is written.
 */
export function scorePatches(
  target: usize,
  spacing: i32,
  patches: usize,
  width: i32,
  height: i32,
  channels: i32,
  weights: usize,
  intercept: f32,
): void {
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++, patches += channels * 4) {
      let low = f32x4.splat(0);
      let high = low;
      for (let at = 0; at < channels * 4; at += 32) {
        low = f32x4.add(low, f32x4.mul(v128.load(patches + at), v128.load(weights + at)));
        high = f32x4.add(high, f32x4.mul(v128.load(patches + at, 16), v128.load(weights + at, 16)));
      }
      store<f32>(
        target + (y * width * spacing + x) * spacing * 4,
        intercept + sumOfLanes(f32x4.add(low, high)),
      );
    }
  }
}
