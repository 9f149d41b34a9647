import {
  BACKGROUND,
  type ClassNames,
  completeClassNames,
  type LabelMap,
  type Size,
} from "../labels/label-map.js";
import type { Outline, Outlines, Ring } from "../labels/outlines.js";
import { countPixels, type Runs, runMaskOf } from "../labels/runs.js";
import type { Vertex } from "../labels/shapes.js";
import { partsOf } from "./areas.js";
import { connectedParts } from "./components.js";
import type { Region } from "./region.js";

/** The outlines of every class but the background. They follow pixel edges, so they hold the mask exactly. */
export function outlines(mask: LabelMap, options: { readonly classes?: ClassNames } = {}): Outlines {
  const runMask = runMaskOf(mask);
  const classes = completeClassNames(options.classes, runMask.classes.length);
  const objects = classes.flatMap((name, classIndex) =>
    classIndex === 0 && name === BACKGROUND
      ? []
      : partsOf(runMask, classIndex).map(({ runs }) => ({ classIndex, runs })),
  );
  const parts = objects.flatMap(({ classIndex, runs }, object) => piecesOf(runs, classIndex, object));
  return { width: mask.width, height: mask.height, classes, parts };
}

/** The outlines of measured regions, from what `measureFrame` gives. Each one's `object` is its region's index. */
export function outlineRegions(
  { width, height }: Size,
  regions: readonly Region[],
  runs: readonly Runs[],
): Outlines {
  const names: string[] = [];
  for (const region of regions) names[region.classIndex] = region.class;
  const parts = regions.flatMap(({ classIndex }, object) => piecesOf(runs[object], classIndex, object));
  return { width, height, classes: completeClassNames(names), parts };
}

/** A map in which each region's pixels hold its `part`, for `encodeInstances`. */
export function objectMap({ width, height }: Size, regions: readonly Region[], runs: readonly Runs[]) {
  const highest = regions.reduce((most, { part = 1 }) => Math.max(most, part), 0);
  const objects = new (highest < 2 ** 16 ? Uint16Array : Uint32Array)(width * height);
  for (const [i, { part = 1 }] of regions.entries())
    for (const { y, start, end } of runs[i]) objects.fill(part, y * width + start, y * width + end);
  return { width, height, objects };
}

/** Pixels that meet only at a corner go into separate polygons: a ring that touches itself is not valid. */
function piecesOf(runs: Runs, classIndex: number, object: number): Outline[] {
  return connectedParts(runs, 4).map((piece) => ({
    classIndex,
    object,
    pixels: countPixels(piece),
    rings: trace(piece),
  }));
}

/** Side 2r is the left end of run r, which the outline walks up; side 2r + 1 is its right end, walked down. */
function trace(runs: Runs): Ring[] {
  const xOf = (side: number) => (side & 1 ? runs[side >> 1].end : runs[side >> 1].start);
  const next = linkSides(runs, xOf);
  const rings: Ring[] = [];
  for (let first = 0; first < next.length; first++) {
    const ring: Vertex[] = [];
    for (let side = first; next[side] >= 0; ) {
      const following = next[side];
      const y = runs[side >> 1].y + (side & 1);
      if (xOf(side) !== xOf(following)) ring.push([xOf(side), y], [xOf(following), y]);
      next[side] = -1;
      side = following;
    }
    // A hole's first side leads down from its top left corner, which is therefore reached last.
    if (ring.length > 0) rings.push(first === 0 ? ring : [ring[ring.length - 1], ...ring.slice(0, -1)]);
  }
  return rings;
}

/** On the line between two rows, the sides that end there pair off from left to right. */
function linkSides(runs: Runs, xOf: (side: number) => number): Int32Array {
  const next = new Int32Array(2 * runs.length);
  for (let y = runs[0].y, above = 0, below = 0; above < runs.length; y++) {
    let end = below;
    while (end < runs.length && runs[end].y === y) end++;
    const sides = Array.from({ length: 2 * (end - above) }, (_, i) => 2 * above + i);
    sides.sort((a, b) => xOf(a) - xOf(b) || (a & 1) - (b & 1));
    for (let i = 0; i < sides.length; i += 2) {
      const arrives = sides[i] >> 1 < below === ((sides[i] & 1) === 1);
      next[sides[arrives ? i : i + 1]] = sides[arrives ? i + 1 : i];
    }
    [above, below] = [below, end];
  }
  return next;
}
