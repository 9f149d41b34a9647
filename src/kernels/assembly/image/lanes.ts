// A plane is row-major float32, with a width that is a multiple of 4. Beyond its edge, the edge repeats.

export function clampIndex(index: i32, count: i32): i32 {
  return max(0, min(index, count - 1));
}

export function rowAt(plane: usize, width: i32, height: i32, y: i32): usize {
  return plane + <usize>clampIndex(y, height) * <usize>width * 4;
}

function loadAcrossEdge(row: usize, x: i32, width: i32): v128 {
  return f32x4(
    load<f32>(row + clampIndex(x, width) * 4),
    load<f32>(row + clampIndex(x + 1, width) * 4),
    load<f32>(row + clampIndex(x + 2, width) * 4),
    load<f32>(row + clampIndex(x + 3, width) * 4),
  );
}

/** Pixels x … x + 3 of a row. */
export function loadFour(row: usize, x: i32, width: i32): v128 {
  if (<u32>x <= <u32>(width - 4)) return v128.load(row + x * 4);
  if (x <= -3 || x >= width - 1) return v128.load32_splat(x < 0 ? row : row + (width - 1) * 4);
  return inline.always(loadAcrossEdge(row, x, width));
}

export function scaled(values: v128, factor: f32): v128 {
  return f32x4.mul(values, f32x4.splat(factor));
}

export function hypotenuse(a: v128, b: v128): v128 {
  return f32x4.sqrt(f32x4.add(f32x4.mul(a, a), f32x4.mul(b, b)));
}

export function clampToUnit(values: v128): v128 {
  return f32x4.pmin(f32x4.pmax(values, f32x4.splat(0)), f32x4.splat(1));
}
