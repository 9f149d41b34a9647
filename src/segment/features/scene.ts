import type { Canvas, Grid, Plane } from "./canvas.js";
import { ramp } from "./filters.js";

/** A frame at the working scale, or a window on one: all that features are computed from. */
export interface Scene extends Grid {
  /** The frame's values, with their span (see `spanOf`) from 0 to 1. */
  readonly level: Plane;
  /** Where the window lies in the whole. */
  readonly left: number;
  readonly top: number;
  readonly whole: Grid;
  /** A mirrored view keeps the x of what it shows, so that left and right can still be told apart. */
  readonly mirrored?: boolean;
}

/** A scene with its labels: a plane for each class, holding the share of the pixel that has that label. */
export interface LabelledScene extends Scene {
  readonly shares: Plane;
}

/** x and y, from −1 to 1 across the whole frame. */
export function position(canvas: Canvas, { left, top, whole, mirrored }: Scene): Plane[] {
  const [firstX, direction] = mirrored ? [left + canvas.width - 1, -1] : [left, 1];
  return [
    ramp(canvas, (2 * firstX) / whole.width - 1, (2 * direction) / whole.width, 0),
    ramp(canvas, (2 * top) / whole.height - 1, 0, 2 / whole.height),
  ];
}
