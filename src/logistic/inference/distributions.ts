// These libraries take as long to set up as all the rest of this entry. The bundler turns `require` into a call
// that runs a bundled module on first use, so only inference pays for them, and it stays synchronous.
// Each probability is computed from its own tail: 1 − cdf would round to 0 below 1e-16.
import type Gamma from "@stdlib/math-base-special-gammainc";
import type Quantile from "@stdlib/stats-base-dists-normal-quantile";

/** P(|Z| ≥ |z|) for a standard normal Z. */
export function twoSidedP(z: number): number {
  return chiSquareP(z * z, 1);
}

/** The z with P(|Z| ≤ z) = level. */
export function criticalZ(level: number): number {
  const quantile = require("@stdlib/stats-base-dists-normal-quantile") as typeof Quantile;
  return -quantile((1 - level) / 2, 0, 1);
}

/** P(χ² ≥ statistic) = Q(degrees/2, statistic/2), the upper regularised gamma function. */
export function chiSquareP(statistic: number, degreesOfFreedom: number): number {
  const gamma = require("@stdlib/math-base-special-gammainc") as typeof Gamma;
  return gamma(statistic / 2, degreesOfFreedom / 2, true, true);
}
