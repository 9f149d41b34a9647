import { extremesOf } from "../../regions/order-statistics.js";
import type { Runs } from "../../regions/runs.js";
import { boxOf } from "../../regions/shape.js";
import { readBackground } from "./background.js";
import { type Cells, localExtreme, type Raster, subtract } from "./cells.js";
import { type Noise, noiseLimit } from "./noise.js";
import { clarityOf, groupsAbove, highestIn, type Prospect } from "./prospect.js";

/** Anything wider than this share of the frame is a surface, and not a spot on one. */
const WIDEST_SPOT = 1 / 6;
/** A spot must rise this share of the highest one. */
const SHARE_OF_HIGHEST = 0.1;
/** And it must rise so many times the clutter around it: fewer for the highest spots, which are wanted in any scene. */
const CLUTTER_TIMES = { highest: 2.5, lowest: 8 };
/** The ring in which clutter is judged, in cells from the spot's box. */
const RING = { from: 2, to: 5 };
/** Bounds the time on a maze. Ordinary scenes settle in a few sweeps. */
const MOST_SWEEPS = 12;

/** Small places that are warmer than all around them, whatever they lie on. Each is outlined at half its own height. */
export function prospectHotspots({ means, peaks }: Cells, noise: Noise): Prospect | undefined {
  const levelled = subtract(peaks, readBackground(means).trend);
  const radius = Math.ceil((WIDEST_SPOT * Math.max(means.width, means.height)) / 2);
  const domes = subtract(levelled, reconstruct(localExtreme(levelled, radius, -1), levelled));
  const [, highest] = extremesOf(domes.values);
  const least = Math.max(noiseLimit(noise), SHARE_OF_HIGHEST * highest);

  const base = subtract(peaks, domes).values;
  const height = new Float32Array(base.length);
  let clarity = 0;
  for (const group of groupsAbove(domes, least / 2)) {
    const rise = highestIn(group, domes);
    if (rise <= least) continue;
    const clutter = clutterAround(group, levelled);
    if (rise < clutter * (rise > 0.7 * highest ? CLUTTER_TIMES.highest : CLUTTER_TIMES.lowest)) continue;
    clarity = Math.max(clarity, clarityOf(rise, clutter));
    for (const { y, start, end } of group) height.fill(rise, y * domes.width + start, y * domes.width + end);
  }
  return clarity > 0 ? { base, height, clarity, speckPixels: 0 } : undefined;
}

/** How uneven a ring around the spot is: its narrowest half, so that an edge or a neighbour in it does not count. */
function clutterAround(group: Runs, { width, height, values }: Raster): number {
  const box = boxOf(group);
  const [right, bottom] = [box.x + box.width - 1, box.y + box.height - 1];
  const ring: number[] = [];
  for (let y = Math.max(box.y - RING.to, 0); y <= Math.min(bottom + RING.to, height - 1); y++) {
    for (let x = Math.max(box.x - RING.to, 0); x <= Math.min(right + RING.to, width - 1); x++) {
      if (Math.max(box.x - x, x - right, box.y - y, y - bottom) >= RING.from)
        ring.push(values[y * width + x]);
    }
  }
  const sorted = Float32Array.from(ring).sort();
  const half = sorted.length >> 1;
  return sorted.subarray(half).reduce((least, value, i) => Math.min(least, value - sorted[i]), Infinity);
}

/**
 * Grey-scale reconstruction by alternate sweeps (Vincent 1993): `marker` spreads to its neighbours but never
 * above `ceiling`. Wide surfaces come back with their corners and limbs, and only peaks stay cut off.
 */
function reconstruct(marker: Raster, ceiling: Raster): Raster {
  const { width } = marker;
  const values = marker.values.slice();
  for (let sweep = 0, changed = true; sweep < MOST_SWEEPS && (changed || sweep < 2); sweep++) {
    const step = sweep % 2 === 0 ? 1 : -1;
    changed = false;
    for (let i = 0; i < values.length; i++) {
      const at = step === 1 ? i : values.length - 1 - i;
      let reached = values[at];
      if (i % width > 0 && values[at - step] > reached) reached = values[at - step];
      if (i >= width && values[at - step * width] > reached) reached = values[at - step * width];
      if (reached > ceiling.values[at]) reached = ceiling.values[at];
      changed ||= reached > values[at];
      values[at] = reached;
    }
  }
  return { ...marker, values };
}
