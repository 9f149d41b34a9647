// Constants are loaded from memory: V8 would rebuild a literal vector from integers at every use.
const ATANH_SERIES = memory.data<f32>([2.0, 2.0 / 3, 2.0 / 5, 2.0 / 7]);
const LN_2 = memory.data<f32>([Mathf.LN2]);
const ROOT_HALF = memory.data<f32>([Mathf.SQRT1_2]);
const ONE = memory.data<f32>([1.0]);
const ZERO_CELSIUS = memory.data<f32>([273.15]);

/** ln x for x > 0, as k·ln 2 + 2·atanh((m − 1)/(m + 1)), where x = 2ᵏ·m and √½ ≤ m < √2. Good to 3e-8. */
function logarithm(x: v128): v128 {
  const one = v128.load32_splat(ONE);
  const k = i32x4.shr_s(i32x4.sub(x, v128.load32_splat(ROOT_HALF)), 23);
  const m = i32x4.sub(x, i32x4.shl(k, 23));
  const s = f32x4.div(f32x4.sub(m, one), f32x4.add(m, one));
  const square = f32x4.mul(s, s);
  let series = v128.load32_splat(ATANH_SERIES, 12);
  series = f32x4.add(v128.load32_splat(ATANH_SERIES, 8), f32x4.mul(square, series));
  series = f32x4.add(v128.load32_splat(ATANH_SERIES, 4), f32x4.mul(square, series));
  series = f32x4.add(v128.load32_splat(ATANH_SERIES), f32x4.mul(square, series));
  return f32x4.add(f32x4.mul(f32x4.convert_i32x4_s(k), v128.load32_splat(LN_2)), f32x4.mul(s, series));
}

/**
 * Turns uint16 counts S into float32 °C by T = B / ln(R / (S − zero) + F), held between two limits, with NaN
 * where that has no solution. Both arrays need room for whole vectors. Returns how many were held.
 */
export function invertPlanckCurve(
  counts: usize,
  length: i32,
  zero: f32,
  R: f32,
  B: f32,
  F: f32,
  coldest: f32,
  hottest: f32,
  celsius: usize,
): i32 {
  // Three short loops and not one long one, so that the processor overlaps the divisions of many pixels.
  const zeros = f32x4.splat(zero);
  const Rs = f32x4.splat(R);
  const Fs = f32x4.splat(F);
  for (let i = 0; i < length; i += 4) {
    const signal = f32x4.sub(f32x4.convert_i32x4_s(v128.load16x4_u(counts + 2 * i)), zeros);
    const x = f32x4.add(f32x4.div(Rs, signal), Fs);
    // Without a signal, x becomes 0, whose logarithm comes out negative like that of any other x with no solution.
    v128.store(celsius + 4 * i, v128.and(x, f32x4.gt(signal, f32x4.splat(0))));
  }
  for (let i = 0; i < length; i += 4) {
    v128.store(celsius + 4 * i, inline.always(logarithm(v128.load(celsius + 4 * i))));
  }
  const Bs = f32x4.splat(B);
  const lows = f32x4.splat(coldest);
  const highs = f32x4.splat(hottest);
  let held = 0;
  for (let i = 0; i < length; i += 4) {
    const log = v128.load(celsius + 4 * i);
    const unsolved = f32x4.le(log, f32x4.splat(0));
    const free = f32x4.sub(f32x4.div(Bs, log), v128.load32_splat(ZERO_CELSIUS));
    const limited = f32x4.pmin(f32x4.pmax(free, lows), highs);
    const heldLanes = i32x4.bitmask(v128.andnot(f32x4.ne(limited, free), unsolved));
    if (heldLanes) held += popcnt(heldLanes & ((1 << min(length - i, 4)) - 1));
    // A lane with every bit set is NaN.
    v128.store(celsius + 4 * i, v128.or(limited, unsolved));
  }
  return held;
}
