import type { Frame, Unit } from "../../thermal/frame.js";

export interface Noise {
  readonly unit: Unit;
  /** The standard deviation of one pixel. */
  readonly sd: number;
  /** Of the sampled pixels. */
  readonly mean: number;
  readonly spread: number;
  /** Whether the values are counts, which flip by 1 however little noise there is. */
  readonly wholeNumbers: boolean;
}

const SAMPLE_SIZE = 1024;
/** Three in four differences between two normal values are within this many of their standard deviations. */
const UPPER_QUARTILE = 1.1503 * Math.SQRT2;
const GOLDEN_RATIO = 0.6180339887498949;
/** Normal noise strays this many standard deviations in about one pixel of ten thousand million. */
const BEYOND_NOISE = 6.5;
/** Cameras' noise is blotchy and striped, not white, but an even scene stays within this of its mean. */
const LEAST_DEGREES = 0.27;

/** Judges the noise from differences between diagonal neighbours, which cancel the scene except along its edges. */
export function sampleNoise({ values, width, height, unit }: Frame): Noise {
  const neighbour = width > 1 && height > 1 ? width + 1 : 1;
  const pairs = values.length - neighbour;
  const steps = new Float32Array(Math.min(SAMPLE_SIZE, pairs));
  let [count, mean, squares, wholeNumbers] = [0, 0, 0, true];
  for (let i = 0; i < steps.length; i++) {
    // Multiples of the golden ratio spread evenly, and never fall into step with the rows.
    const at = pairs <= SAMPLE_SIZE ? i : Math.floor(((i * GOLDEN_RATIO) % 1) * pairs);
    const step = Math.abs(values[at + neighbour] - values[at]);
    if (!Number.isFinite(step)) continue;
    steps[count++] = step;
    const deviation = values[at] - mean;
    mean += deviation / count;
    squares += deviation * (values[at] - mean);
    wholeNumbers &&= Number.isInteger(values[at]);
  }
  if (count === 0)
    return { unit, sd: 0, mean: values.find(Number.isFinite) ?? 0, spread: 0, wholeNumbers: false };

  // Where values are quantised the quartile is a multiple of the step, so it only serves to set edges aside.
  const quartile = steps.subarray(0, count).sort()[Math.floor(0.75 * (count - 1))];
  const edge = Math.max((6 * quartile) / UPPER_QUARTILE, wholeNumbers ? 1 : 0);
  let [kept, sum] = [0, 0];
  for (; kept < count && steps[kept] <= edge; kept++) sum += steps[kept] * steps[kept];
  return { unit, sd: Math.sqrt(sum / kept / 2), mean, spread: Math.sqrt(squares / count), wholeNumbers };
}

/** How far noise alone may move the mean of so many pixels. */
export function noiseLimit({ unit, sd, mean, wholeNumbers }: Noise, pixels = 1): number {
  const rounding = (wholeNumbers ? 1 : 0) + Math.abs(mean) * 1e-6;
  return Math.max((BEYOND_NOISE * sd + rounding) / Math.sqrt(pixels), unit === "celsius" ? LEAST_DEGREES : 0);
}
