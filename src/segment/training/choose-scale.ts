import { boxOf, countPixels, type LabelMap, type Runs, runsByClass, UNLABELLED } from "../../labels/index.js";
import { connectedParts } from "../../regions/index.js";
import type { Frame } from "../../thermal/index.js";
import { spanOf, tailOf } from "../image/span.js";
import type { WorkingScale } from "../image/working-scale.js";

/** A class that is b pixels across keeps b^⅔ of them, and at most these, which leaves room to see what lies around it. */
const MOST_BREADTH = 10;
/** Fewer pixels than these cost too little to be worth a coarser outline. */
const FEWEST_PIXELS = 128 * 96;
/** Resampling blurs, so shrinking by less than this is not worth it. */
const LEAST_SHRINK = 1.5;
/** Where training frames differ in size, others may have this many times more or fewer pixels than any. */
const MIXED_SIZES_SLACK = 1.5;
/** A frame may have this much less contrast than the faintest training frame before it counts as fainter. */
const FAINTEST = 1 / 3;
/** A tail is an outlier once it is this many times as long as any in the training frames. */
const OUTLIER_TAILS = 2;

/** The coarsest scale that keeps the narrowest class whole, and how levels are stretched. */
export function chooseScale(
  frames: readonly Frame[],
  { breadth, extremes, mostPixels }: { breadth: number; extremes: boolean; mostPixels: number },
): WorkingScale {
  const bySize = frames.toSorted((a, b) => a.values.length - b.values.length);
  const { width, height } = bySize[frames.length >> 1];
  const allowed = Math.max(Math.cbrt(breadth), breadth / MOST_BREADTH);
  const shrink = Math.min(allowed, Math.sqrt((width * height) / FEWEST_PIXELS));
  const [smallest, biggest] = [bySize[0], bySize[frames.length - 1]].map(({ values }) => values.length);
  const slack = smallest < biggest ? MIXED_SIZES_SLACK : 1;
  // Frames that are not shrunk keep their pixels, within the range of sizes that training saw.
  const [least, most] = [smallest / slack, biggest * slack]
    .map((pixels) => (shrink < LEAST_SHRINK ? pixels : (width * height) / shrink ** 2))
    .map((pixels) => Math.round(Math.min(pixels, mostPixels)));
  const largest = (of: (frame: Frame) => number) =>
    frames.reduce((top, frame) => Math.max(top, of(frame)), -Infinity);
  const fence =
    OUTLIER_TAILS *
    Math.max(
      0.25,
      largest((frame) => tailOf(frame, extremes)),
    );
  const faintest = -largest((frame) => -spanOf(frame, { extremes, fence: null }).range);
  return {
    frame: { width, height },
    leastPixels: least,
    mostPixels: Math.max(64, most),
    extremes,
    fence: fence < 1e30 ? fence : null,
    leastRange: frames.every(({ unit }) => unit === "celsius") ? FAINTEST * faintest : 0,
  };
}

/**
 * A band of area A with borders of length P is 2A/P across. Strokes have no borders with other classes, but
 * they fit inside their regions, so half a stroke's reach is the other estimate. The smaller one counts.
 */
export function narrowestBreadth(maps: readonly LabelMap[]): number {
  const tallies: { area: number; border: number; reach: number }[] = [];
  for (const map of maps) {
    for (const [index, runs] of runsByClass(map).entries()) {
      tallies[index] ??= { area: 0, border: 0, reach: 0 };
      tallies[index].border += borderLength(map, runs, index);
      for (const part of connectedParts(runs)) {
        tallies[index].area += countPixels(part);
        tallies[index].reach += countPixels(part) * reachOf(part);
      }
    }
  }
  const seen = tallies.filter(({ area }) => area > 0);
  return Math.min(...seen.map(({ area, border, reach }) => Math.min((2 * area) / border, reach / area / 2)));
}

/** The pixel sides that a class shares with other labelled classes. */
function borderLength({ width, indexes }: LabelMap, runs: Runs, index: number): number {
  const differs = (at: number) =>
    Number(at >= 0 && at < indexes.length && indexes[at] !== index && indexes[at] !== UNLABELLED);
  let length = 0;
  for (const { y, start, end } of runs) {
    if (start > 0) length += differs(y * width + start - 1);
    if (end < width) length += differs(y * width + end);
    for (let at = y * width + start; at < y * width + end; at++)
      length += differs(at - width) + differs(at + width);
  }
  return length;
}

function reachOf(part: Runs): number {
  const { width, height } = boxOf(part);
  return Math.hypot(width, height);
}
