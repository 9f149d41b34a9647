import { kernels } from "../kernels/instance.js";
import { allocateArray, withScratch } from "../kernels/memory.js";
import type { LabelMap, Size } from "../labels/index.js";
import { connectedParts, countPixels, holesOf, paintRuns, runsByClass } from "../regions/index.js";
import { type Canvas, eachPlane, newPlanes, type Plane, planeAt, roundUp } from "./image/canvas.js";
import { guided, mix } from "./image/filters.js";

/** How log-odds become a mask. */
export interface Postprocessing {
  /** Whether log-odds are first averaged among nearby pixels that are equally warm, which draws outlines to edges. */
  readonly snap: boolean;
  /** Added to each class's log-odds: this moves the threshold. */
  readonly biases: readonly number[];
  /** A part of a class that is smaller than this share of its largest part becomes background. */
  readonly leastPart: number;
  /** A hole in a class that is smaller than this share of its largest part is filled. */
  readonly largestHole: number;
}

export function noPostprocessing(classes: number): Postprocessing {
  return { snap: false, biases: new Array(classes).fill(0), leastPart: 0, largestHole: 0 };
}

const SNAP_REACH = 0.1;

/** The log-odds against the first class, snapped and biased. */
export function adjustScores(
  canvas: Canvas,
  scores: Plane,
  level: Plane,
  { snap, biases }: Postprocessing,
): Plane {
  const result = newPlanes(canvas, biases.length);
  for (const [k, plane] of eachPlane(canvas, scores, biases.length).entries()) {
    const odds = mix(canvas, plane, 1, scores, -1);
    const source = snap && k > 0 ? guided(canvas, odds, level, SNAP_REACH, 1, 2, 4, 8) : odds;
    canvas.kernels.mixPlanes(planeAt(canvas, result, k), canvas.pixels, source, 1, source, 0, biases[k]);
  }
  return result;
}

/** Each pixel gets the number of the plane that scores highest; then stray parts and holes go. */
export function maskOf(scores: Plane, { width, height }: Size, steps: Postprocessing): LabelMap {
  const indexes = withScratch(() => {
    const best = allocateArray(Uint8Array, roundUp(width * height, 4));
    kernels().bestClass(best.byteOffset, scores, best.length, steps.biases.length);
    return best.slice(0, width * height);
  });
  const mask = { width, height, indexes };
  if (steps.leastPart > 0 || steps.largestHole > 0) cleanUp(mask, steps);
  return mask;
}

function cleanUp(mask: LabelMap, { leastPart, largestHole }: Postprocessing): void {
  for (const [index, runs] of runsByClass(mask).entries()) {
    if (index === 0) continue;
    const parts = connectedParts(runs);
    const largest = parts.reduce((most, part) => Math.max(most, countPixels(part)), 0);
    for (const hole of largestHole > 0 ? holesOf(runs, mask) : []) {
      const empty = hole.every(
        ({ y, start, end }) =>
          !mask.indexes
            .subarray(y * mask.width + start, y * mask.width + end)
            .some((other) => other !== 0 && other !== index),
      );
      if (empty && countPixels(hole) < largestHole * largest) paintRuns(mask, hole, index);
    }
    for (const part of parts) if (countPixels(part) < leastPart * largest) paintRuns(mask, part, 0);
  }
}
