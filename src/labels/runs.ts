import { sum } from "../core/sum.js";
import { type LabelMap, type Size, UNLABELLED } from "./label-map.js";

/** x is the column and y the row, from 0 at the centre of the top left pixel. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Box extends Point, Size {}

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

/** A mask as runs, which is how one that is too large for memory is given. */
export interface RunMask {
  /** By class index. */
  readonly classes: readonly Runs[];
  /** The same pixels by object, where objects are told apart. Number 0 holds a class's pixels that are in none. */
  readonly objects?: readonly MaskObject[];
  /** True if it is known that every pixel has a class. */
  readonly complete?: boolean;
}

export interface MaskObject {
  readonly number: number;
  readonly classIndex: number;
  readonly runs: Runs;
}

export function runMaskOf(mask: LabelMap | RunMask): RunMask {
  if (!("indexes" in mask)) return mask;
  const classes = runsByClass(mask);
  const { objects: numbers, width } = mask;
  const complete = sum(classes.map(countPixels)) === mask.indexes.length;
  if (!numbers) return { classes, complete };
  const objects = classes.flatMap((runs, classIndex) => {
    const byNumber = new Map<number, Run[]>();
    for (const { y, start: first, end: last } of runs) {
      for (let start = first, end = first; start < last; start = end) {
        const number = numbers[y * width + start];
        while (end < last && numbers[y * width + end] === number) end++;
        if (!byNumber.get(number)?.push({ y, start, end })) byNumber.set(number, [{ y, start, end }]);
      }
    }
    return Array.from(byNumber, ([number, runs]) => ({ number, classIndex, runs }));
  });
  return { classes, objects, complete };
}

/** Gives the function that keeps, of some pixels, those that have a label. */
export function whereLabelled({ classes, complete }: RunMask): (runs: Runs) => Runs {
  const known = complete ? undefined : unite(classes.flat());
  return (runs) => (known ? intersect(runs, known) : runs);
}

export function countPixels(runs: Runs): number {
  let count = 0;
  for (const { start, end } of runs) count += end - start;
  return count;
}

/** The least box around one run or more. */
export function boxOf(runs: Runs): Box {
  let left = Infinity;
  let right = 0;
  for (const { start, end } of runs) {
    left = Math.min(left, start);
    right = Math.max(right, end);
  }
  const top = runs[0].y;
  return { x: left, y: top, width: right - left, height: runs[runs.length - 1].y + 1 - top };
}

/** Sets these pixels of `map` to a class, in place. */
export function paintRuns(map: LabelMap, runs: Runs, index: number): void {
  for (const { y, start, end } of runs) map.indexes.fill(index, y * map.width + start, y * map.width + end);
}

/** The pixels that are in any of these runs, which may overlap and come in any order. */
export function unite(runs: readonly Run[]): Runs {
  const united: Run[] = [];
  for (const run of runs.toSorted((a, b) => a.y - b.y || a.start - b.start)) {
    const last = united.at(-1);
    if (last?.y !== run.y || last.end < run.start) united.push(run);
    else if (last.end < run.end) united[united.length - 1] = { y: run.y, start: last.start, end: run.end };
  }
  return united;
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
  let next = 0;
  for (const run of a) {
    const { y, start, end } = run;
    const row = y - rowsDown;
    // In strides that double and halve, so that a small region costs little against a threshold over a whole map.
    for (let stride = 1; stride > 0; ) {
      const ahead = b[next + stride - 1];
      const isBefore = ahead !== undefined && (ahead.y < row || (ahead.y === row && ahead.end <= start));
      if (isBefore) next += stride;
      stride = isBefore ? 2 * stride : stride >> 1;
    }
    for (let j = next; j < b.length && b[j].y === row && b[j].start < end; j++) {
      // A run that lies within the other is shared and not copied, since a map has millions.
      if (b[j].start <= start && b[j].end >= end) shared.push(run);
      else if (rowsDown === 0 && b[j].start >= start && b[j].end <= end) shared.push(b[j]);
      else shared.push({ y, start: Math.max(start, b[j].start), end: Math.min(end, b[j].end) });
    }
  }
  return shared;
}
