// Version 1 ran its cascade only in windows, whose edges change the filters a little. Its files keep their
// masks to the pixel by doing the same. Training no longer makes such models.
import { withScratch } from "../../kernels/memory.js";
import { boxOf, runsByClass } from "../../labels/index.js";
import { connectedParts } from "../../regions/index.js";
import {
  type Canvas,
  copyPlanes,
  eachPlane,
  type Grid,
  newPlanes,
  type Plane,
  planeAt,
  roundUp,
  valuesOf,
} from "../image/canvas.js";
import type { WorkingImage } from "../image/working-image.js";

/** The windows cover every pixel where no class leads by `lead`, when scored as `weight`·probability + bias. */
export interface WindowRule {
  readonly lead: number;
  readonly weight: number;
  readonly biases: readonly number[];
}

interface Window extends Grid {
  readonly left: number;
  readonly top: number;
}

/** A window is scored with the first margin around it, and its result is used with the second. */
const SEEN_MARGIN = 32;
const USED_MARGIN = 4;
const MOST_WINDOWS = 32;

/** The `earlier` probabilities, replaced inside the windows by those that `probabilitiesOf` gives. */
export function replaceInWindows(
  canvas: Canvas,
  image: WorkingImage,
  earlier: Plane,
  rule: WindowRule,
  probabilitiesOf: (part: WorkingImage) => Plane,
): Plane {
  const classes = rule.biases.length;
  const result = newPlanes(canvas, classes);
  copyPlanes(canvas, result, earlier, classes);
  const corner = (plane: Plane, of: Window, { left, top }: Window) =>
    plane + 4 * ((top - of.top) * of.width + left - of.left);
  const copy = (window: Window, target: Plane, to: Window, source: Plane, from: Window) =>
    canvas.kernels.copyRectangle(
      corner(target, to, window),
      to.width,
      corner(source, from, window),
      from.width,
      window.width,
      window.height,
    );
  for (const window of windowsOf(canvas, earlier, rule)) {
    withScratch(() => {
      const seen = widened(window, SEEN_MARGIN, image);
      const level = newPlanes(seen);
      copy(seen, level, seen, image.level, image);
      for (const [k, plane] of eachPlane(
        seen,
        probabilitiesOf({ ...image, ...seen, level }),
        classes,
      ).entries())
        copy(widened(window, USED_MARGIN, image), planeAt(canvas, result, k), image, plane, seen);
    });
  }
  return result;
}

function windowsOf(canvas: Canvas, probabilities: Plane, { lead, weight, biases }: WindowRule): Window[] {
  const planes = eachPlane(canvas, probabilities, biases.length).map((plane) => valuesOf(canvas, plane));
  const indexes = new Uint8Array(canvas.pixels);
  for (let i = 0; i < indexes.length; i++) {
    let best = -Infinity;
    let second = -Infinity;
    for (let k = 0; k < planes.length; k++) {
      const score = weight * planes[k][i] + biases[k];
      second = Math.max(second, Math.min(best, score));
      best = Math.max(best, score);
    }
    indexes[i] = Number(best - second < lead);
  }
  const windows = connectedParts(runsByClass({ ...canvas, indexes })[1] ?? [])
    .map(boxOf)
    .map(({ x, y, width, height }) => ({ left: x, top: y, width, height }));
  return windows.length > MOST_WINDOWS ? [windows.reduce(spanning)] : joinNeighbours(windows, canvas);
}

/** Windows are joined where one over both has fewer pixels, margins included. */
function joinNeighbours(windows: readonly Window[], grid: Grid): Window[] {
  const cost = (...some: readonly Window[]) =>
    some
      .map((window) => widened(window, SEEN_MARGIN, grid))
      .reduce((total, { width, height }) => total + width * height, 0);
  const joined: Window[] = [];
  for (const window of windows) {
    const near = joined.findIndex((other) => cost(spanning(window, other)) <= cost(window, other));
    if (near < 0) joined.push(window);
    else joined[near] = spanning(window, joined[near]);
  }
  const all = joined.length > 1 ? [joined.reduce(spanning)] : joined;
  return cost(...all) <= cost(...joined) ? all : joined;
}

/** The window with a margin, as far as the grid reaches, and to whole vectors. */
function widened({ left, top, width, height }: Window, margin: number, grid: Grid): Window {
  const [x, y] = [Math.max(0, 4 * Math.floor((left - margin) / 4)), Math.max(0, top - margin)];
  return {
    left: x,
    top: y,
    width: Math.min(grid.width, roundUp(left + width + margin, 4)) - x,
    height: Math.min(grid.height, top + height + margin) - y,
  };
}

/** The least window that holds both. */
function spanning(a: Window, b: Window): Window {
  const [left, top] = [Math.min(a.left, b.left), Math.min(a.top, b.top)];
  return {
    left,
    top,
    width: Math.max(a.left + a.width, b.left + b.width) - left,
    height: Math.max(a.top + a.height, b.top + b.height) - top,
  };
}
