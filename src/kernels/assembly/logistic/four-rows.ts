// Products with four rows of a matrix at once, which hides the latency of addition and shares the other
// operand. The rows begin at x0, `stride` bytes apart; those past `last` repeat it. Their entries are of type
// X. The arithmetic and the long vector are of type T, and the four numbers are float64.
//
// With `twice`, a constant at every call, the same is done for a second vector `nextVector` bytes on, whose
// four numbers are `nextFour` bytes on. That shares the loads of the rows too, and changes no digit.
//
// Each product also touches half as many bytes as its rows have, from `ahead` on, since WebAssembly has no
// other way to prefetch. That takes a third off a pass over 100,000 × 200.
import { loadLanes } from "./vectors";

const SET_THEN_CLEAR = memory.data<i64>([-1, -1, 0, 0]);

/** results[r] ← xᵣ·w */
export function dotFourRows<X, T>(
  x0: usize,
  stride: usize,
  last: usize,
  length: i32,
  w: usize,
  results: usize,
  ahead: usize,
  twice: bool,
  nextVector: usize,
  nextFour: usize,
): void {
  const x1 = min(x0 + stride, last);
  const x2 = min(x1 + stride, last);
  const x3 = min(x2 + stride, last);
  const v = w + nextVector;
  const whole = ((length as usize) * sizeof<T>()) & ~15;
  const end = (whole / sizeof<T>()) * sizeof<X>();
  let a0 = f64x2.splat(0);
  let a1 = a0;
  let a2 = a0;
  let a3 = a0;
  let b0 = a0;
  let b1 = a0;
  let b2 = a0;
  let b3 = a0;
  if (whole < (length as usize) * sizeof<T>()) {
    const mask = inline.always(lastLanes<T>(length));
    a0 = inline.always(maskedProduct<X, T>(x0 + end, w + whole, mask));
    a1 = inline.always(maskedProduct<X, T>(x1 + end, w + whole, mask));
    a2 = inline.always(maskedProduct<X, T>(x2 + end, w + whole, mask));
    a3 = inline.always(maskedProduct<X, T>(x3 + end, w + whole, mask));
    if (twice) {
      b0 = inline.always(maskedProduct<X, T>(x0 + end, v + whole, mask));
      b1 = inline.always(maskedProduct<X, T>(x1 + end, v + whole, mask));
      b2 = inline.always(maskedProduct<X, T>(x2 + end, v + whole, mask));
      b3 = inline.always(maskedProduct<X, T>(x3 + end, v + whole, mask));
    }
  }
  for (let j: usize = 0; j < end; j += (16 / sizeof<T>()) * sizeof<X>()) {
    const k = j * (sizeof<T>() / sizeof<X>());
    load<i32>(ahead + 2 * j);
    const a = v128.load(w + k);
    const b = twice ? v128.load(v + k) : a;
    let x = inline.always(loadLanes<X, T>(x0 + j));
    a0 = v128.add<T>(a0, v128.mul<T>(a, x));
    if (twice) b0 = v128.add<T>(b0, v128.mul<T>(b, x));
    x = inline.always(loadLanes<X, T>(x1 + j));
    a1 = v128.add<T>(a1, v128.mul<T>(a, x));
    if (twice) b1 = v128.add<T>(b1, v128.mul<T>(b, x));
    x = inline.always(loadLanes<X, T>(x2 + j));
    a2 = v128.add<T>(a2, v128.mul<T>(a, x));
    if (twice) b2 = v128.add<T>(b2, v128.mul<T>(b, x));
    x = inline.always(loadLanes<X, T>(x3 + j));
    a3 = v128.add<T>(a3, v128.mul<T>(a, x));
    if (twice) b3 = v128.add<T>(b3, v128.mul<T>(b, x));
  }
  inline.always(storeSums<T>(results, a0, a1));
  inline.always(storeSums<T>(results + 16, a2, a3));
  if (twice) {
    inline.always(storeSums<T>(results + nextFour, b0, b1));
    inline.always(storeSums<T>(results + nextFour + 16, b2, b3));
  }
}

/** Selects the lanes of a last, partly filled vector. */
function lastLanes<T>(length: i32): v128 {
  return v128.load(SET_THEN_CLEAR + 16 - ((length * sizeof<T>()) & 15));
}

function maskedProduct<X, T>(x: usize, w: usize, mask: v128): v128 {
  return v128.mul<T>(v128.and(mask, inline.always(loadLanes<X, T>(x))), v128.and(mask, v128.load(w)));
}

/** target ← (Σ a, Σ b) */
function storeSums<T>(target: usize, a: v128, b: v128): void {
  const halves = v128.add<T>(v128.shuffle<f64>(a, b, 0, 2), v128.shuffle<f64>(a, b, 1, 3));
  if (sizeof<T>() == 8) {
    v128.store(target, halves);
  } else {
    const sums = f32x4.add(
      v128.shuffle<f32>(halves, halves, 0, 2, 0, 2),
      v128.shuffle<f32>(halves, halves, 1, 3, 1, 3),
    );
    v128.store(target, f64x2.promote_low_f32x4(sums));
  }
}

/** target += Σ factors[r]·xᵣ */
export function addFourRows<X, T>(
  x0: usize,
  stride: usize,
  last: usize,
  length: i32,
  factors: usize,
  target: usize,
  ahead: usize,
  twice: bool,
  nextVector: usize,
  nextFour: usize,
): void {
  const x1 = min(x0 + stride, last);
  const x2 = min(x1 + stride, last);
  const x3 = min(x2 + stride, last);
  const others = factors + nextFour;
  const second = target + nextVector;
  const whole = ((length as usize) * sizeof<T>()) & ~15;
  const end = (whole / sizeof<T>()) * sizeof<X>();
  const a0 = inline.always(splat<T>(factors));
  const a1 = inline.always(splat<T>(factors + 8));
  const a2 = inline.always(splat<T>(factors + 16));
  const a3 = inline.always(splat<T>(factors + 24));
  const b0 = twice ? inline.always(splat<T>(others)) : a0;
  const b1 = twice ? inline.always(splat<T>(others + 8)) : a0;
  const b2 = twice ? inline.always(splat<T>(others + 16)) : a0;
  const b3 = twice ? inline.always(splat<T>(others + 24)) : a0;
  for (let j: usize = 0; j < end; j += (16 / sizeof<T>()) * sizeof<X>()) {
    const k = j * (sizeof<T>() / sizeof<X>());
    load<i32>(ahead + 2 * j);
    let x = inline.always(loadLanes<X, T>(x0 + j));
    let a = v128.mul<T>(a0, x);
    let b = v128.mul<T>(b0, x);
    x = inline.always(loadLanes<X, T>(x1 + j));
    a = v128.add<T>(a, v128.mul<T>(a1, x));
    b = v128.add<T>(b, v128.mul<T>(b1, x));
    x = inline.always(loadLanes<X, T>(x2 + j));
    a = v128.add<T>(a, v128.mul<T>(a2, x));
    b = v128.add<T>(b, v128.mul<T>(b2, x));
    x = inline.always(loadLanes<X, T>(x3 + j));
    a = v128.add<T>(a, v128.mul<T>(a3, x));
    b = v128.add<T>(b, v128.mul<T>(b3, x));
    v128.store(target + k, v128.add<T>(v128.load(target + k), a));
    if (twice) v128.store(second + k, v128.add<T>(v128.load(second + k), b));
  }
  for (let j = (whole / sizeof<T>()) as i32; j < length; j++) {
    inline.always(addColumn<X, T>(x0, x1, x2, x3, j * sizeof<X>(), factors, target + j * sizeof<T>()));
    if (twice)
      inline.always(addColumn<X, T>(x0, x1, x2, x3, j * sizeof<X>(), others, second + j * sizeof<T>()));
  }
}

function splat<T>(address: usize): v128 {
  return sizeof<T>() == 8 ? v128.load64_splat(address) : f32x4.splat(load<f64>(address) as f32);
}

function addColumn<X, T>(
  x0: usize,
  x1: usize,
  x2: usize,
  x3: usize,
  j: usize,
  factors: usize,
  cell: usize,
): void {
  const first =
    load<f64>(factors) * (load<X>(x0 + j) as f64) + load<f64>(factors, 8) * (load<X>(x1 + j) as f64);
  const second =
    load<f64>(factors, 16) * (load<X>(x2 + j) as f64) + load<f64>(factors, 24) * (load<X>(x3 + j) as f64);
  store<T>(cell, ((load<T>(cell) as f64) + first + second) as T);
}
