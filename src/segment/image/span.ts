import { percentilesOf } from "../../regions/index.js";
import type { Frame } from "../../thermal/index.js";
import type { WorkingScale } from "./working-scale.js";

/** The values of a frame that become 0 and 1, in its unit. */
export interface Span {
  readonly low: number;
  readonly range: number;
}

const SPAN_SAMPLES = 4096;
const LARGEST_FLOAT = 3.4e38;

export function spanOf({ values }: Frame, { extremes }: Pick<WorkingScale, "extremes">): Span {
  const [low, high] = extremes ? extremeEnds(values) : percentileEnds(values);
  return low <= high ? { low, range: Math.min(high - low, LARGEST_FLOAT) } : { low: 0, range: 0 };
}

/**
 * The coldest pixel and the hottest, but for dead ones. Such a pixel is alone in its row, and lies beyond
 * what any two neighbours reach together by more than their whole range.
 */
function extremeEnds(values: Float32Array): [low: number, high: number] {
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

/** From the 1st to the 99th percentile, so that a hot lamp or a dead pixel changes nothing. */
function percentileEnds(values: Float32Array): [low: number, high: number] {
  const count = Math.min(SPAN_SAMPLES, values.length);
  const sample = new Float32Array(count);
  let found = 0;
  for (let i = 0; i < count; i++) {
    // Golden-ratio offsets keep the samples from falling in a few columns.
    const value = values[Math.floor(((i + ((i * 0.618034) % 1)) * values.length) / count)];
    if (Number.isFinite(value)) sample[found++] = value;
  }
  if (found === 0) return [0, 0];
  const [low, high] = percentilesOf(sample.subarray(0, found), 1, 99);
  return [low, high];
}
