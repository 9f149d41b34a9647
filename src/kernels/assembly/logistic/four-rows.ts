// Products with four rows of a matrix at once, which hides the latency of addition and shares the other
// operand. The rows begin at x0, `stride` bytes apart; those past `last` repeat it. Their entries are of type
// X, and all arithmetic is in float64.
//
// With `twice`, a constant at every call, the same is done for a second vector `nextVector` bytes on, whose
// four numbers are `nextFour` bytes on. That shares the loads of the rows too, and changes no digit.
import { addPairTo, addProduct, addTo, loadPair } from "./vectors";

/** results[r] ← xᵣ·w */
export function dotFourRows<X>(
  x0: usize,
  stride: usize,
  last: usize,
  length: i32,
  w: usize,
  results: usize,
  twice: bool,
  nextVector: usize,
  nextFour: usize,
): void {
  const x1 = min(x0 + stride, last);
  const x2 = min(x1 + stride, last);
  const x3 = min(x2 + stride, last);
  const v = w + nextVector;
  const end = ((length & ~1) as usize) * sizeof<X>();
  let a0 = f64x2.splat(0);
  let a1 = a0;
  let a2 = a0;
  let a3 = a0;
  let b0 = a0;
  let b1 = a0;
  let b2 = a0;
  let b3 = a0;
  for (let j: usize = 0; j < end; j += 2 * sizeof<X>()) {
    const k = j * (8 / sizeof<X>());
    const a = v128.load(w + k);
    const b = twice ? v128.load(v + k) : a;
    let x = inline.always(loadPair<X>(x0 + j));
    a0 = inline.always(addProduct(a0, a, x));
    if (twice) b0 = inline.always(addProduct(b0, b, x));
    x = inline.always(loadPair<X>(x1 + j));
    a1 = inline.always(addProduct(a1, a, x));
    if (twice) b1 = inline.always(addProduct(b1, b, x));
    x = inline.always(loadPair<X>(x2 + j));
    a2 = inline.always(addProduct(a2, a, x));
    if (twice) b2 = inline.always(addProduct(b2, b, x));
    x = inline.always(loadPair<X>(x3 + j));
    a3 = inline.always(addProduct(a3, a, x));
    if (twice) b3 = inline.always(addProduct(b3, b, x));
  }
  inline.always(storeSums(results, a0, a1, a2, a3));
  if (twice) inline.always(storeSums(results + nextFour, b0, b1, b2, b3));
  if (length & 1) {
    const k = end * (8 / sizeof<X>());
    const upper = f64x2(load<X>(x0 + end) as f64, load<X>(x1 + end) as f64);
    const lower = f64x2(load<X>(x2 + end) as f64, load<X>(x3 + end) as f64);
    inline.always(addFour(results, v128.load64_splat(w + k), upper, lower));
    if (twice) inline.always(addFour(results + nextFour, v128.load64_splat(v + k), upper, lower));
  }
}

/** target ← (Σ a, Σ b, Σ c, Σ d) */
function storeSums(target: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(target, f64x2.add(v128.shuffle<f64>(a, b, 0, 2), v128.shuffle<f64>(a, b, 1, 3)));
  v128.store(target, f64x2.add(v128.shuffle<f64>(c, d, 0, 2), v128.shuffle<f64>(c, d, 1, 3)), 16);
}

/** target += factor·(upper, lower) */
function addFour(target: usize, factor: v128, upper: v128, lower: v128): void {
  inline.always(addPairTo(target, f64x2.mul(factor, upper)));
  inline.always(addPairTo(target + 16, f64x2.mul(factor, lower)));
}

/** target += Σ factors[r]·xᵣ */
export function addFourRows<X>(
  x0: usize,
  stride: usize,
  last: usize,
  length: i32,
  factors: usize,
  target: usize,
  twice: bool,
  nextVector: usize,
  nextFour: usize,
): void {
  const x1 = min(x0 + stride, last);
  const x2 = min(x1 + stride, last);
  const x3 = min(x2 + stride, last);
  const others = factors + nextFour;
  const second = target + nextVector;
  const end = ((length & ~1) as usize) * sizeof<X>();
  const a0 = v128.load64_splat(factors);
  const a1 = v128.load64_splat(factors, 8);
  const a2 = v128.load64_splat(factors, 16);
  const a3 = v128.load64_splat(factors, 24);
  const b0 = twice ? v128.load64_splat(others) : a0;
  const b1 = twice ? v128.load64_splat(others, 8) : a0;
  const b2 = twice ? v128.load64_splat(others, 16) : a0;
  const b3 = twice ? v128.load64_splat(others, 24) : a0;
  for (let j: usize = 0; j < end; j += 2 * sizeof<X>()) {
    const k = j * (8 / sizeof<X>());
    let x = inline.always(loadPair<X>(x0 + j));
    let a = f64x2.mul(a0, x);
    let b = f64x2.mul(b0, x);
    x = inline.always(loadPair<X>(x1 + j));
    a = inline.always(addProduct(a, a1, x));
    b = inline.always(addProduct(b, b1, x));
    x = inline.always(loadPair<X>(x2 + j));
    a = inline.always(addProduct(a, a2, x));
    b = inline.always(addProduct(b, b2, x));
    x = inline.always(loadPair<X>(x3 + j));
    inline.always(addPairTo(target + k, inline.always(addProduct(a, a3, x))));
    if (twice) inline.always(addPairTo(second + k, inline.always(addProduct(b, b3, x))));
  }
  if (length & 1) {
    const k = end * (8 / sizeof<X>());
    inline.always(addTo(target + k, inline.always(dotColumn<X>(x0, x1, x2, x3, end, factors))));
    if (twice) inline.always(addTo(second + k, inline.always(dotColumn<X>(x0, x1, x2, x3, end, others))));
  }
}

function dotColumn<X>(x0: usize, x1: usize, x2: usize, x3: usize, j: usize, a: usize): f64 {
  const upper = load<f64>(a) * (load<X>(x0 + j) as f64) + load<f64>(a, 8) * (load<X>(x1 + j) as f64);
  const lower = load<f64>(a, 16) * (load<X>(x2 + j) as f64) + load<f64>(a, 24) * (load<X>(x3 + j) as f64);
  return upper + lower;
}
