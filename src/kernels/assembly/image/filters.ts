import { extendedRow, extendLine, hypotenuse, lineAt, rowAt, scaled, soften } from "./lanes";

// Each filter reads a few taps that lie `step` pixels apart. Doubling the step from one pass to the next
// (the à trous scheme) gives any radius at a constant cost a pixel. `lines` is scratch for three lines.

function binomialRow(target: usize, width: i32, a: usize, b: usize, c: usize, d: usize, e: usize): void {
  for (let at = 0; at < width * 4; at += 16) {
    const far = scaled(f32x4.add(v128.load(a + at), v128.load(e + at)), 0.0625);
    const near = scaled(f32x4.add(v128.load(b + at), v128.load(d + at)), 0.25);
    v128.store(target + at, f32x4.add(f32x4.add(far, near), scaled(v128.load(c + at), 0.375)));
  }
}

/** Taps (1 4 6 4 1)/16 both ways, which adds step² to the variance of a Gaussian. */
export function smoothPlane(
  target: usize,
  source: usize,
  width: i32,
  height: i32,
  step: i32,
  lines: usize,
): void {
  const line = lineAt(lines, width, 0);
  for (let y = 0; y < height; y++, target += width * 4) {
    const top = rowAt(source, width, height, y - 2 * step);
    const above = rowAt(source, width, height, y - step);
    const below = rowAt(source, width, height, y + step);
    const bottom = rowAt(source, width, height, y + 2 * step);
    binomialRow(line, width, top, above, rowAt(source, width, height, y), below, bottom);
    extendLine(line, width, 2 * step);
    binomialRow(target, width, line - 8 * step, line - 4 * step, line, line + 4 * step, line + 8 * step);
  }
}

function extremeRow(target: usize, width: i32, a: usize, b: usize, c: usize, largest: bool): void {
  for (let at = 0; at < width * 4; at += 16) {
    const x = v128.load(a + at);
    const y = v128.load(b + at);
    const z = v128.load(c + at);
    v128.store(target + at, largest ? f32x4.pmax(f32x4.pmax(x, y), z) : f32x4.pmin(f32x4.pmin(x, y), z));
  }
}

/** The largest (sign 1) or smallest (sign −1) of 3 × 3 taps. */
export function extremePlane(
  target: usize,
  source: usize,
  width: i32,
  height: i32,
  step: i32,
  sign: i32,
  lines: usize,
): void {
  const line = lineAt(lines, width, 0);
  for (let y = 0; y < height; y++, target += width * 4) {
    const above = rowAt(source, width, height, y - step);
    const below = rowAt(source, width, height, y + step);
    extremeRow(line, width, above, rowAt(source, width, height, y), below, sign > 0);
    extendLine(line, width, step);
    extremeRow(target, width, line - 4 * step, line, line + 4 * step, sign > 0);
  }
}

/** Fills three lines with the rows `step` above, at and below y. */
function extendThreeRows(lines: usize, source: usize, width: i32, height: i32, y: i32, step: i32): void {
  for (let tap = 0; tap < 3; tap++) {
    extendedRow(lineAt(lines, width, tap), rowAt(source, width, height, y + (tap - 1) * step), width, step);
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
  lines: usize,
): void {
  const planeBytes = width * height * 4;
  const aside = 4 * step;
  const above = lineAt(lines, width, 0);
  const row = lineAt(lines, width, 1);
  const below = lineAt(lines, width, 2);
  for (let y = 0; y < height; y++) {
    extendThreeRows(lines, source, width, height, y, step);
    for (let at = 0; at < width * 4; at += 16, target += 16) {
      const left = v128.load(row + at - aside);
      const right = v128.load(row + at + aside);
      const up = v128.load(above + at);
      const down = v128.load(below + at);
      const dx = scaled(f32x4.sub(right, left), gain);
      const dy = scaled(f32x4.sub(down, up), gain);
      v128.store(target, inline.always(soften(dx)));
      v128.store(target + planeBytes, inline.always(soften(dy)));
      v128.store(target + 2 * planeBytes, inline.always(soften(inline.always(hypotenuse(dx, dy)))));

      const across = f32x4.add(left, right);
      const along = f32x4.add(up, down);
      const slopeBelow = f32x4.sub(v128.load(below + at + aside), v128.load(below + at - aside));
      const slopeAbove = f32x4.sub(v128.load(above + at + aside), v128.load(above + at - aside));
      const mean = f32x4.sub(scaled(f32x4.add(across, along), 0.5), scaled(v128.load(row + at), 2));
      const twist = scaled(f32x4.sub(slopeBelow, slopeAbove), 0.25);
      const spread = inline.always(hypotenuse(scaled(f32x4.sub(across, along), 0.5), twist));
      v128.store(target + 3 * planeBytes, inline.always(soften(scaled(f32x4.add(mean, spread), gain))));
      v128.store(target + 4 * planeBytes, inline.always(soften(scaled(f32x4.sub(mean, spread), gain))));
    }
  }
}

/** max(0, reach − |guide − centre|)² */
function nearness(guide: usize, centre: v128, reach: f32): v128 {
  const gap = f32x4.abs(f32x4.sub(v128.load(guide), centre));
  const rest = f32x4.pmax(f32x4.sub(f32x4.splat(reach), gap), f32x4.splat(0));
  return f32x4.mul(rest, rest);
}

/** The pixel's mean with the taps at the byte offsets `before` and `after`, weighted by their nearness in the guide. */
function guidedRow(
  target: usize,
  width: i32,
  source: usize,
  guide: usize,
  before: i32,
  after: i32,
  reach: f32,
): void {
  for (let at = 0; at < width * 4; at += 16) {
    const centre = v128.load(guide + at);
    const own = f32x4.splat(reach * reach);
    const first = inline.always(nearness(guide + at + before, centre, reach));
    const second = inline.always(nearness(guide + at + after, centre, reach));
    const sides = f32x4.add(
      f32x4.mul(first, v128.load(source + at + before)),
      f32x4.mul(second, v128.load(source + at + after)),
    );
    const total = f32x4.add(f32x4.add(first, second), own);
    v128.store(target + at, f32x4.div(f32x4.add(sides, f32x4.mul(own, v128.load(source + at))), total));
  }
}

/** Three taps down, then three across, of which those count little that differ in the guide: it blurs within a surface, not across its edge. */
export function guidedPlane(
  target: usize,
  source: usize,
  guide: usize,
  width: i32,
  height: i32,
  step: i32,
  reach: f32,
  lines: usize,
): void {
  const line = lineAt(lines, width, 0);
  for (let y = 0; y < height; y++, target += width * 4) {
    const row = y * width * 4;
    const above = <i32>rowAt(0, width, height, y - step) - row;
    const below = <i32>rowAt(0, width, height, y + step) - row;
    guidedRow(line, width, source + row, guide + row, above, below, reach);
    extendLine(line, width, step);
    const guideLine = extendedRow(lineAt(lines, width, 1), guide + row, width, step);
    guidedRow(target, width, line, guideLine, -4 * step, 4 * step, reach);
  }
}
