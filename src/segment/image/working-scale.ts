import type { Size } from "../../labels/index.js";
import { boxOf, type LabelMap, UNLABELLED } from "../../labels/index.js";
import { connectedParts, countPixels, type Runs, runsByClass } from "../../regions/index.js";

export interface WorkingScale {
  /** A frame with fewer or more pixels than these is resized to the nearer number. */
  readonly leastPixels: number;
  readonly mostPixels: number;
  /** Whether levels run from the coldest pixel to the hottest: percentiles would miss a tiny region. */
  readonly extremes: boolean;
  /** In degrees: a frame with a narrower range is not stretched further. 0 where the training frames had none. */
  readonly leastRange: number;
}

type Resolution = Pick<WorkingScale, "leastPixels" | "mostPixels">;

/** Frames shrink by this times √breadth: a class 5 pixels across keeps 3, and one 40 across keeps 8, with room to see what lies around it. */
const SHRINK_PER_ROOT = 0.8;
/** Fewer pixels than these cost too little to be worth a coarser outline. */
const FEWEST_PIXELS = 128 * 96;
export const MOST_PIXELS = 1280 * 1024;

export function shrinkFor({ leastPixels, mostPixels }: Resolution, { width, height }: Size): number {
  const pixels = Math.max(leastPixels, Math.min(width * height, mostPixels));
  // A frame of a few rows would otherwise become one row of any length.
  return Math.max(Math.sqrt((width * height) / pixels), (4 * Math.max(width, height)) / mostPixels);
}

/** The coarsest scale that keeps the narrowest class whole. */
export function chooseScale(maps: readonly LabelMap[], mostPixels: number): Resolution {
  const typicalPixels = maps.map(({ width, height }) => width * height).sort((a, b) => a - b)[
    maps.length >> 1
  ];
  const shrink = Math.min(
    SHRINK_PER_ROOT * Math.sqrt(narrowestBreadth(maps)),
    Math.sqrt(typicalPixels / FEWEST_PIXELS),
  );
  if (shrink < 1.5) return { leastPixels: 0, mostPixels };
  const pixels = Math.min(mostPixels, Math.round(typicalPixels / shrink ** 2));
  return { leastPixels: pixels, mostPixels: pixels };
}

/**
 * A band of area A with borders of length P is 2A/P across. Strokes have no borders with other classes, but
 * they fit inside their regions, so half a stroke's reach is the other estimate. The smaller one counts.
 */
function narrowestBreadth(maps: readonly LabelMap[]): number {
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
