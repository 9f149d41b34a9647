import type { Kernels } from "../../kernels/instance.js";
import { type Grid, type Plane, planeAt, roundUp } from "./canvas.js";

/** A rectangle of a frame at the working scale. */
export interface Window extends Grid {
  readonly left: number;
  readonly top: number;
}

/** A few features look farther, but a cascade learns from windows too, many of which end nearer than this. */
const MARGIN = 32;

/** All that must be seen in order to score the window. */
export function surroundingsOf(window: Window, grid: Grid): Window {
  return widened(window, MARGIN, grid);
}

/** The window with a margin, as far as the grid reaches, and to whole vectors. */
export function widened({ left, top, width, height }: Window, margin: number, grid: Grid): Window {
  const [x, y] = [Math.max(0, 4 * Math.floor((left - margin) / 4)), Math.max(0, top - margin)];
  return {
    left: x,
    top: y,
    width: Math.min(grid.width, roundUp(left + width + margin, 4)) - x,
    height: Math.min(grid.height, top + height + margin) - y,
  };
}

/** The least window that holds both. */
export function spanning(a: Window, b: Window): Window {
  const [left, top] = [Math.min(a.left, b.left), Math.min(a.top, b.top)];
  return {
    left,
    top,
    width: Math.max(a.left + a.width, b.left + b.width) - left,
    height: Math.max(a.top + a.height, b.top + b.height) - top,
  };
}

/** Planes end to end, and the window that each covers. */
interface Placed extends Window {
  readonly planes: Plane;
}

/** Copies the pixels of `window`, whole vectors which both cover, for `count` planes. */
export function copyWindow(kernels: Kernels, window: Window, count: number, from: Placed, to: Placed): void {
  for (let index = 0; index < count; index++) {
    const corner = (placed: Placed) =>
      planeAt(placed, placed.planes, index) +
      4 * ((window.top - placed.top) * placed.width + window.left - placed.left);
    kernels.copyRectangle(corner(to), to.width, corner(from), from.width, window.width, window.height);
  }
}
