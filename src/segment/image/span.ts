import { percentilesOf } from "../../regions/index.js";
import type { Frame } from "../../thermal/index.js";

/** How a frame's span is found. */
export interface SpanRule {
  /** Whether it runs from the coldest pixel to the hottest: percentiles would miss a tiny region. */
  readonly extremes: boolean;
  /**
   * Tukey's fence on the 10th and 90th percentiles: values that lie more than this many times their distance
   * beyond them are outliers, and no part of the span. `null` for no fence.
   */
  readonly fence: number | null;
}

/** The values of a frame that become 0 and 1, in its unit. */
export interface Span {
  readonly low: number;
  readonly range: number;
  readonly hasOutliers: boolean;
}

type Ends = readonly [low: number, high: number];

const SPAN_SAMPLES = 4096;
const LARGEST_FLOAT = 3.4e38;

export function spanOf({ values }: Frame, { extremes, fence }: SpanRule): Span {
  const ends = endsOf(values, extremes);
  const [lower, upper] = fence === null ? ends : percentileEnds(values, 10);
  const reach = fence !== null && upper > lower ? fence * (upper - lower) : Infinity;
  const hasOutliers = ends[0] < lower - reach || ends[1] > upper + reach;
  const isInside = (value: number) => value >= lower - reach && value <= upper + reach;
  const [low, high] = hasOutliers
    ? endsOf(
        values.map((value) => (isInside(value) ? value : Number.NaN)),
        extremes,
      )
    : ends;
  return low <= high
    ? { low, range: Math.min(high - low, LARGEST_FLOAT), hasOutliers }
    : { low: 0, range: 0, hasOutliers };
}

/** The least fence that would leave the frame's span whole. */
export function tailOf({ values }: Frame, extremes: boolean): number {
  const [low, high] = endsOf(values, extremes);
  const [lower, upper] = percentileEnds(values, 10);
  return Math.max(lower - low, high - upper) / (upper - lower) || 0;
}

/** From the 1st to the 99th percentile, a hot lamp or a dead pixel changes nothing. */
function endsOf(values: Float32Array, extremes: boolean): Ends {
  return extremes ? extremeEnds(values) : percentileEnds(values, 1);
}

/**
 * The coldest pixel and the hottest, but for dead ones. Such a pixel is alone in its row, and lies beyond
 * what any two neighbours reach together by more than their whole range.
 */
function extremeEnds(values: Float32Array): Ends {
  let [low, high, pairLow, pairHigh] = [Infinity, -Infinity, Infinity, -Infinity];
  for (let i = 0, before = Number.NaN; i < values.length; i++) {
    const value = values[i];
    if (!Number.isFinite(value)) continue;
    if (value < pairLow) {
      if (value < low) low = value;
      if (before < pairLow) pairLow = Math.max(value, before);
    }
    if (value > pairHigh) {
      if (value > high) high = value;
      if (before > pairHigh) pairHigh = Math.min(value, before);
    }
    before = value;
  }
  const range = pairHigh - pairLow;
  if (!(range > 0)) return [low, high];
  return [low < pairLow - range ? pairLow : low, high > pairHigh + range ? pairHigh : high];
}

/** The values that have `percent` of a sample beyond them. */
function percentileEnds(values: Float32Array, percent: number): Ends {
  const count = Math.min(SPAN_SAMPLES, values.length);
  const sample = new Float32Array(count);
  let found = 0;
  for (let i = 0; i < count; i++) {
    // Golden-ratio offsets keep the samples from falling in a few columns.
    const value = values[Math.floor(((i + ((i * 0.618034) % 1)) * values.length) / count)];
    if (Number.isFinite(value)) sample[found++] = value;
  }
  if (found === 0) return [0, 0];
  const [low, high] = percentilesOf(sample.subarray(0, found), percent, 100 - percent);
  return [low, high];
}
