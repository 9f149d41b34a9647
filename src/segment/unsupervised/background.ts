import { extremesOf, percentilesOf } from "../../regions/index.js";
import { type Canvas, type Plane, valuesOf } from "../image/canvas.js";
import { mix } from "../image/filters.js";
import { fitTrend } from "./trend.js";

/** Otsu's split of a frame into its background and what is warmer. */
export interface Background {
  /** The frame less the background's trend and median. All else is measured in it. */
  readonly rise: Plane;
  /** The background's robust standard deviation. */
  readonly unevenness: number;
  /** The range of the trend that was taken out. */
  readonly drift: number;
  readonly threshold: number;
  /** The mean rise of the pixels above the threshold. */
  readonly contrast: number;
}

/** A trend is believed only if it explains most of the background: in a cluttered scene it is an accident. */
const UNEXPLAINED = 0.55;
const NORMAL_IQR = 1.349;
const SAMPLE_SIZE = 6000;
const BINS = 256;

export function findBackground(canvas: Canvas, level: Plane): Background {
  const trend = fitTrend(canvas, level);
  const flat = splitBackground(canvas, level);
  const sloped = splitBackground(canvas, mix(canvas, level, 1, trend, -1));
  const [low, high] = extremesOf(valuesOf(canvas, trend));
  return sloped.unevenness < UNEXPLAINED * flat.unevenness ? { ...sloped, drift: high - low } : flat;
}

function splitBackground(canvas: Canvas, level: Plane): Background {
  const { width, height, pixels } = canvas;
  const values = valuesOf(canvas, level);
  const stride = Math.floor(pixels / SAMPLE_SIZE) | 1;
  const sample = new Float32Array(Math.ceil(pixels / stride)).map((_, i) => values[i * stride]);
  const border = [...values.subarray(0, width), ...values.subarray(-width)];
  for (let y = 1; y < height - 1; y++) border.push(values[y * width], values[(y + 1) * width - 1]);
  // Something colder than most of the border is not the background that a warm subject stands against.
  const split = splitOffSubject(sample, percentilesOf(Float32Array.from(border), 25)[0]);
  const { median, iqr } = describeUpTo(sample, split.threshold);
  return {
    rise: mix(canvas, level, 1, level, 0, -median),
    unevenness: iqr / NORMAL_IQR,
    drift: 0,
    threshold: split.threshold - median,
    contrast: split.upperMean - median,
  };
}

/** Something as small as this, such as a lamp, may have drawn Otsu's threshold above the subject. */
const LAMP_SHARE = 0.1;
/** Then the subject is what rises this many interquartile ranges above the rest, over a larger area. */
const SUBJECT_IQRS = 6;

function splitOffSubject(values: Float32Array, low: number): Split {
  const first = otsuSplit(values, low);
  if (!(first.upperShare > 0 && first.upperShare < LAMP_SHARE)) return first;
  const second = otsuSplit(
    values.filter((value) => value <= first.threshold),
    low,
  );
  const { median, iqr } = describeUpTo(values, second.threshold);
  const isSubject = second.upperMean - median > SUBJECT_IQRS * iqr && second.upperShare > first.upperShare;
  return isSubject ? second : first;
}

function describeUpTo(values: Float32Array, limit: number): { median: number; iqr: number } {
  const kept = values.filter((value) => value <= limit);
  const [lower, median, upper] = percentilesOf(kept.length > 0 ? kept : values, 25, 50, 75);
  return { median, iqr: upper - lower };
}

interface Split {
  readonly threshold: number;
  /** The mean of the values above the threshold, and their share of all. */
  readonly upperMean: number;
  readonly upperShare: number;
}

/**
 * Otsu's threshold (1979), which maximises w₀·w₁·(μ₁ − μ₀)² for classes of sizes w and means μ.
 * Values below `low` count as `low`.
 */
function otsuSplit(values: Float32Array, low: number): Split {
  const counts = new Float64Array(BINS);
  const binWidth = (extremesOf(values)[1] - low) / BINS;
  for (const value of values) counts[Math.max(0, Math.min(BINS - 1, (value - low) / binWidth)) | 0]++;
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
