import type { Frame } from "../thermal/frame.js";
import { percentile, rankValues } from "./order-statistics.js";
import { countPixels, type Runs } from "./runs.js";
import type { Point } from "./shape.js";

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

/** Grows to the largest size asked for, so that a batch makes no garbage of a frame's size. */
let reused = new Float32Array(0);

/** The statistics of those pixels that have a value, and how many they are. */
export function describeValues(
  frame: Frame,
  runs: Runs,
  percentiles: readonly number[],
  hottestPercent: number,
): { pixels: number; statistics?: Statistics } {
  const { values, sum, min, max, hottestAt } = gather(frame, runs);
  const pixels = values.length;
  if (pixels === 0) return { pixels };

  const mean = sum / pixels;
  const ranking = rankValues(values, min, max);
  // The product is rounded first: 1.1% of 1,000 pixels is 11, though in floating point it is a hair more.
  const hottestPixels = Math.max(1, Math.ceil(Number(((pixels * hottestPercent) / 100).toPrecision(12))));
  const statistics = {
    mean,
    median: percentile(ranking, pixels, 50),
    sd: Math.sqrt(squaredDeviations(values, mean) / pixels),
    min,
    max,
    percentiles: percentiles.map((percent) => percentile(ranking, pixels, percent)),
    hottestMean: ranking.sumFrom(pixels - hottestPixels) / hottestPixels,
    hottest: { x: hottestAt % frame.width, y: Math.floor(hottestAt / frame.width) },
  };
  return { pixels, statistics };
}

function gather({ values: source, width }: Frame, runs: Runs) {
  const area = countPixels(runs);
  if (reused.length < area) reused = new Float32Array(area);
  const values = reused;
  let count = 0;
  let sum = 0;
  let min = Infinity;
  let max = -Infinity;
  let hottestAt = 0;
  for (let run = 0; run < runs.length; run++) {
    const { y, start, end } = runs[run];
    for (let at = y * width + start, stop = y * width + end; at < stop; at++) {
      const value = source[at];
      if (!Number.isFinite(value)) continue;
      values[count++] = value;
      sum += value;
      if (value < min) min = value;
      if (value > max) {
        max = value;
        hottestAt = at;
      }
    }
  }
  return { values: values.subarray(0, count), sum, min, max, hottestAt };
}

/** A second pass, because Σv² − n·mean² loses a small spread around a large value. */
function squaredDeviations(values: Float32Array, mean: number): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += (values[i] - mean) * (values[i] - mean);
  return sum;
}
