export interface Split {
  readonly threshold: number;
  /** The mean of the values above the threshold, and their share of all. */
  readonly upperMean: number;
  readonly upperShare: number;
}

const BINS = 256;

/**
 * Otsu's threshold (1979), which maximises w₀·w₁·(μ₁ − μ₀)² for classes of sizes w and means μ.
 * Values outside `low` to `high` count as these ends.
 */
export function otsuSplit(values: Float32Array, low: number, high: number): Split {
  const counts = new Float64Array(BINS);
  const binWidth = (high - low) / BINS;
  for (let i = 0; i < values.length; i++)
    counts[Math.max(0, Math.min(BINS - 1, (values[i] - low) / binWidth)) | 0]++;
  const total = counts.reduce((sum, count, bin) => sum + count * (bin + 0.5), 0);

  let best = { score: 0, lowerMean: BINS, upperMean: BINS, upperShare: 0 };
  for (let bin = 0, lower = 0, lowerSum = 0; bin < BINS; bin++) {
    lower += counts[bin];
    lowerSum += counts[bin] * (bin + 0.5);
    const upper = values.length - lower;
    const [lowerMean, upperMean] = [lowerSum / lower, (total - lowerSum) / upper];
    const score = lower * upper * (upperMean - lowerMean) ** 2;
    if (score > best.score) best = { score, lowerMean, upperMean, upperShare: upper / values.length };
  }
  // The best threshold lies midway between the two means, also where a gap leaves the histogram no say.
  const threshold = low + (binWidth * (best.lowerMean + best.upperMean)) / 2;
  return { threshold, upperMean: low + binWidth * best.upperMean, upperShare: best.upperShare };
}
