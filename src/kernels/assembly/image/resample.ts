import { clampIndex, rowAt, scaled } from "./lanes";

/** How much of pixel `index` lies between `start` and `end`. */
function overlap(index: i32, start: f64, end: f64): f32 {
  return <f32>(min(end, <f64>index + 1) - max(start, <f64>index));
}

/**
 * Each target pixel is the mean of the `shrink` × `shrink` source pixels under it, with `fill` for what is
 * not finite. The source may have any width. `line` is scratch for one source row, rounded up to 4.
 */
export function shrinkPlane(
  target: usize,
  width: i32,
  height: i32,
  source: usize,
  sourceWidth: i32,
  sourceHeight: i32,
  shrink: f64,
  fill: f32,
  line: usize,
): void {
  const perPixel = <f32>(1 / (shrink * shrink));
  for (let y = 0; y < height; y++) {
    const top = <f64>y * shrink;
    memory.fill(line, 0, ((sourceWidth + 3) & ~3) * 4);
    for (let sourceY = <i32>top; <f64>sourceY < top + shrink; sourceY++) {
      const row = rowAt(source, sourceWidth, sourceHeight, sourceY);
      const weight = overlap(sourceY, top, top + shrink) * perPixel;
      for (let at: usize = 0; at < <usize>sourceWidth * 4; at += 16) {
        const values = v128.load(row + at);
        const finite = f32x4.lt(f32x4.abs(values), f32x4.splat(f32.POSITIVE_INFINITY));
        const known = v128.bitselect(values, f32x4.splat(fill), finite);
        v128.store(line + at, f32x4.add(v128.load(line + at), scaled(known, weight)));
      }
    }
    for (let x = 0; x < width; x++, target += 4) {
      const left = <f64>x * shrink;
      let sum: f32 = 0;
      if (shrink == 1) sum = load<f32>(line + min(x, sourceWidth - 1) * 4);
      else {
        for (let sourceX = <i32>left; <f64>sourceX < left + shrink; sourceX++) {
          sum +=
            inline.always(overlap(sourceX, left, left + shrink)) *
            load<f32>(line + min(sourceX, sourceWidth - 1) * 4);
        }
      }
      store<f32>(target, sum);
    }
  }
}

/**
 * Copies `width` × `height` pixels between planes of any widths. `width` is a multiple of 4. Where the target is
 * narrower, what spills from a row is overwritten by the next.
 */
export function copyRectangle(
  target: usize,
  targetWidth: i32,
  source: usize,
  sourceWidth: i32,
  width: i32,
  height: i32,
): void {
  for (let y = 0; y < height; y++, target += targetWidth * 4, source += sourceWidth * 4) {
    for (let at = 0; at < width * 4; at += 16) v128.store(target + at, v128.load(source + at));
  }
}

function interpolate(row: usize, width: i32, x: f32): f32 {
  const whole = floor(x);
  const left = load<f32>(row + clampIndex(<i32>whole, width) * 4);
  return left + (x - whole) * (load<f32>(row + clampIndex(<i32>whole + 1, width) * 4) - left);
}

/**
 * Bilinear: target pixel x reads the source at `start + x·pitch`, and likewise y. The target may have any width,
 * and up to 3 floats past its end are written. `wide` is scratch for `sourceHeight` rows of the target's width.
 */
export function enlargePlane(
  target: usize,
  width: i32,
  height: i32,
  source: usize,
  sourceWidth: i32,
  sourceHeight: i32,
  start: f32,
  pitch: f32,
  wide: usize,
): void {
  // Column by column, so that the place between source pixels is worked out once for each.
  for (let x = 0; x < width; x++) {
    const sourceX = start + <f32>x * pitch;
    const share = sourceX - floor(sourceX);
    let left = source + clampIndex(<i32>floor(sourceX), sourceWidth) * 4;
    const step = source + clampIndex(<i32>floor(sourceX) + 1, sourceWidth) * 4 - left;
    for (let y = 0, at = wide + x * 4; y < sourceHeight; y++, at += width * 4, left += sourceWidth * 4) {
      store<f32>(at, load<f32>(left) + share * (load<f32>(left + step) - load<f32>(left)));
    }
  }
  for (let y = 0; y < height; y++, target += width * 4) {
    const sourceY = start + <f32>y * pitch;
    const above = rowAt(wide, width, sourceHeight, <i32>floor(sourceY));
    const below = rowAt(wide, width, sourceHeight, <i32>floor(sourceY) + 1);
    const share = sourceY - floor(sourceY);
    for (let at: usize = 0; at < <usize>width * 4; at += 16) {
      const upper = v128.load(above + at);
      v128.store(target + at, f32x4.add(upper, scaled(f32x4.sub(v128.load(below + at), upper), share)));
    }
  }
}

/** Bilinear, at the source coordinates in the planes `xs` and `ys`. Beyond the source, its edge times `outside`. */
export function warpPlane(
  target: usize,
  pixels: i32,
  xs: usize,
  ys: usize,
  source: usize,
  sourceWidth: i32,
  sourceHeight: i32,
  outside: f32,
): void {
  for (let at: usize = 0; at < <usize>pixels * 4; at += 4) {
    const x = load<f32>(xs + at);
    const y = load<f32>(ys + at);
    const whole = floor(y);
    const upper = inline.always(
      interpolate(rowAt(source, sourceWidth, sourceHeight, <i32>whole), sourceWidth, x),
    );
    const lower = inline.always(
      interpolate(rowAt(source, sourceWidth, sourceHeight, <i32>whole + 1), sourceWidth, x),
    );
    const inside = x > -1 && y > -1 && x < <f32>sourceWidth && y < <f32>sourceHeight;
    store<f32>(target + at, (upper + (y - whole) * (lower - upper)) * (inside ? 1 : outside));
  }
}
