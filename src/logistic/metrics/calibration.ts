import { checkOption, checkOutcomes, checkProbabilities, checkWeights, type Outcomes } from "../checks.js";
import type { CurveOptions } from "./ranking.js";

export interface CalibrationBin {
  /** The mean probability in the bin. */
  readonly predicted: number;
  /** The share of its rows in which the event happened. */
  readonly observed: number;
  /** Its number of rows, or the sum of their weights. */
  readonly count: number;
}

export interface CalibrationOptions extends CurveOptions {
  /** The number of equal parts that [0, 1] is cut into. Default 10. */
  readonly bins?: number;
}

/** How often the event happened, against how often it was said to. Empty bins are left out. */
export function calibrationCurve(
  y: Outcomes,
  p: ArrayLike<number>,
  options: CalibrationOptions = {},
): CalibrationBin[] {
  const { bins = 10, weights } = options;
  checkOutcomes(y, p.length);
  checkProbabilities(p);
  checkWeights(weights, y.length);
  checkOption(
    "bins",
    bins,
    Number.isInteger(bins) && bins >= 1 && bins <= 1e4,
    "a whole number from 1 to 10,000",
  );
  const sums = Array.from({ length: bins }, () => ({ expected: 0, events: 0, count: 0 }));
  for (let i = 0; i < y.length; i++) {
    const sum = sums[Math.min(Math.floor(p[i] * bins), bins - 1)];
    const weight = weights?.[i] ?? 1;
    sum.expected += weight * p[i];
    sum.events += y[i] ? weight : 0;
    sum.count += weight;
  }
  return sums
    .filter(({ count }) => count > 0)
    .map(({ expected, events, count }) => ({ predicted: expected / count, observed: events / count, count }));
}
