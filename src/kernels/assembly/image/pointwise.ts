import { bytesEqual, clampToUnit, scaled, soften, sumOfLanes } from "./lanes";

/** target = u·a + v·b + c */
export function mixPlanes(target: usize, pixels: i32, a: usize, u: f32, b: usize, v: f32, c: f32): void {
  for (let at: usize = 0; at < <usize>pixels * 4; at += 16) {
    const sum = f32x4.add(scaled(v128.load(a + at), u), scaled(v128.load(b + at), v));
    v128.store(target + at, f32x4.add(sum, f32x4.splat(c)));
  }
}

export function multiplyPlanes(target: usize, pixels: i32, a: usize, b: usize): void {
  for (let at: usize = 0; at < <usize>pixels * 4; at += 16) {
    v128.store(target + at, f32x4.mul(v128.load(a + at), v128.load(b + at)));
  }
}

/** target = a / (|b| + floor) */
export function dividePlanes(target: usize, pixels: i32, a: usize, b: usize, floor: f32): void {
  for (let at: usize = 0; at < <usize>pixels * 4; at += 16) {
    const divisor = f32x4.add(f32x4.abs(v128.load(b + at)), f32x4.splat(floor));
    v128.store(target + at, f32x4.div(v128.load(a + at), divisor));
  }
}

/** target = |a − b| */
export function distancePlane(target: usize, pixels: i32, a: usize, b: usize): void {
  for (let at: usize = 0; at < <usize>pixels * 4; at += 16) {
    v128.store(target + at, f32x4.abs(f32x4.sub(v128.load(a + at), v128.load(b + at))));
  }
}

export function planeMean(plane: usize, width: i32, height: i32): f64 {
  let total: f64 = 0;
  for (let y = 0; y < height; y++) {
    let row = f32x4.splat(0);
    for (let x = 0; x < width; x += 4, plane += 16) row = f32x4.add(row, v128.load(plane));
    total += sumOfLanes(row);
  }
  return total / width / height;
}

/** target = soften(gain·(a − b)) */
export function contrastPlane(target: usize, pixels: i32, a: usize, b: usize, gain: f32): void {
  for (let at: usize = 0; at < <usize>pixels * 4; at += 16) {
    v128.store(target + at, soften(scaled(f32x4.sub(v128.load(a + at), v128.load(b + at)), gain)));
  }
}

/** How many ranges a value may lie outside. One that stands for no data, such as −3e38, would leave the networks no digits for the rest. */
const FARTHEST: f32 = 64;

/** In place: `low` becomes 0, `low + range` becomes 1, and what lies beyond them is softened. */
export function normalisePlane(plane: usize, pixels: i32, low: f32, range: f32): void {
  for (let at = plane; at < plane + <usize>pixels * 4; at += 16) {
    const level = f32x4.div(f32x4.sub(v128.load(at), f32x4.splat(low)), f32x4.splat(range));
    const inside = clampToUnit(level);
    const beyond = f32x4.pmin(
      f32x4.pmax(f32x4.sub(level, inside), f32x4.splat(-FARTHEST)),
      f32x4.splat(FARTHEST),
    );
    v128.store(at, f32x4.add(inside, soften(beyond)));
  }
}

/** In place, on [0, 1]: x → x / (x + bend·(1 − x)), a gamma-like curve that keeps 0 and 1. */
export function bendPlane(plane: usize, pixels: i32, bend: f32): void {
  for (let at = plane; at < plane + <usize>pixels * 4; at += 16) {
    const level = v128.load(at);
    const x = clampToUnit(level);
    const bent = f32x4.div(x, f32x4.add(x, scaled(f32x4.sub(f32x4.splat(1), x), bend)));
    v128.store(at, f32x4.add(bent, f32x4.sub(level, x)));
  }
}

/** target(x, y) = start + x·perColumn + y·perRow */
export function rampPlane(
  target: usize,
  width: i32,
  height: i32,
  start: f32,
  perColumn: f32,
  perRow: f32,
): void {
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += 4, target += 16) {
      const columns = f32x4.add(f32x4.splat(<f32>x), f32x4(0, 1, 2, 3));
      v128.store(target, f32x4.add(scaled(columns, perColumn), f32x4.splat(start + <f32>y * perRow)));
    }
  }
}

/** 1 where a byte of `labels` is `index`, else 0. Writes up to 3 floats past `pixels`. */
export function indicatorPlane(target: usize, pixels: i32, labels: usize, index: i32): void {
  for (let i = 0; i < pixels; i += 4) {
    v128.store(target + <usize>i * 4, v128.and(inline.always(bytesEqual(labels + i, index)), f32x4.splat(1)));
  }
}
