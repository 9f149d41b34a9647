// Products with four rows of a matrix at once, which hides the latency of addition and shares the other
// operand. The rows begin at x0, `stride` bytes apart; those past `last` repeat it.
//
// With `twice`, a constant at every call, the same is done for a second vector `nextVector` bytes on, whose
// four numbers are `nextFour` bytes on. That shares the loads of the rows too, and changes no digit.
import { addProduct, addTo, at, loadPair } from "./vectors";

/** results[r] ← xᵣ·w */
export function dotFourRows<T>(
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
  const end = ((length & ~1) as usize) * sizeof<T>();
  let a0 = f64x2.splat(0);
  let a1 = a0;
  let a2 = a0;
  let a3 = a0;
  let b0 = a0;
  let b1 = a0;
  let b2 = a0;
  let b3 = a0;
  if (length & 1) {
    a0 = inline.always(singleProduct<T>(x0 + end, at(w, length - 1)));
    a1 = inline.always(singleProduct<T>(x1 + end, at(w, length - 1)));
    a2 = inline.always(singleProduct<T>(x2 + end, at(w, length - 1)));
    a3 = inline.always(singleProduct<T>(x3 + end, at(w, length - 1)));
    if (twice) {
      b0 = inline.always(singleProduct<T>(x0 + end, at(v, length - 1)));
      b1 = inline.always(singleProduct<T>(x1 + end, at(v, length - 1)));
      b2 = inline.always(singleProduct<T>(x2 + end, at(v, length - 1)));
      b3 = inline.always(singleProduct<T>(x3 + end, at(v, length - 1)));
    }
  }
  for (let j: usize = 0, k: usize = 0; j < end; j += 2 * sizeof<T>(), k += 16) {
    const a = v128.load(w + k);
    const b = twice ? v128.load(v + k) : a;
    let x = inline.always(loadPair<T>(x0 + j));
    a0 = inline.always(addProduct(a0, a, x));
    if (twice) b0 = inline.always(addProduct(b0, b, x));
    x = inline.always(loadPair<T>(x1 + j));
    a1 = inline.always(addProduct(a1, a, x));
    if (twice) b1 = inline.always(addProduct(b1, b, x));
    x = inline.always(loadPair<T>(x2 + j));
    a2 = inline.always(addProduct(a2, a, x));
    if (twice) b2 = inline.always(addProduct(b2, b, x));
    x = inline.always(loadPair<T>(x3 + j));
    a3 = inline.always(addProduct(a3, a, x));
    if (twice) b3 = inline.always(addProduct(b3, b, x));
  }
  inline.always(storeSums(results, a0, a1));
  inline.always(storeSums(results + 16, a2, a3));
  if (twice) {
    inline.always(storeSums(results + nextFour, b0, b1));
    inline.always(storeSums(results + nextFour + 16, b2, b3));
  }
}

function singleProduct<T>(x: usize, w: usize): v128 {
  return f64x2((load<T>(x) as f64) * load<f64>(w), 0);
}

/** target ← (a₀ + a₁, b₀ + b₁) */
function storeSums(target: usize, a: v128, b: v128): void {
  v128.store(target, f64x2.add(v128.shuffle<f64>(a, b, 0, 2), v128.shuffle<f64>(a, b, 1, 3)));
}

/**
 * target += Σ factors[r]·xᵣ. Meanwhile it touches as many bytes from `ahead` on, since WebAssembly has no
 * other way to prefetch: that took a pass over 100,000 × 200 from 2.0 to 1.4 times the time to read it.
 */
export function addFourRows<T>(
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
  const others = twice ? factors + nextFour : factors;
  const second = target + nextVector;
  const end = ((length & ~1) as usize) * sizeof<T>();
  const a0 = v128.load64_splat(factors);
  const a1 = v128.load64_splat(factors, 8);
  const a2 = v128.load64_splat(factors, 16);
  const a3 = v128.load64_splat(factors, 24);
  const b0 = twice ? v128.load64_splat(others) : a0;
  const b1 = twice ? v128.load64_splat(others, 8) : a0;
  const b2 = twice ? v128.load64_splat(others, 16) : a0;
  const b3 = twice ? v128.load64_splat(others, 24) : a0;
  for (let j: usize = 0, k: usize = 0; j < end; j += 2 * sizeof<T>(), k += 16) {
    load<i32>(ahead + 4 * j);
    let x = inline.always(loadPair<T>(x0 + j));
    let a = f64x2.mul(a0, x);
    let b = f64x2.mul(b0, x);
    x = inline.always(loadPair<T>(x1 + j));
    a = inline.always(addProduct(a, a1, x));
    b = inline.always(addProduct(b, b1, x));
    x = inline.always(loadPair<T>(x2 + j));
    a = inline.always(addProduct(a, a2, x));
    b = inline.always(addProduct(b, b2, x));
    x = inline.always(loadPair<T>(x3 + j));
    a = inline.always(addProduct(a, a3, x));
    b = inline.always(addProduct(b, b3, x));
    v128.store(target + k, f64x2.add(v128.load(target + k), a));
    if (twice) v128.store(second + k, f64x2.add(v128.load(second + k), b));
  }
  if (length & 1) {
    addTo(at(target, length - 1), inline.always(dotColumn<T>(x0, x1, x2, x3, end, factors)));
    if (twice) addTo(at(second, length - 1), inline.always(dotColumn<T>(x0, x1, x2, x3, end, others)));
  }
}

function dotColumn<T>(x0: usize, x1: usize, x2: usize, x3: usize, j: usize, factors: usize): f64 {
  const first =
    load<f64>(factors) * (load<T>(x0 + j) as f64) + load<f64>(factors, 8) * (load<T>(x1 + j) as f64);
  return (
    first +
    load<f64>(factors, 16) * (load<T>(x2 + j) as f64) +
    load<f64>(factors, 24) * (load<T>(x3 + j) as f64)
  );
}
