import { type LabelMap, type Size, UNLABELLED } from "../../labels/index.js";
import type { SegmentedTile } from "./segment-tile.js";
import { type Span, tent } from "./tiling.js";

/** The rows of a map that one row of tiles covers, at the map's full width. */
export interface Band extends Size {
  /** For each class, the sum of the tiles' probabilities, each weighted by a tent. */
  readonly sums: readonly Float32Array[];
  /** Once a tile has had objects: each pixel's number on the whole map. */
  objects?: Uint32Array;
  lastNumber: number;
}

export function createBand({ width, height }: Size, classes: number): Band {
  const sums = Array.from({ length: classes }, () => new Float32Array(width * height));
  return { width, height, sums, lastNumber: 0 };
}

/** `stride` is the tile's own width. */
export function addTile(band: Band, tile: SegmentedTile, stride: number, column: Span, row: Span): void {
  const across = tent(column.length);
  const down = tent(row.length);
  for (const [index, plane] of tile.probabilities.entries()) {
    const sums = band.sums[index];
    for (let y = 0; y < down.length; y++) {
      const to = y * band.width + column.start;
      const from = y * stride;
      const weight = down[y];
      for (let x = 0; x < across.length; x++) sums[to + x] += weight * across[x] * plane[from + x];
    }
  }
  if (tile.objects) addObjects(band, tile.objects, stride, column, row);
}

/** Where tiles overlap, the nearer one says which object a pixel belongs to. */
function addObjects(
  band: Band,
  own: Uint16Array | Uint32Array,
  stride: number,
  column: Span,
  row: Span,
): void {
  band.objects ??= new Uint32Array(band.width * band.height);
  const { objects } = band;
  const numbers = knownNumbers(band.width, objects, own, stride, column, row);
  for (let y = 0; y < row.length; y++) {
    for (let x = 0; x < column.length; x++) {
      const object = own[y * stride + x];
      const at = y * band.width + column.start + x;
      if (object === 0 || (objects[at] > 0 && (x < column.shared / 2 || y < row.shared / 2))) continue;
      numbers[object] ??= ++band.lastNumber;
      objects[at] = numbers[object];
    }
  }
}

/** For a tile's objects, the numbers that earlier tiles gave to most of the pixels that both have. */
function knownNumbers(
  width: number,
  objects: Uint32Array,
  own: Uint16Array | Uint32Array,
  stride: number,
  column: Span,
  row: Span,
): number[] {
  const votes: Map<number, number>[] = [];
  for (let y = 0; y < row.length; y++) {
    for (let x = 0; x < (y < row.shared ? column.length : column.shared); x++) {
      const object = own[y * stride + x];
      const known = objects[y * width + column.start + x];
      if (object === 0 || known === 0) continue;
      votes[object] ??= new Map();
      votes[object].set(known, (votes[object].get(known) ?? 0) + 1);
    }
  }
  const pairs = votes.flatMap((counts, object) =>
    Array.from(counts, ([known, count]) => ({ object, known, count })),
  );
  const numbers: number[] = [];
  const taken = new Set<number>();
  // The best pairs first, and each number once: two objects that one tile parts stay apart.
  for (const { object, known } of pairs.sort((a, b) => b.count - a.count)) {
    if (numbers[object] !== undefined || taken.has(known)) continue;
    numbers[object] = known;
    taken.add(known);
  }
  return numbers;
}

/** The likeliest class of each pixel in the band's first rows. A pixel without one of `values` has none. */
export function decideRows({ width, sums, objects }: Band, rows: number, values: Float32Array): LabelMap {
  const indexes = new Uint8Array(width * rows).fill(UNLABELLED);
  for (let i = 0; i < indexes.length; i++) {
    if (Number.isNaN(values[i])) continue;
    let highest = 0;
    for (let index = 0; index < sums.length; index++) {
      if (sums[index][i] <= highest) continue;
      highest = sums[index][i];
      indexes[i] = index;
    }
  }
  return { width, height: rows, indexes, objects };
}

/** One class's probabilities in the rows that were decided, from 0 to 255. A pixel without a class has 0. */
export function probabilityRows({ sums }: Band, { indexes }: LabelMap, index: number): Uint8Array {
  const levels = new Uint8Array(indexes.length);
  for (let i = 0; i < levels.length; i++) {
    if (indexes[i] === UNLABELLED) continue;
    let total = 0;
    for (const plane of sums) total += plane[i];
    levels[i] = (255 * sums[index][i]) / total + 0.5;
  }
  return levels;
}

/** Drops the first rows, to make room for the next row of tiles. */
export function moveDown({ width, sums, objects }: Band, rows: number): void {
  for (const plane of objects ? [...sums, objects] : sums)
    plane.copyWithin(0, rows * width).fill(0, plane.length - rows * width);
}
