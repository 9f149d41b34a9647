import regularizedGamma from "@stdlib/math-base-special-gammainc";
import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";

// Each is computed from its own tail: 1 − cdf would round to 0 below 1e-16.

/** P(|Z| ≥ |z|) for a standard normal Z. */
export function twoSidedP(z: number): number {
  return 2 * normalCdf(-Math.abs(z), 0, 1);
}

/** The z with P(|Z| ≤ z) = level. */
export function criticalZ(level: number): number {
  return -normalQuantile((1 - level) / 2, 0, 1);
}

/** P(χ² ≥ statistic) = Q(degrees/2, statistic/2), the upper regularised gamma function. */
export function chiSquareP(statistic: number, degreesOfFreedom: number): number {
  return regularizedGamma(statistic / 2, degreesOfFreedom / 2, true, true);
}
