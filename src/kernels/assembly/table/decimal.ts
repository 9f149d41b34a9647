// biome-ignore format: one table reads best in rows
const POWERS_OF_TEN = memory.data<f64>([
  1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
  1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
]);

const ZERO: u32 = 0x30;
const PLUS: u32 = 0x2b;
const MINUS: u32 = 0x2d;
const LOWER_E: u32 = 0x65;

/** How many digits follow the mark in the last number read; 0 if it has an exponent. */
export let decimalPlaces: u32 = 0;

function byteAt(at: usize): u32 {
  return load<u8>(at);
}

/**
 * Stores at `target` the float64 nearest to the decimal number at `start`, and returns where the number ends.
 * Returns 0 if it cannot be sure of that value, or if the digits may be a code whose spelling matters
 * (`007`, `12E3`, an integer of over 15 digits).
 */
export function readDecimal(start: usize, mark: u32, target: usize): usize {
  const sign = byteAt(start);
  const first = start + usize((sign == MINUS) | (sign == PLUS));
  let at = first;
  let mantissa: u64 = 0;
  for (; byteAt(at) - ZERO < 10; at++) mantissa = mantissa * 10 + (byteAt(at) - ZERO);
  let digits = i32(at - first);
  if (digits == 0 || (digits > 1 && byteAt(first) == ZERO)) return 0;

  let exponent = 0;
  if (byteAt(at) == mark) {
    const fraction = ++at;
    for (; byteAt(at) - ZERO < 10; at++) mantissa = mantissa * 10 + (byteAt(at) - ZERO);
    exponent = i32(fraction - at);
    digits -= exponent;
    // Leading zeros take no room in the mantissa.
    for (let zero = first; digits > 19 && (byteAt(zero) == ZERO || byteAt(zero) == mark); zero++)
      digits -= i32(byteAt(zero) == ZERO);
    if (exponent == 0 || digits > 19) return 0;
  } else if (digits > 15) {
    return 0;
  }

  decimalPlaces = -exponent;
  if ((byteAt(at) | 0x20) == LOWER_E) {
    decimalPlaces = 0;
    const exponentSign = byteAt(++at);
    if (exponentSign == MINUS || exponentSign == PLUS) at++;
    else if (exponent == 0) return 0;
    const from = at;
    let power = 0;
    for (; byteAt(at) - ZERO < 10; at++) power = power * 10 + i32(byteAt(at) - ZERO);
    if (at == from || at - from > 3) return 0;
    exponent += exponentSign == MINUS ? -power : power;
  }

  const value = inline.always(timesPowerOfTen(mantissa, exponent));
  store<u64>(target, reinterpret<u64>(value) | (u64(sign == MINUS) << 63));
  return isNaN(value) ? 0 : at;
}

/** m·10ᵉ, correctly rounded, or NaN. Up to 2⁵³ and 10²² both factors are exact, so one operation rounds once. */
function timesPowerOfTen(mantissa: u64, exponent: i32): f64 {
  if (exponent < -22 || exponent > 22) return NaN;
  const power = load<f64>(POWERS_OF_TEN + 8 * abs(exponent));
  if (mantissa >> 53 == 0) return exponent < 0 ? f64(i64(mantissa)) / power : f64(i64(mantissa)) * power;
  return exponent <= 0 ? divideLong(mantissa, power) : NaN;
}

/**
 * m/p for an m of more than 53 bits. With m = high + low and q = fl(high/p),
 *
 *     m/p = q + (high − q·p + low)/p
 *
 * Dekker's product gives high − q·p exactly, so the correction is right to 2 parts in 2⁵³. The sum is
 * accepted only if an error a thousand times as large would round to the same float64.
 */
function divideLong(mantissa: u64, power: f64): f64 {
  const high = f64(mantissa);
  const low = f64(i64(mantissa - u64(high)));
  const quotient = high / power;
  const product = quotient * power;
  const q1 = upperHalf(quotient);
  const q2 = quotient - q1;
  const p1 = upperHalf(power);
  const p2 = power - p1;
  const productError = q1 * p1 - product + q1 * p2 + q2 * p1 + q2 * p2;
  const correction = (high - product - productError + low) / power;
  const result = quotient + correction * (1 - 1e-12);
  return result == quotient + correction * (1 + 1e-12) ? result : NaN;
}

/** The first 26 bits of a float64, by Veltkamp's splitting with 2²⁷ + 1. */
function upperHalf(value: f64): f64 {
  const scaled = value * 134217729;
  return scaled - (scaled - value);
}
