import { extremesOf, percentilesOf } from "../../regions/index.js";
import { type Canvas, canvasOf, type Plane, valuesOf } from "../image/canvas.js";
import { constant, dilate, erode, mix } from "../image/filters.js";
import { enlargeToFrame, gridOf, shrinkToPlane } from "../image/resample.js";
import { findBackground } from "./background.js";
import { blobsAbove, type Found } from "./blobs.js";
import { type Noise, noiseLimit } from "./noise.js";

/** Anything wider than this share of the frame is a surface, and not a spot on one. */
const WIDEST_SPOT = 1 / 6;
const SURFACE_CELLS_ACROSS = 160;
/** A spot must rise this share of the highest one. */
const SHARE_OF_HIGHEST = 0.1;
/** And so many times the frame's clutter, unless it is among the highest, which are wanted in any scene. */
const CLUTTER_TIMES = 8;
const AMONG_HIGHEST = 0.7;
/** The clutter is the rise that this percentage of the pixels stay under. */
const CLUTTER_PERCENT = 95;
/** Bounds the time on a maze. Ordinary scenes settle in a few sweeps. */
const MOST_SWEEPS = 12;

/** Small places that are warmer than all around them, whatever they lie on. Each is outlined at half its own height. */
export function findHotspots(canvas: Canvas, level: Plane, noise: Noise): Found | undefined {
  const { rise } = findBackground(canvas, level);
  const domes = mix(canvas, rise, 1, surfaceOf(canvas, rise), -1);
  const heights = valuesOf(canvas, domes);
  const highest = extremesOf(heights)[1];
  if (highest <= noiseLimit(noise)) return undefined;
  const clutter = Math.max(percentilesOf(heights, CLUTTER_PERCENT)[0], noise.sd);
  const aboveClutter = Math.min(CLUTTER_TIMES * clutter, AMONG_HIGHEST * highest);
  const least = Math.max(noiseLimit(noise), SHARE_OF_HIGHEST * highest, aboveClutter);

  const shares = constant(canvas, 0);
  const share = valuesOf(canvas, shares);
  for (const { runs, peak } of blobsAbove(canvas, domes, least / 2)) {
    if (peak <= least) continue;
    for (const { y, start, end } of runs) {
      for (let at = y * canvas.width + start; at < y * canvas.width + end; at++)
        share[at] = heights[at] / peak;
    }
  }
  return { shares, signalToClutter: highest / clutter, speckPixels: 0 };
}

/** The scene with its spots cut off: an opening by reconstruction, on a coarse grid. */
function surfaceOf(canvas: Canvas, rise: Plane): Plane {
  const across = Math.max(canvas.width, canvas.height);
  const side = Math.ceil(across / SURFACE_CELLS_ACROSS);
  const coarse = canvasOf(canvas.kernels, gridOf(canvas, side));
  const cells = shrinkToPlane(valuesOf(canvas, rise), canvas, side, 0);
  const steps = Array.from({ length: Math.ceil((WIDEST_SPOT * across) / side / 2) }, () => 1);
  const surface = erode(coarse, cells, ...steps);
  reconstruct(valuesOf(coarse, surface), valuesOf(coarse, cells), coarse.width);
  // Without the dilation, the rim of a warm body would stand above the coarse surface.
  return enlargeToFrame(side > 1 ? dilate(coarse, surface, 1) : surface, 1, canvas, side);
}

/**
 * Grey-scale reconstruction by alternate sweeps (Vincent 1993), in place: `marker` spreads to its neighbours
 * but never above `ceiling`. Wide surfaces come back with their corners and limbs, and only peaks stay cut off.
 */
function reconstruct(marker: Float32Array, ceiling: Float32Array, width: number): void {
  for (let sweep = 0, changed = true; sweep < MOST_SWEEPS && (changed || sweep < 2); sweep++) {
    const step = sweep % 2 === 0 ? 1 : -1;
    changed = false;
    for (let i = 0; i < marker.length; i++) {
      const at = step === 1 ? i : marker.length - 1 - i;
      let reached = marker[at];
      if (i % width > 0 && marker[at - step] > reached) reached = marker[at - step];
      if (i >= width && marker[at - step * width] > reached) reached = marker[at - step * width];
      if (reached > ceiling[at]) reached = ceiling[at];
      changed ||= reached > marker[at];
      marker[at] = reached;
    }
  }
}
