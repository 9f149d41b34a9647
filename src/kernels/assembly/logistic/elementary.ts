// e^x and log(1 + x) on two float64 lanes, to a few units in the last place.
// Constants are loaded from memory: V8 would rebuild a literal vector from integers at every use.

const INVERSE_FACTORIALS = memory.data<f64>([
  1.0,
  1.0,
  1.0 / 2,
  1.0 / 6,
  1.0 / 24,
  1.0 / 120,
  1.0 / 720,
  1.0 / 5040,
  1.0 / 40320,
  1.0 / 362880,
  1.0 / 3628800,
  1.0 / 39916800,
  1.0 / 479001600,
]);
const ATANH_SERIES = memory.data<f64>([
  2.0,
  2.0 / 3,
  2.0 / 5,
  2.0 / 7,
  2.0 / 9,
  2.0 / 11,
  2.0 / 13,
  2.0 / 15,
  2.0 / 17,
  2.0 / 19,
]);
const LOG2_E = memory.data<f64>([Math.LOG2E]);
const LN_2 = memory.data<f64>([Math.LN2]);
const ROOT_2 = memory.data<f64>([Math.SQRT2]);
/** ln 2 in two parts, the first so short that its multiples are exact. */
const LN_2_PARTS = memory.data<f64>([0.693145751953125, 1.4286068203094173e-6]);
/** Adding 1.5·2⁵² rounds to an integer and leaves it in the low bits; 1023 is the exponent's bias. */
const ROUNDER = memory.data<f64>([6755399441055744.0 + 1023]);
const ROUNDER_BITS = memory.data<f64>([6755399441055744.0]);
const UNDERFLOW = memory.data<f64>([-708.0]);

export function ones(): v128 {
  return v128.load64_splat(INVERSE_FACTORIALS);
}

/** c₀ + c₁x + x²·higher: one step of Horner's rule in x², which halves the chain of dependent operations. */
function twoTerms(c: usize, x: v128, square: v128, higher: v128): v128 {
  const linear = f64x2.add(v128.load64_splat(c), f64x2.mul(v128.load64_splat(c, 8), x));
  return f64x2.add(linear, f64x2.mul(square, higher));
}

/** Σ cₖxᵏ for k < 10, plus x¹⁰·higher. */
function tenTerms(c: usize, x: v128, square: v128, higher: v128): v128 {
  let sum = inline.always(twoTerms(c + 64, x, square, higher));
  sum = inline.always(twoTerms(c + 48, x, square, sum));
  sum = inline.always(twoTerms(c + 32, x, square, sum));
  sum = inline.always(twoTerms(c + 16, x, square, sum));
  return inline.always(twoTerms(c, x, square, sum));
}

/** e^x for x ≤ 0, as 2ᵏ·e^r with |r| ≤ ln 2 / 2 and Taylor's series for e^r. */
export function expOfNegative(x: v128): v128 {
  const rounder = v128.load64_splat(ROUNDER);
  const rounded = f64x2.add(f64x2.mul(x, v128.load64_splat(LOG2_E)), rounder);
  const k = f64x2.sub(rounded, rounder);
  const coarse = f64x2.sub(x, f64x2.mul(k, v128.load64_splat(LN_2_PARTS)));
  const r = f64x2.sub(coarse, f64x2.mul(k, v128.load64_splat(LN_2_PARTS, 8)));
  const square = f64x2.mul(r, r);
  const tail = inline.always(
    twoTerms(INVERSE_FACTORIALS + 80, r, square, v128.load64_splat(INVERSE_FACTORIALS, 96)),
  );
  const series = inline.always(tenTerms(INVERSE_FACTORIALS, r, square, tail));
  return v128.andnot(f64x2.mul(series, i64x2.shl(rounded, 52)), f64x2.lt(x, v128.load64_splat(UNDERFLOW)));
}

/**
 * log(1 + x) for x ≥ 0, as k·ln 2 + 2·atanh(s), where 2ᵏ is the power of two nearest to 1 + x and
 * s = (1 + x − 2ᵏ)/(1 + x + 2ᵏ). Taking 1 − 2ᵏ first keeps every digit of a tiny x.
 */
export function logOnePlus(x: v128): v128 {
  const one = inline.always(ones());
  const exponent = i64x2.shr_u(f64x2.mul(f64x2.add(one, x), v128.load64_splat(ROOT_2)), 52);
  const power = i64x2.shl(exponent, 52);
  const k = f64x2.sub(v128.or(exponent, v128.load64_splat(ROUNDER_BITS)), v128.load64_splat(ROUNDER));
  const s = f64x2.div(f64x2.add(x, f64x2.sub(one, power)), f64x2.add(x, f64x2.add(one, power)));
  const square = f64x2.mul(s, s);
  const series = inline.always(tenTerms(ATANH_SERIES, square, f64x2.mul(square, square), f64x2.splat(0)));
  return f64x2.add(f64x2.mul(k, v128.load64_splat(LN_2)), f64x2.mul(s, series));
}
