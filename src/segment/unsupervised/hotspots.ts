import { type Cells, localExtreme, type Plane, percentilesOf, subtract } from "./cells.js";
import { clarityOf, groupsAbove, highestIn, type Prospect } from "./prospect.js";
import { fitTrend } from "./trend.js";

/** Anything wider than this share of the frame is a surface, and not a spot on one. */
const WIDEST_SPOT = 1 / 6;
/** A spot must rise this many times as far as the scene's ordinary bumps, and this share of the highest spot. */
const [CLUTTER_TIMES, SHARE_OF_HIGHEST] = [3, 0.12];
/** Bounds the time on a maze. Ordinary scenes settle in a few sweeps. */
const MOST_SWEEPS = 12;

/** Small places that are warmer than all around them, whatever they lie on. Each is outlined at half its own height. */
export function prospectHotspots({ means, peaks }: Cells, noiseLimit: number): Prospect | undefined {
  const levelled = subtract(peaks, fitTrend(means));
  const radius = Math.ceil((WIDEST_SPOT * Math.max(means.width, means.height)) / 2);
  const lowest = localExtreme(levelled, radius, -1);
  const domes = subtract(levelled, reconstruct(lowest, levelled));
  const [clutter, highest] = percentilesOf(domes.values, 90, 100);
  const least = Math.max(noiseLimit, CLUTTER_TIMES * clutter, SHARE_OF_HIGHEST * highest);

  const height = new Float32Array(domes.values.length);
  for (const group of groupsAbove(domes, least / 2)) {
    const rise = highestIn(group, domes);
    if (rise <= least) continue;
    for (const { y, start, end } of group) height.fill(rise, y * domes.width + start, y * domes.width + end);
  }
  if (highest <= least) return undefined;
  return { base: subtract(peaks, domes).values, height, clarity: clarityOf(highest, clutter) };
}

/**
 * Grey-scale reconstruction by alternate sweeps (Vincent 1993): `marker` spreads to its neighbours but never
 * above `ceiling`. Wide surfaces come back with their corners and limbs, and only peaks stay cut off.
 */
function reconstruct(marker: Plane, ceiling: Plane): Plane {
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
