import {
  BACKGROUND,
  type ClassNames,
  complement,
  intersect,
  type LabelMap,
  paintRuns,
  type Runs,
  type Size,
  shaveRuns,
} from "../../labels/index.js";
import { type Canvas, fillRectangle, inkOf, PAPER } from "./canvas.js";

/**
 * Against the background an outline is drawn outside the region, so that it hides no target however small, and
 * has a dark rim to show on any palette. Between two classes, each has its line on its own side.
 */
export function drawClassOutlines(
  canvas: Canvas,
  runs: readonly Runs[],
  classes: ClassNames,
  size: Size,
): void {
  const first = classes[0] === BACKGROUND ? 1 : 0;
  const background = first === 1 ? (runs[0] ?? []) : [];
  const foreground = complement(background, size);
  paintRuns(canvas, intersect(background, grow(foreground, 3, size)), PAPER);
  for (let classIndex = first; classIndex < runs.length; classIndex++) {
    const own = runs[classIndex];
    const ink = inkOf(canvas, classIndex);
    const others = intersect(foreground, complement(own, size));
    paintRuns(canvas, intersect(background, grow(own, 2, size)), ink);
    if (others.length > 0) paintRuns(canvas, intersect(own, grow(others, 1, size)), ink);
  }
}

/** Parts the objects that touch, which their class's outline runs around together. */
export function drawObjectBorders(
  canvas: Canvas,
  { width, height, indexes, objects }: LabelMap,
  zoom: number,
): void {
  if (!objects) return;
  const differs = (at: number, next: number) =>
    objects[at] > 0 && objects[next] > 0 && objects[next] !== objects[at];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (x > 0 && differs(at, at - 1))
        fillRectangle(canvas, x * zoom, y * zoom, 1, zoom, inkOf(canvas, indexes[at]));
      if (y > 0 && differs(at, at - width))
        fillRectangle(canvas, x * zoom, y * zoom, zoom, 1, inkOf(canvas, indexes[at]));
    }
  }
}

/** A thin line just outside a drawn region. Such regions may overlap, so each is outlined whole. */
export function drawShapeOutline(canvas: Canvas, runs: Runs, ink: number, size: Size): void {
  // A map has thousands of regions, so only the pixels near this one are touched: it is painted over, and put back.
  const { indexes, width } = canvas;
  const inside: number[] = [];
  for (const { y, start, end } of runs) for (let x = start; x < end; x++) inside.push(indexes[y * width + x]);
  const paintAround = (reach: number, colour: number) => {
    for (const { y, start, end } of runs) {
      const left = Math.max(0, start - reach);
      const right = Math.min(size.width, end + reach);
      for (let row = Math.max(0, y - reach); row <= y + reach && row < size.height; row++)
        for (let at = row * width + left; at < row * width + right; at++) indexes[at] = colour;
    }
  };
  paintAround(2, PAPER);
  paintAround(1, ink);
  let next = 0;
  for (const { y, start, end } of runs)
    for (let x = start; x < end; x++) indexes[y * width + x] = inside[next++];
}

function grow(runs: Runs, pixels: number, size: Size): Runs {
  return complement(shaveRuns(complement(runs, size), pixels, size), size);
}

/** The same pixels in a picture that is `zoom` times as wide and as high. */
export function zoomRuns(runs: Runs, zoom: number): Runs {
  if (zoom === 1) return runs;
  const copies = runs.flatMap(({ y, start, end }) =>
    Array.from({ length: zoom }, (_, row) => ({ y: y * zoom + row, start: start * zoom, end: end * zoom })),
  );
  return copies.sort((a, b) => a.y - b.y);
}
