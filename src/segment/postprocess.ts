import { kernels } from "../kernels/instance.js";
import { allocateArray, withScratch } from "../kernels/memory.js";
import type { LabelMap, Size } from "../labels/index.js";
import { type Canvas, eachPlane, newPlanes, type Plane, planeAt, roundUp } from "./image/canvas.js";
import { guided } from "./image/filters.js";
import { type CleanUp, cleanUp } from "./version-1/clean-up.js";

/** How log-odds become a mask. */
export interface Postprocessing extends CleanUp {
  /** Whether log-odds are first averaged among nearby pixels that are equally warm, which draws outlines to edges. */
  readonly snap?: boolean;
  /** Added to each class's log-odds: this moves the threshold. */
  readonly biases: readonly number[];
}

const SNAP_REACH = 0.1;

/** A plane for each class, with its bias added. */
export function adjustScores(
  canvas: Canvas,
  scores: Plane,
  level: Plane,
  { snap, biases }: Postprocessing,
): Plane {
  const result = newPlanes(canvas, biases.length);
  for (const [k, plane] of eachPlane(canvas, scores, biases.length).entries()) {
    const source = snap && k > 0 ? guided(canvas, plane, level, SNAP_REACH, 1, 2, 4, 8) : plane;
    canvas.kernels.mixPlanes(planeAt(canvas, result, k), canvas.pixels, source, 1, source, 0, biases[k]);
  }
  return result;
}

/** Each pixel gets the number of the plane that scores highest. */
export function maskOf(scores: Plane, { width, height }: Size, steps: Postprocessing): LabelMap {
  const indexes = withScratch(() => {
    const best = allocateArray(Uint8Array, roundUp(width * height, 4));
    kernels().bestClass(best.byteOffset, scores, best.length, steps.biases.length);
    return best.slice(0, width * height);
  });
  const mask = { width, height, indexes };
  cleanUp(mask, steps);
  return mask;
}
