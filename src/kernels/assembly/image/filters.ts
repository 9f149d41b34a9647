import { hypotenuse, loadFour, rowAt, scaled } from "./lanes";
import { soften } from "./pointwise";

// Each filter reads a few taps that lie `step` pixels apart. Doubling the step from one pass to the next
// (the à trous scheme) gives any radius at a constant cost a pixel.

function binomial(farBefore: v128, before: v128, centre: v128, after: v128, farAfter: v128): v128 {
  const sides = f32x4.add(
    scaled(f32x4.add(farBefore, farAfter), 0.0625),
    scaled(f32x4.add(before, after), 0.25),
  );
  return f32x4.add(sides, scaled(centre, 0.375));
}

/** Taps (1 4 6 4 1)/16 both ways, which adds step² to the variance of a Gaussian. `line` is one row of scratch. */
export function smoothPlane(
  target: usize,
  source: usize,
  width: i32,
  height: i32,
  step: i32,
  line: usize,
): void {
  for (let y = 0; y < height; y++) {
    const top = rowAt(source, width, height, y - 2 * step);
    const above = rowAt(source, width, height, y - step);
    const row = rowAt(source, width, height, y);
    const below = rowAt(source, width, height, y + step);
    const bottom = rowAt(source, width, height, y + 2 * step);
    for (let at: usize = 0; at < <usize>width * 4; at += 16) {
      const column = inline.always(
        binomial(
          v128.load(top + at),
          v128.load(above + at),
          v128.load(row + at),
          v128.load(below + at),
          v128.load(bottom + at),
        ),
      );
      v128.store(line + at, column);
    }
    for (let x = 0; x < width; x += 4, target += 16) {
      const farLeft = inline.always(loadFour(line, x - 2 * step, width));
      const left = inline.always(loadFour(line, x - step, width));
      const right = inline.always(loadFour(line, x + step, width));
      const farRight = inline.always(loadFour(line, x + 2 * step, width));
      v128.store(target, inline.always(binomial(farLeft, left, v128.load(line + x * 4), right, farRight)));
    }
  }
}

/** The largest (sign 1) or smallest (sign −1) of 3 × 3 taps. `line` is one row of scratch. */
export function extremePlane(
  target: usize,
  source: usize,
  width: i32,
  height: i32,
  step: i32,
  sign: f32,
  line: usize,
): void {
  for (let y = 0; y < height; y++) {
    const above = rowAt(source, width, height, y - step);
    const row = rowAt(source, width, height, y);
    const below = rowAt(source, width, height, y + step);
    for (let at: usize = 0; at < <usize>width * 4; at += 16) {
      const outer = f32x4.pmax(scaled(v128.load(above + at), sign), scaled(v128.load(below + at), sign));
      v128.store(line + at, f32x4.pmax(outer, scaled(v128.load(row + at), sign)));
    }
    for (let x = 0; x < width; x += 4, target += 16) {
      const outer = f32x4.pmax(
        inline.always(loadFour(line, x - step, width)),
        inline.always(loadFour(line, x + step, width)),
      );
      v128.store(target, scaled(f32x4.pmax(outer, v128.load(line + x * 4)), sign));
    }
  }
}

/**
 * Five planes end to end, each soften(gain·…) of central differences: ∂x, ∂y, |∇|, and the Hessian's larger
 * and smaller eigenvalue, (Ixx + Iyy)/2 ± √(((Ixx − Iyy)/2)² + Ixy²).
 */
export function derivativePlanes(
  target: usize,
  source: usize,
  width: i32,
  height: i32,
  step: i32,
  gain: f32,
): void {
  const planeBytes = <usize>width * <usize>height * 4;
  for (let y = 0; y < height; y++) {
    const above = rowAt(source, width, height, y - step);
    const row = rowAt(source, width, height, y);
    const below = rowAt(source, width, height, y + step);
    for (let x = 0; x < width; x += 4, target += 16) {
      const left = inline.always(loadFour(row, x - step, width));
      const right = inline.always(loadFour(row, x + step, width));
      const up = v128.load(above + x * 4);
      const down = v128.load(below + x * 4);
      const dx = scaled(f32x4.sub(right, left), gain);
      const dy = scaled(f32x4.sub(down, up), gain);
      v128.store(target, soften(dx));
      v128.store(target + planeBytes, soften(dy));
      v128.store(target + 2 * planeBytes, soften(hypotenuse(dx, dy)));

      const across = f32x4.add(left, right);
      const along = f32x4.add(up, down);
      const slopeBelow = f32x4.sub(
        inline.always(loadFour(below, x + step, width)),
        inline.always(loadFour(below, x - step, width)),
      );
      const slopeAbove = f32x4.sub(
        inline.always(loadFour(above, x + step, width)),
        inline.always(loadFour(above, x - step, width)),
      );
      const mean = f32x4.sub(scaled(f32x4.add(across, along), 0.5), scaled(v128.load(row + x * 4), 2));
      const spread = hypotenuse(
        scaled(f32x4.sub(across, along), 0.5),
        scaled(f32x4.sub(slopeBelow, slopeAbove), 0.25),
      );
      v128.store(target + 3 * planeBytes, soften(scaled(f32x4.add(mean, spread), gain)));
      v128.store(target + 4 * planeBytes, soften(scaled(f32x4.sub(mean, spread), gain)));
    }
  }
}

/** The mean of 3 × 3 taps, weighted by max(0, 1 − |Δguide|/reach)²: it blurs within a surface, not across its edge. */
export function guidedPlane(
  target: usize,
  source: usize,
  guide: usize,
  width: i32,
  height: i32,
  step: i32,
  reach: f32,
): void {
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += 4, target += 16) {
      const centre = v128.load(rowAt(guide, width, height, y) + x * 4);
      let sum = f32x4.splat(0);
      let total = f32x4.splat(0);
      for (let tapY = y - step; tapY <= y + step; tapY += step) {
        const row = rowAt(0, width, height, tapY);
        for (let tapX = x - step; tapX <= x + step; tapX += step) {
          const gap = f32x4.abs(f32x4.sub(inline.always(loadFour(guide + row, tapX, width)), centre));
          const nearness = f32x4.pmax(f32x4.sub(f32x4.splat(reach), gap), f32x4.splat(0));
          const weight = f32x4.mul(nearness, nearness);
          sum = f32x4.add(sum, f32x4.mul(weight, inline.always(loadFour(source + row, tapX, width))));
          total = f32x4.add(total, weight);
        }
      }
      v128.store(target, f32x4.div(sum, total));
    }
  }
}
