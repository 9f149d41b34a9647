import { type Cells, localExtreme, type Plane, percentilesOf, subtract, valuesUpTo } from "./cells.js";
import { otsuSplit, type Split } from "./otsu.js";
import { clarityOf, groupsAbove, highestIn, type Prospect } from "./prospect.js";
import { fitTrend } from "./trend.js";

/** The scene as background and subject. Heights are measured from `level`. */
interface Reading {
  readonly trend: Plane;
  readonly level: number;
  /** The background's robust standard deviation. */
  readonly unevenness: number;
  readonly threshold: number;
  readonly contrast: number;
}

/** A trend is believed only if it explains most of the background: in a cluttered scene it is an accident. */
const UNEXPLAINED = 0.55;
/** An extremity must rise above the background by this many standard deviations, and this share of the contrast. */
const [FLOOR_DEVIATIONS, FLOOR_SHARE] = [3.5, 0.08];
/** What a polynomial may leave of a smooth background, as a share of its range. */
const TREND_MISFIT = 0.06;
const NORMAL_QUARTILE_RANGE = 1.349;

/**
 * Hysteresis above the background's trend: Otsu's threshold finds the subject's core, and the region is all that
 * joins the core and is clearly warmer than the background. That takes in ears and fingers, which Otsu's loses.
 */
export function prospectSubject(cells: Cells, noiseLimit: number): Prospect | undefined {
  const { means, peaks, side } = cells;
  const flat = readScene(means, { ...means, values: new Float32Array(means.values.length) });
  const sloped = readScene(means, fitTrend(means));
  const scene = sloped.unevenness < UNEXPLAINED * flat.unevenness ? sloped : flat;
  const base = { ...means, values: scene.trend.values.map((value) => value + scene.level) };
  const rises = subtract(peaks, base);

  const [coldest, warmest] = percentilesOf(scene.trend.values, 0, 100);
  const least = Math.max(noiseLimit, TREND_MISFIT * (warmest - coldest));
  // Where Otsu's threshold has only cut the noise in two, the subject is too small to move it.
  const tiny = scene.threshold < least;
  const contrast = tiny ? Math.max(percentilesOf(rises.values, 100)[0], 0) : scene.contrast;
  const threshold = Math.max(tiny ? contrast / 2 : scene.threshold, least);
  const floor = Math.min(
    threshold,
    Math.max(FLOOR_DEVIATIONS * scene.unevenness, FLOOR_SHARE * contrast, least / 2),
  );

  const cores = tiny ? rises : subtract(means, base);
  const groups = groupsAbove(rises, floor).filter((group) => highestIn(group, cores) > threshold);
  if (groups.length === 0) return undefined;
  const nearby = localExtreme(rises, side < 3 ? 2 : 1).values;
  const height = new Float32Array(nearby.length);
  for (const { y, start, end } of groups.flat()) {
    for (let at = y * means.width + start; at < y * means.width + end; at++) {
      height[at] = Math.max(2 * floor, Math.min(nearby[at], 2 * threshold));
    }
  }
  return { base: base.values, height, clarity: clarityOf(contrast, scene.unevenness) };
}

function readScene(means: Plane, trend: Plane): Reading {
  const levelled = subtract(means, trend);
  // Something colder than most of the border is not the background that a warm subject stands against.
  const split = splitOffSubject(levelled.values, percentilesOf(borderOf(levelled), 25)[0]);
  const [lower, level, upper] = percentilesOf(
    valuesUpTo(levelled.values, split.threshold + 1e-4),
    25,
    50,
    75,
  );
  const unevenness = (upper - lower) / NORMAL_QUARTILE_RANGE;
  return { trend, level, unevenness, threshold: split.threshold - level, contrast: split.upperMean - level };
}

/** A small, very hot thing such as a lamp draws Otsu's threshold above the subject. Then it is taken again below. */
function splitOffSubject(values: Float32Array, low: number): Split {
  const first = otsuSplit(values, low, percentilesOf(values, 100)[0]);
  if (!(first.upperShare > 0 && first.upperShare < 0.1)) return first;
  const rest = valuesUpTo(values, first.threshold);
  const second = otsuSplit(rest, low, first.threshold);
  const [lower, level, upper] = percentilesOf(valuesUpTo(rest, second.threshold), 25, 50, 75);
  const rise = second.upperMean - level;
  const standsOut = rise > 6 * (upper - lower) && rise > 0.03 * (first.upperMean - level);
  return standsOut && second.upperShare > 1.5 * first.upperShare ? second : first;
}

function borderOf({ width, height, values }: Plane): Float32Array {
  const border = [...values.subarray(0, width), ...values.subarray(-width)];
  for (let y = 1; y < height - 1; y++) border.push(values[y * width], values[y * width + width - 1]);
  return Float32Array.from(border);
}
