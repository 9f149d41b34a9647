import type { Size } from "../labels/grid.js";
import { type LabelMap, UNLABELLED } from "../labels/label-map.js";
import { connectedParts } from "../regions/components.js";
import { countPixels, type Runs, runsByClass } from "../regions/runs.js";
import { boxOf } from "../regions/shape.js";

export interface WorkingScale {
  /** A frame is shrunk to about this many pixels. */
  readonly pixels: number;
  /** Whether a smaller frame is enlarged to it, so that regions keep their working size. If not, it keeps its pixels. */
  readonly enlarge: boolean;
  /** Whether levels run from the coldest pixel to the hottest: percentiles would miss a tiny region. */
  readonly extremes: boolean;
  /** In degrees: a frame with a narrower range is not stretched further. 0 where the training frames had none. */
  readonly leastRange: number;
}

type Resolution = Pick<WorkingScale, "pixels" | "enlarge">;

/** Frames shrink by this times √breadth: a class 5 pixels across keeps 3, and one 40 across keeps 8, with room to see what lies around it. */
const SHRINK_PER_ROOT = 0.8;
/** Fewer pixels than these cost too little to be worth a coarser outline. */
const FEWEST_PIXELS = 128 * 96;
export const MOST_PIXELS = 1280 * 1024;

export function shrinkFor({ pixels, enlarge }: Resolution, { width, height }: Size): number {
  // A frame of a few rows would otherwise become one row of any length.
  const shrink = Math.max(Math.sqrt((width * height) / pixels), (4 * Math.max(width, height)) / pixels);
  return enlarge ? shrink : Math.max(1, shrink);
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
  if (shrink < 1.5) return { pixels: mostPixels, enlarge: false };
  return { pixels: Math.min(mostPixels, Math.round(typicalPixels / shrink ** 2)), enlarge: true };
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
