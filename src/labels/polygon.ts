import type { LabelMap } from "./label-map.js";

/** Pixel (x, y) covers the square from (x, y) to (x + 1, y + 1), as in COCO. */
export type Vertex = readonly [x: number, y: number];

/** Sets the pixels whose centres lie inside the polygon (by the even-odd rule) to a class, in place. */
export function fillPolygon(map: LabelMap, polygon: readonly Vertex[], index: number): void {
  const firstCentre = (from: number, size: number) => Math.max(0, Math.min(size, Math.ceil(from - 0.5)));
  const crossingsByRow = new Map<number, number[]>();
  for (const [i, vertex] of polygon.entries()) {
    const next = polygon[(i + 1) % polygon.length];
    // Always from the top, so that an edge that is walked twice crosses each row at the very same place.
    const [[x0, y0], [x1, y1]] = vertex[1] < next[1] ? [vertex, next] : [next, vertex];
    for (let y = firstCentre(y0, map.height); y < firstCentre(y1, map.height); y++) {
      const crossings = crossingsByRow.get(y) ?? [];
      crossings.push(firstCentre(x0 + ((y + 0.5 - y0) * (x1 - x0)) / (y1 - y0), map.width));
      crossingsByRow.set(y, crossings);
    }
  }
  for (const [y, crossings] of crossingsByRow) {
    crossings.sort((a, b) => a - b);
    for (let i = 0; i < crossings.length; i += 2) {
      map.indexes.fill(index, y * map.width + crossings[i], y * map.width + crossings[i + 1]);
    }
  }
}
