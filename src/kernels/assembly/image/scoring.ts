import { bytesEqual, clampIndex, extendedRow, lineAt, ROUNDER, rowAt, sumOfLanes } from "./lanes";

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

// Constants are loaded from memory: V8 would rebuild a literal vector from integers at every use.
const EXPONENTIAL = memory.data<f32>([-30, Mathf.LOG2E, ROUNDER, Mathf.LN2]);
const SERIES = memory.data<f32>([1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120]);

/** eˣ for x ≤ 0, to 4e-6: 2ⁿ·eʳ with n = round(x/ln 2), and eʳ by its series. Floored at e⁻³⁰, far above slow subnormals. */
function exponential(x: v128): v128 {
  const floored = f32x4.pmax(x, v128.load32_splat(EXPONENTIAL));
  const rounder = v128.load32_splat(EXPONENTIAL, 8);
  const shifted = f32x4.add(f32x4.mul(floored, v128.load32_splat(EXPONENTIAL, 4)), rounder);
  const r = f32x4.sub(floored, f32x4.mul(f32x4.sub(shifted, rounder), v128.load32_splat(EXPONENTIAL, 12)));
  const one = v128.load32_splat(SERIES);
  let series = f32x4.add(f32x4.mul(r, v128.load32_splat(SERIES, 16)), v128.load32_splat(SERIES, 12));
  series = f32x4.add(f32x4.mul(r, series), v128.load32_splat(SERIES, 8));
  series = f32x4.add(f32x4.mul(r, series), v128.load32_splat(SERIES, 4));
  series = f32x4.add(f32x4.mul(r, series), one);
  series = f32x4.add(f32x4.mul(r, series), one);
  return i32x4.add(series, i32x4.shl(shifted, 23));
}

/** Softmax across `classes` planes that lie end to end. `pixels` is a multiple of 4. It may work in place. */
export function softmaxPlanes(target: usize, scores: usize, pixels: i32, classes: i32): void {
  const planeBytes = <usize>pixels * 4;
  const end = planeBytes * classes;
  for (let first: usize = 0; first < planeBytes; first += 16) {
    let largest = v128.load(scores + first);
    for (let at = first + planeBytes; at < end; at += planeBytes)
      largest = f32x4.pmax(largest, v128.load(scores + at));
    let total = f32x4.splat(0);
    for (let at = first; at < end; at += planeBytes) {
      const power = inline.always(exponential(f32x4.sub(v128.load(scores + at), largest)));
      v128.store(target + at, power);
      total = f32x4.add(total, power);
    }
    for (let at = first; at < end; at += planeBytes)
      v128.store(target + at, f32x4.div(v128.load(target + at), total));
  }
}

/** A byte for each pixel: the first of the planes with the highest score. `pixels` is a multiple of 4. */
export function bestClass(target: usize, scores: usize, pixels: i32, classes: i32): void {
  for (let i = 0; i < pixels; i += 4) {
    let largest = v128.load(scores + <usize>i * 4);
    let best = i32x4.splat(0);
    for (let k = 1; k < classes; k++) {
      const score = v128.load(scores + (<usize>k * pixels + i) * 4);
      best = v128.bitselect(i32x4.splat(k), best, f32x4.gt(score, largest));
      largest = f32x4.pmax(largest, score);
    }
    storeLowBytes(target + i, best);
  }
}

/** A byte for each pixel: 1 where its highest score leads the next by less than `lead`, else 0. */
export function markCloseCalls(target: usize, scores: usize, pixels: i32, classes: i32, lead: f32): void {
  for (let i = 0; i < pixels; i += 4) {
    let largest = v128.load(scores + <usize>i * 4);
    let next = f32x4.splat(f32.NEGATIVE_INFINITY);
    for (let k = 1; k < classes; k++) {
      const score = v128.load(scores + (<usize>k * pixels + i) * 4);
      next = f32x4.pmax(next, f32x4.pmin(largest, score));
      largest = f32x4.pmax(largest, score);
    }
    storeLowBytes(target + i, i32x4.shr_u(f32x4.lt(f32x4.sub(largest, next), f32x4.splat(lead)), 31));
  }
}

/**
 * The IoU of the pixels whose byte in `mask` is `index`, if `probabilities` were true: Σ p inside them, over
 * their area plus Σ p outside. One pixel more on each side makes an empty mask sure when next to no p lies outside it.
 */
export function softIoU(mask: usize, index: i32, probabilities: usize, width: i32, height: i32): f64 {
  let shared: f64 = 1;
  let union: f64 = 1;
  for (let y = 0; y < height; y++) {
    let rowShared = f32x4.splat(0);
    let rowUnion = f32x4.splat(0);
    for (let x = 0; x < width; x += 4, mask += 4, probabilities += 16) {
      const inside = inline.always(bytesEqual(mask, index));
      rowShared = f32x4.add(rowShared, v128.and(v128.load(probabilities), inside));
      rowUnion = f32x4.add(rowUnion, v128.bitselect(f32x4.splat(1), v128.load(probabilities), inside));
    }
    shared += sumOfLanes(rowShared);
    union += sumOfLanes(rowUnion);
  }
  return shared / union;
}

function storeLowBytes(target: usize, four: v128): void {
  const halves = i16x8.narrow_i32x4_u(four, four);
  v128.store32_lane(target, i8x16.narrow_i16x8_u(halves, halves), 0);
}
