import { type Box, countPixels, type Point, type Runs } from "../labels/runs.js";
import { percentile, type Ranking, rankValues } from "./order-statistics.js";

export interface Statistics {
  readonly mean: number;
  readonly median: number;
  /** √(Σ(v − mean)² / n), as NumPy's `std`. */
  readonly sd: number;
  readonly min: number;
  readonly max: number;
  /** In the order in which they were asked for. */
  readonly percentiles: number[];
  /** The mean of the hottest ⌈n·`hottestPercent`/100⌉ pixels. */
  readonly hottestMean: number;
  /** The first pixel, in reading order, that has the value `max`. */
  readonly hottest: Point;
}

/** The statistics of those pixels of a region that have a value, and how many they are. */
export interface Summary {
  readonly pixels: number;
  readonly statistics?: Statistics;
}

export interface WantedStatistics {
  readonly percentiles: readonly number[];
  readonly hottestPercent: number;
}

/** A frame's values, or those of a box within it. */
export interface Window extends Box {
  readonly values: Float32Array;
}

export interface Totals {
  count: number;
  sum: number;
  min: number;
  max: number;
  hottest: Point;
}

export function noTotals(): Totals {
  return { count: 0, sum: 0, min: Infinity, max: -Infinity, hottest: { x: 0, y: 0 } };
}

/** Adds the pixels of `runs` that have a value to the totals, and copies them to `into` from index `first` on. */
export function gather(
  window: Window,
  runs: Runs,
  totals: Totals,
  into: Float32Array,
  first = 0,
): Float32Array {
  const { values, width } = window;
  let { sum, min, max } = totals;
  let next = first;
  let hottestAt = -1;
  for (let run = 0; run < runs.length; run++) {
    const row = (runs[run].y - window.y) * width - window.x;
    for (let at = (row + runs[run].start) | 0, stop = (row + runs[run].end) | 0; at < stop; at++) {
      const value = values[at];
      if (!Number.isFinite(value)) continue;
      into[next++] = value;
      sum += value;
      if (value < min) min = value;
      if (value > max) {
        max = value;
        hottestAt = at;
      }
    }
  }
  totals.count += next - first;
  totals.sum = sum;
  totals.min = min;
  totals.max = max;
  if (hottestAt >= 0)
    totals.hottest = { x: window.x + (hottestAt % width), y: window.y + Math.floor(hottestAt / width) };
  return into.subarray(0, next);
}

/** Grows to the largest size asked for, so that a batch makes no garbage of a frame's size. */
let reused = new Float32Array(0);

/** Room for the values of these runs, until the next call. */
export function scratchFor(runs: Runs): Float32Array {
  const pixels = countPixels(runs);
  if (reused.length < pixels) reused = new Float32Array(pixels);
  return reused;
}

/** From all of a region's values. */
export function summarize(values: Float32Array, totals: Totals, wanted: WantedStatistics): Summary {
  if (totals.count === 0) return { pixels: 0 };
  const squares = squaredDeviations(values, totals.sum / totals.count);
  return summaryOf(totals, rankValues(values, totals.min, totals.max), squares, wanted);
}

export function summaryOf(
  totals: Totals,
  ranking: Ranking,
  squares: number,
  wanted: WantedStatistics,
): Summary {
  const { count, sum, min, max, hottest } = totals;
  // 1.1% of 1,000 pixels is 11, though in floating point it is a hair more.
  const hottestPixels = Math.ceil(((count * wanted.hottestPercent) / 100) * (1 - 1e-12));
  const statistics = {
    mean: sum / count,
    median: percentile(ranking, count, 50),
    sd: Math.sqrt(squares / count),
    min,
    max,
    percentiles: wanted.percentiles.map((percent) => percentile(ranking, count, percent)),
    hottestMean: ranking.sumFrom(count - hottestPixels) / hottestPixels,
    hottest,
  };
  return { pixels: count, statistics };
}

/** A second pass, because Σv² − n·mean² loses a small spread around a large value. */
export function squaredDeviations(values: Float32Array, mean: number): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += (values[i] - mean) * (values[i] - mean);
  return sum;
}
