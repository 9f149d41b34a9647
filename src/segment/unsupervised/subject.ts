import { extremesOf } from "../../regions/order-statistics.js";
import { countPixels } from "../../regions/runs.js";
import { type Background, readBackground } from "./background.js";
import { type Cells, localExtreme, mapRaster, type Raster, subtract } from "./cells.js";
import { type Noise, noiseLimit } from "./noise.js";
import { clarityOf, groupsAbove, highestIn, type Prospect } from "./prospect.js";

/** What must be cleared, in the background's standard deviations and as a share of the contrast. */
const FLOOR = { deviations: 3.5, share: 0.08 };
const CORE = { deviations: 12, share: 0.3 };
const PEAK_DEVIATIONS = 2;
const SPECK = { cells: 6, shareOfLargest: 0.005 };
/** What a polynomial may leave of a smooth background, as a share of its range. */
const TREND_MISFIT = 0.06;

/**
 * Hysteresis above the background's trend: Otsu's threshold finds the subject's core, and the region is all that
 * joins the core and is clearly warmer than the background. That takes in ears and fingers, which Otsu's loses.
 */
export function prospectSubject({ means, peaks, side }: Cells, noise: Noise): Prospect | undefined {
  const background = readBackground(means);
  const base = mapRaster(background.trend, (value) => value + background.level);
  const rises = subtract(means, base);
  // A cell that the subject only clips shows it in its peak, but noise alone lifts a peak too.
  const allowance = PEAK_DEVIATIONS * noise.sd;
  const tops = mapRaster(rises, (rise, at) => Math.max(rise, peaks.values[at] - base.values[at] - allowance));

  const { threshold, core, floor, contrast, tiny } = chooseLevels(background, tops, noise, side);
  const groups = groupsAbove(tops, floor).filter((group) => highestIn(group, tiny ? tops : rises) > core);
  if (groups.length === 0) return undefined;
  // About the width of a blurred edge, in cells.
  const radius = side < 3 && Math.max(means.width, means.height) > 80 ? 2 : 1;
  const [highest, lowest] = [localExtreme(tops, radius).values, localExtreme(rises, radius, -1).values];
  const height = new Float32Array(highest.length);
  for (const { y, start, end } of groups.flat()) {
    for (let at = y * means.width + start; at < y * means.width + end; at++) {
      // The outline runs halfway up the local step. Away from the background there is no outline to place.
      height[at] =
        lowest[at] > floor ? lowest[at] : Math.max(2 * floor, Math.min(highest[at], 2 * threshold));
    }
  }
  const largest = groups.reduce((most, group) => Math.max(most, countPixels(group)), 0);
  const speckPixels = side * side * Math.min(SPECK.cells, SPECK.shareOfLargest * largest);
  return { base: base.values, height, clarity: clarityOf(contrast, background.unevenness), speckPixels };
}

/** A group of cells above `floor` is kept if it reaches `core`. */
function chooseLevels(background: Background, tops: Raster, noise: Noise, side: number) {
  const [coldest, warmest] = extremesOf(background.trend.values);
  const least = Math.max(noiseLimit(noise, side * side), TREND_MISFIT * (warmest - coldest));
  // Where Otsu's threshold has only cut the noise in two, the subject is too small to move it.
  const tiny = background.threshold < least / 2;
  const contrast = tiny ? extremesOf(tops.values)[1] : background.contrast;
  const threshold = tiny ? contrast / 2 : background.threshold;
  const level = ({ deviations, share }: typeof FLOOR, atLeast: number) =>
    Math.max(atLeast, Math.min(threshold, Math.max(deviations * background.unevenness, share * contrast)));
  const core = level(CORE, tiny ? Math.max(least, noiseLimit(noise) - PEAK_DEVIATIONS * noise.sd) : least);
  return { threshold, core, floor: level(FLOOR, least / 2), contrast, tiny };
}
