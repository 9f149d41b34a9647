import { bytesEqual, ROUNDER, sumOfLanes } from "./lanes";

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
    const halves = i16x8.narrow_i32x4_u(best, best);
    v128.store32_lane(target + i, i8x16.narrow_i16x8_u(halves, halves), 0);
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
