import { kernels } from "../../kernels/instance.js";
import type { Frame } from "../../thermal/index.js";
import type { Embedding } from "../embedding.js";
import type { Canvas, Grid, Plane } from "./canvas.js";
import { ramp } from "./filters.js";
import { gridOf, shrinkToPlane } from "./resample.js";
import { spanOf } from "./span.js";
import { shrinkFor, type WorkingScale } from "./working-scale.js";

/** A frame at the working scale, or in training a window on one: all that features are computed from. */
export interface WorkingImage extends Grid {
  /** The frame's values, with their span (see `spanOf`) from 0 to 1. */
  readonly level: Plane;
  /** For a model that uses them: the frame's degrees, on a scale that is the same for all frames. */
  readonly degrees?: Plane;
  readonly embedding?: Embedding;
  /** Where the window lies in the whole. */
  readonly left: number;
  readonly top: number;
  readonly whole: Grid;
  /** The frame's own size in working pixels, which `whole` rounds up. */
  readonly extent: Grid;
  /** A mirrored view keeps the x of what it shows, so that left and right can still be told apart. */
  readonly mirrored?: boolean;
}

/** Degrees are divided by this, and softened beyond it and below 0. */
const DEGREES_SPAN = 100;

/** Pixels with no temperature count as cold. */
export function workingImageOf(
  frame: Frame,
  scale: WorkingScale,
  extras: { readonly degrees?: boolean; readonly embedding?: Embedding } = {},
): WorkingImage {
  const shrink = shrinkFor(scale, frame);
  const grid = gridOf(frame, shrink);
  const { low, range, hasOutliers } = spanOf(frame, scale);
  function planeOf(values: Float32Array, zero: number, unit: number): Plane {
    const plane = shrinkToPlane(values, frame, shrink, low);
    kernels().normalisePlane(plane, grid.width * grid.height, zero, unit);
    return plane;
  }
  const stretch = Math.max(range, frame.unit === "celsius" ? scale.leastRange : 0) || 1;
  // An outlier then looks like the hottest or coldest part of the scene, and nothing near it is swamped.
  const values = hasOutliers
    ? frame.values.map((value) => Math.max(low, Math.min(low + stretch, value)))
    : frame.values;
  return {
    ...grid,
    level: planeOf(values, low, stretch),
    degrees: extras.degrees ? planeOf(frame.values, 0, DEGREES_SPAN) : undefined,
    embedding: extras.embedding,
    left: 0,
    top: 0,
    whole: grid,
    extent: { width: frame.width / shrink, height: frame.height / shrink },
  };
}

/** x and y, from −1 to 1 across the whole frame. */
export function position(canvas: Canvas, { left, top, whole, mirrored }: WorkingImage): Plane[] {
  const [firstX, direction] = mirrored ? [left + canvas.width - 1, -1] : [left, 1];
  return [
    ramp(canvas, (2 * firstX) / whole.width - 1, (2 * direction) / whole.width, 0),
    ramp(canvas, (2 * top) / whole.height - 1, 0, 2 / whole.height),
  ];
}
