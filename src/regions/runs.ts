import type { Size } from "../labels/grid.js";
import { type LabelMap, UNLABELLED } from "../labels/label-map.js";

/** Pixels `start` to `end − 1` of row `y`. */
export interface Run {
  readonly y: number;
  readonly start: number;
  readonly end: number;
}

/** A set of pixels as runs in reading order. Work on it costs by its outline, not by its area. */
export type Runs = readonly Run[];

/** The pixels of each class, by class index, up to the highest one present. */
export function runsByClass({ width, height, indexes }: LabelMap): Runs[] {
  const classes: Run[][] = [];
  const words = new DataView(indexes.buffer, indexes.byteOffset, indexes.byteLength);
  for (let y = 0; y < height; y++) {
    const row = y * width;
    for (let start = 0, end = 0; start < width; start = end) {
      const index = indexes[row + start];
      const fourAlike = Math.imul(index, 0x01010101);
      while (end + 4 <= width && words.getInt32(row + end, true) === fourAlike) end += 4;
      while (end < width && indexes[row + end] === index) end++;
      if (index === UNLABELLED) continue;
      while (classes.length <= index) classes.push([]);
      classes[index].push({ y, start, end });
    }
  }
  return classes;
}

export function countPixels(runs: Runs): number {
  let count = 0;
  for (const { start, end } of runs) count += end - start;
  return count;
}

/** Sets these pixels of `map` to a class, in place. */
export function paintRuns(map: LabelMap, runs: Runs, index: number): void {
  for (const { y, start, end } of runs) map.indexes.fill(index, y * map.width + start, y * map.width + end);
}

/** Every pixel of the frame that is not in `runs`. */
export function complement(runs: Runs, { width, height }: Size): Runs {
  const gaps: Run[] = [];
  for (let y = 0, next = 0; y < height; y++) {
    let start = 0;
    for (; next < runs.length && runs[next].y === y; next++) {
      if (runs[next].start > start) gaps.push({ y, start, end: runs[next].start });
      start = runs[next].end;
    }
    if (start < width) gaps.push({ y, start, end: width });
  }
  return gaps;
}

/**
 * Erosion by a square of side 2·`pixels` + 1. The frame's border is not an edge: a pixel there mixes
 * nothing of the surroundings into the region.
 */
export function shaveRuns(runs: Runs, pixels: number, { width, height }: Size): Runs {
  const wholeRow = (y: number): Run => ({ y, start: 0, end: width });
  let left = runs;
  for (let step = 0; step < Math.min(pixels, Math.max(width, height)) && left.length > 0; step++) {
    const narrowed = left
      .map(({ y, start, end }) => ({ y, start: start && start + 1, end: end < width ? end - 1 : end }))
      .filter(({ start, end }) => start < end);
    const above = [wholeRow(-1), ...narrowed];
    const below = [...narrowed, wholeRow(height)];
    left = intersect(intersect(narrowed, above, 1), below, -1);
  }
  return left;
}

/** The pixels of `a` that `b` covers once it is moved `rowsDown`. */
export function intersect(a: Runs, b: Runs, rowsDown = 0): Runs {
  const shared: Run[] = [];
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const rowOrder = a[i].y - b[j].y - rowsDown;
    const start = Math.max(a[i].start, b[j].start);
    const end = Math.min(a[i].end, b[j].end);
    if (rowOrder === 0 && start < end) shared.push({ y: a[i].y, start, end });
    if ((rowOrder || a[i].end - b[j].end) < 0) i++;
    else j++;
  }
  return shared;
}
