// Each probability is computed from its own tail: 1 − cdf would round to 0 below 1e-16.

/** P(|Z| ≥ |z|) for a standard normal Z. */
export function twoSidedP(z: number): number {
  return chiSquareP(z * z, 1);
}

/** The z with P(|Z| ≤ z) = level, by Newton's method on log P(|Z| ≥ z), which is concave. */
export function criticalZ(level: number): number {
  let z = Math.sqrt(-2 * Math.log1p(-level));
  for (let step = 0; step < 8; step++) {
    const p = twoSidedP(z);
    z += ((Math.log(p) - Math.log1p(-level)) * p) / (Math.sqrt(2 / Math.PI) * Math.exp((-z * z) / 2));
  }
  return z;
}

/** P(χ² ≥ statistic) = Q(a, x), the upper regularised gamma function, with a = degrees/2 and x = statistic/2. */
export function chiSquareP(statistic: number, degreesOfFreedom: number): number {
  const a = degreesOfFreedom / 2;
  const x = statistic / 2;
  if (x === Number.POSITIVE_INFINITY) return 0;
  const factor = Math.exp(a * Math.log(x) - x - logGamma(a));
  if (x < a + 1) {
    // 1 − Q = xᵃe⁻ˣ/Γ(a) · Σₙ xⁿ/(a(a + 1)…(a + n))
    let sum = 0;
    for (let n = 1, term = 1 / a; term > Number.EPSILON * sum; term *= x / (a + n++)) sum += term;
    return 1 - factor * sum;
  }
  // Legendre's continued fraction, Q = xᵃe⁻ˣ/Γ(a) / (x + 1 − a − 1(1 − a)/(x + 3 − a − …)), from its far end.
  let tail = 0;
  for (let n = Math.ceil(100 + 10 * Math.sqrt(a)); n > 0; n--)
    tail = (n * (n - a)) / (x + 2 * n + 1 - a - tail);
  return factor / (x + 1 - a - tail);
}

/** log Γ(x) for x > 0: Stirling's series, once Γ(x + 1) = x·Γ(x) has brought x to where that has 16 digits. */
export function logGamma(x: number): number {
  let product = 1;
  for (; x < 20; x++) product *= x;
  const r = 1 / (x * x);
  const series = (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r * (1 / 1680 - r / 1188)))) / x;
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series - Math.log(product);
}
