import { extremesOf, percentilesOf } from "../../regions/order-statistics.js";
import { type Raster, subtract, valuesUpTo } from "./cells.js";
import { otsuSplit, type Split } from "./otsu.js";
import { fitTrend } from "./trend.js";

/** The background, and how far the subject rises from it. Heights are measured from `trend` plus `level`. */
export interface Background {
  readonly trend: Raster;
  readonly level: number;
  /** The background's robust standard deviation. */
  readonly unevenness: number;
  readonly threshold: number;
  readonly contrast: number;
}

/** A trend is believed only if it explains most of the background: in a cluttered scene it is an accident. */
const UNEXPLAINED = 0.55;
const NORMAL_QUARTILE_RANGE = 1.349;
const SAMPLE_SIZE = 6000;

export function readBackground(means: Raster): Background {
  const flat = readAgainst({ ...means, values: new Float32Array(means.values.length) }, means);
  const sloped = readAgainst(fitTrend(means), means);
  return sloped.unevenness < UNEXPLAINED * flat.unevenness ? sloped : flat;
}

function readAgainst(trend: Raster, means: Raster): Background {
  const levelled = subtract(means, trend);
  const sample = everyNth(levelled.values, Math.floor(levelled.values.length / SAMPLE_SIZE) | 1);
  // Something colder than most of the border is not the background that a warm subject stands against.
  const split = splitOffSubject(sample, percentilesOf(borderOf(levelled), 25)[0]);
  const [lower, level, upper] = percentilesOf(
    valuesUpTo(sample, Math.max(split.threshold, extremesOf(sample)[0])),
    25,
    50,
    75,
  );
  const unevenness = (upper - lower) / NORMAL_QUARTILE_RANGE;
  return { trend, level, unevenness, threshold: split.threshold - level, contrast: split.upperMean - level };
}

/** A small, very hot thing such as a lamp draws Otsu's threshold above the subject. Then it is taken again below. */
function splitOffSubject(values: Float32Array, low: number): Split {
  const first = otsuSplit(values, low, extremesOf(values)[1]);
  if (!(first.upperShare > 0 && first.upperShare < 0.1)) return first;
  const rest = valuesUpTo(values, first.threshold);
  const second = otsuSplit(rest, low, first.threshold);
  const [lower, level, upper] = percentilesOf(valuesUpTo(rest, second.threshold), 25, 50, 75);
  const rise = second.upperMean - level;
  const standsOut = rise > 6 * (upper - lower) && rise > 0.03 * (first.upperMean - level);
  return standsOut && second.upperShare > 1.5 * first.upperShare ? second : first;
}

function everyNth(values: Float32Array, stride: number): Float32Array {
  const sample = new Float32Array(Math.ceil(values.length / stride));
  for (let i = 0; i < sample.length; i++) sample[i] = values[i * stride];
  return sample;
}

function borderOf({ width, height, values }: Raster): Float32Array {
  const border = [...values.subarray(0, width), ...values.subarray(-width)];
  for (let y = 1; y < height - 1; y++) border.push(values[y * width], values[y * width + width - 1]);
  return Float32Array.from(border);
}
