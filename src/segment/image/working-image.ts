import { kernels } from "../../kernels/instance.js";
import type { Frame } from "../../thermal/index.js";
import type { Canvas, Grid, Plane } from "./canvas.js";
import { ramp } from "./filters.js";
import { gridOf, shrinkToPlane } from "./resample.js";
import { spanOf } from "./span.js";
import { shrinkFor, type WorkingScale } from "./working-scale.js";

/** A frame at the working scale, or in training a window on one: all that features are computed from. */
export interface WorkingImage extends Grid {
  /** The frame's values, with their span (see `spanOf`) from 0 to 1. */
  readonly level: Plane;
  /** Where the window lies in the whole. */
  readonly left: number;
  readonly top: number;
  readonly whole: Grid;
  /** A mirrored view keeps the x of what it shows, so that left and right can still be told apart. */
  readonly mirrored?: boolean;
}

/** Pixels with no temperature count as cold. */
export function workingImageOf(frame: Frame, scale: WorkingScale): WorkingImage {
  const shrink = shrinkFor(scale, frame);
  const grid = gridOf(frame, shrink);
  const { low, range } = spanOf(frame, scale);
  const leastRange = frame.unit === "celsius" ? scale.leastRange : 0;
  const level = shrinkToPlane(frame.values, frame, shrink, low);
  kernels().normalisePlane(level, grid.width * grid.height, low, Math.max(range, leastRange) || 1);
  return { ...grid, level, left: 0, top: 0, whole: grid };
}

/** x and y, from −1 to 1 across the whole frame. */
export function position(canvas: Canvas, { left, top, whole, mirrored }: WorkingImage): Plane[] {
  const [firstX, direction] = mirrored ? [left + canvas.width - 1, -1] : [left, 1];
  return [
    ramp(canvas, (2 * firstX) / whole.width - 1, (2 * direction) / whole.width, 0),
    ramp(canvas, (2 * top) / whole.height - 1, 0, 2 / whole.height),
  ];
}
