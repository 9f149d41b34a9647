// A plane is row-major float32, with a width that is a multiple of 4. Beyond its edge, the edge repeats.

/** The farthest that a kernel reads to the side of a pixel. A line is scratch for a row and two such margins. */
const MARGIN = 64;

/** 1.5 · 2²³. Added to a float32 below 2²², it leaves the nearest integer in the low bits. */
export const ROUNDER: f32 = 12582912;

export function lineBytes(width: i32): i32 {
  return (width + 2 * MARGIN) * 4;
}

/** Where pixel 0 lies in line number `index` of `lines`. */
export function lineAt(lines: usize, width: i32, index: i32): usize {
  return lines + index * lineBytes(width) + MARGIN * 4;
}

/** Repeats a line's end pixels `reach` times, so that the loop that reads it needs no test for the edge. */
export function extendLine(line: usize, width: i32, reach: i32): void {
  const first = v128.load32_splat(line);
  const last = v128.load32_splat(line + (width - 1) * 4);
  for (let at = 0; at < reach * 4; at += 16) {
    v128.store(line - 16 - at, first);
    v128.store(line + width * 4 + at, last);
  }
}

/** Copies a row into a line, extends it, and returns the line. */
export function extendedRow(line: usize, row: usize, width: i32, reach: i32): usize {
  for (let at = 0; at < width * 4; at += 16) v128.store(line + at, v128.load(row + at));
  extendLine(line, width, reach);
  return line;
}

export function clampIndex(index: i32, count: i32): i32 {
  return max(0, min(index, count - 1));
}

export function rowAt(plane: usize, width: i32, height: i32, y: i32): usize {
  return plane + clampIndex(y, height) * width * 4;
}

export function scaled(values: v128, factor: f32): v128 {
  return f32x4.mul(values, f32x4.splat(factor));
}

/** For each of four bytes, a lane of ones if it is `value`, else of zeros. */
export function bytesEqual(bytes: usize, value: i32): v128 {
  const four = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(bytes)));
  return i32x4.eq(four, i32x4.splat(value));
}

export function sumOfLanes(values: v128): f32 {
  const pairs = f32x4.add(values, f32x4.shuffle(values, values, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

export function hypotenuse(a: v128, b: v128): v128 {
  return f32x4.sqrt(f32x4.add(f32x4.mul(a, a), f32x4.mul(b, b)));
}

export function clampToUnit(values: v128): v128 {
  return f32x4.pmin(f32x4.pmax(values, f32x4.splat(0)), f32x4.splat(1));
}

/** x / √(1 + |x|): linear near 0 and a square root far out, so that no outlier swamps a regression. */
export function soften(x: v128): v128 {
  return f32x4.div(x, f32x4.sqrt(f32x4.add(f32x4.splat(1), f32x4.abs(x))));
}
