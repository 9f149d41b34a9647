import {
  BACKGROUND,
  type ClassNames,
  type LabelMap,
  type Runs,
  type Size,
  UNLABELLED,
} from "../../labels/index.js";
import { type Canvas, fillRectangle, inkOf, PAPER } from "./canvas.js";

/**
 * Against the background an outline is drawn outside the region, so that it hides no target however small, and
 * has a dark rim to show on any palette. Between two classes or objects, the line lies on their own pixels.
 */
export function drawMaskOutlines(canvas: Canvas, mask: LabelMap, zoom: number, classes: ClassNames): void {
  const { width, height, indexes } = mask;
  const background = classes[0] === BACKGROUND ? 0 : -1;
  const inks = classes.map((_, index) => inkOf(canvas, index));
  /** Paints the background within `reach` of a pixel of the mask. */
  function paintAround(at: number, reach: number, colour: number): void {
    const left = Math.max(0, (at % width) * zoom - reach);
    const top = Math.max(0, Math.floor(at / width) * zoom - reach);
    const right = Math.min(width * zoom, ((at % width) + 1) * zoom + reach);
    const bottom = Math.min(height * zoom, (Math.floor(at / width) + 1) * zoom + reach);
    for (let y = top; y < bottom; y++) {
      const row = ((y / zoom) | 0) * width;
      for (let x = left; x < right; x++)
        if (indexes[row + ((x / zoom) | 0)] === background) canvas.indexes[y * canvas.width + x] = colour;
    }
  }

  const rim: number[] = [];
  forEachBorder(mask, (before, at) => {
    if (indexes[before] === background || indexes[at] === background) {
      rim.push(indexes[at] === background ? before : at);
      return;
    }
    const isUpright = before === at - 1 && width > 1;
    const x = (at % width) * zoom;
    const y = Math.floor(at / width) * zoom;
    const drawLine = (pixel: number, back: number) => {
      if (indexes[pixel] === UNLABELLED) return;
      if (isUpright) fillRectangle(canvas, x - back, y, 1, zoom, inks[indexes[pixel]]);
      else fillRectangle(canvas, x, y - back, zoom, 1, inks[indexes[pixel]]);
    };
    drawLine(at, 0);
    if (indexes[before] !== indexes[at]) drawLine(before, 1);
  });
  for (const at of rim) paintAround(at, 3, PAPER);
  for (const at of rim) if (indexes[at] !== UNLABELLED) paintAround(at, 2, inks[indexes[at]]);
}

/** Visits each pixel that differs, in class or object, from the one `before` it: to its left, or above it. */
function forEachBorder(
  { width, height, indexes, objects }: LabelMap,
  visit: (before: number, at: number) => void,
): void {
  const differ = (a: number, b: number) =>
    indexes[a] !== indexes[b] ||
    (objects !== undefined && objects[a] !== objects[b] && objects[a] * objects[b] > 0);
  const words = new DataView(indexes.buffer, indexes.byteOffset, indexes.byteLength);
  const areFourEven = (at: number) =>
    words.getInt32(at, true) === words.getInt32(at - 1, true) &&
    words.getInt32(at, true) === words.getInt32(at - width, true);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      // Most of a mask is even, and is passed four pixels at a time.
      if (!objects && x > 0 && y > 0) while (x + 4 < width && areFourEven(y * width + x)) x += 4;
      const at = y * width + x;
      if (x > 0 && differ(at - 1, at)) visit(at - 1, at);
      if (y > 0 && differ(at - width, at)) visit(at - width, at);
    }
  }
}

/** One more than the highest class in a mask. */
export function countClasses({ indexes }: LabelMap): number {
  let highest = -1;
  for (let at = 0; at < indexes.length; at++)
    if (indexes[at] > highest && indexes[at] !== UNLABELLED) highest = indexes[at];
  return highest + 1;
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

/** The same pixels in a picture that is `zoom` times as wide and as high. */
export function zoomRuns(runs: Runs, zoom: number): Runs {
  if (zoom === 1) return runs;
  const copies = runs.flatMap(({ y, start, end }) =>
    Array.from({ length: zoom }, (_, row) => ({ y: y * zoom + row, start: start * zoom, end: end * zoom })),
  );
  return copies.sort((a, b) => a.y - b.y);
}
