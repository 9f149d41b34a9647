import { percentile, rankValues } from "../../regions/index.js";
import type { Frame } from "../../thermal/index.js";

/** The values at the cold and the hot end of the palette, in the frame's unit. */
export type Range = readonly [low: number, high: number];

const SAMPLE_SIZE = 4096;
/** A narrower scale would only paint the sensor's noise. */
const NARROWEST_DEGREES = 1;

export function valueRange({ values }: Frame): Range {
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value < min && value !== -Infinity) min = value;
    if (value > max && value !== Infinity) max = value;
  }
  return min <= max ? [min, max] : [0, 1];
}

/** All of `whole`, unless a few pixels (the sun, a dead sensor cell) would leave the scene in one colour. */
export function displayRange(frame: Frame, [min, max]: Range = valueRange(frame)): Range {
  const stride = Math.floor(frame.values.length / SAMPLE_SIZE) | 1;
  const sample = new Float32Array(Math.ceil(frame.values.length / stride));
  let count = 0;
  for (let i = 0; i < frame.values.length; i += stride) {
    if (Number.isFinite(frame.values[i])) sample[count++] = frame.values[i];
  }
  const ranking = rankValues(sample.subarray(0, count), min, max);
  const [cold, hot] =
    count > 0 ? [0.5, 99.5].map((percent) => percentile(ranking, count, percent)) : [min, max];
  const narrowest = frame.unit === "celsius" ? NARROWEST_DEGREES : 0;
  const bulk = Math.max(hot - cold, narrowest) || max - min;
  const [low, high] = [Math.max(min, cold - bulk / 2), Math.min(max, hot + bulk)];
  // An even frame needs a scale too.
  const width = Math.max(high - low || Math.max(1, Math.abs(low) / 100), narrowest);
  const padding = (width - (high - low)) / 2;
  return [low - padding, high + padding];
}
