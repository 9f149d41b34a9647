import type { Frame } from "../thermal/frame.js";
import { percentile, rankValues } from "./order-statistics.js";
import { countPixels, type Runs } from "./runs.js";

/** x is the column and y the row, from 0 at the centre of the top left pixel. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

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

export function describeShape(runs: Runs): { centroid: Point; box: Box } | undefined {
  if (runs.length === 0) return undefined;
  let [area, sumX, sumY] = [0, 0, 0];
  for (const { y, start, end } of runs) {
    area += end - start;
    sumX += ((end - start) * (start + end - 1)) / 2;
    sumY += (end - start) * y;
  }
  return { centroid: { x: sumX / area, y: sumY / area }, box: boxOf(runs) };
}

/** The least box around one run or more. */
export function boxOf(runs: Runs): Box {
  let [left, right] = [Infinity, 0];
  for (const { start, end } of runs) [left, right] = [Math.min(left, start), Math.max(right, end)];
  const top = runs[0].y;
  return { x: left, y: top, width: right - left, height: runs[runs.length - 1].y + 1 - top };
}
