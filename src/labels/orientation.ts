import type { LabelMap, Size } from "./label-map.js";
import type { Vertex } from "./shapes.js";

/** A frame's size as it is stored. */
export interface Grid extends Size {
  /** Its file's EXIF orientation, from 1 to 8, by which labelling tools turn the picture before they show it. */
  readonly orientation?: number;
  /** Its file's format, as a recording gives it. */
  readonly format?: string;
}

/** Leads from a place on the picture as EXIF turns it to the same place on the grid, if `shown` is that picture. */
export function turnedBack(shown: Size, { width, height, orientation = 1 }: Grid) {
  // Exif 2.32, tag 274: from 5 on, the stored rows are shown as columns.
  const isSideways = orientation >= 5;
  const fits =
    shown.width === (isSideways ? height : width) && shown.height === (isSideways ? width : height);
  if (orientation === 1 || !fits) return undefined;
  const mirrorsX = [2, 3, 7, 8].includes(orientation);
  const mirrorsY = [3, 4, 6, 7].includes(orientation);
  return (vertex: Vertex): Vertex => {
    const [x, y] = isSideways ? [vertex[1], vertex[0]] : vertex;
    return [mirrorsX ? width - x : x, mirrorsY ? height - y : y];
  };
}

/** Labels of the picture as EXIF turns it, brought onto the grid. */
export function turnLabels(shown: LabelMap, grid: Grid): LabelMap {
  const move = turnedBack(shown, grid);
  if (!move) return shown;
  const indexes = shown.indexes.slice();
  const objects = shown.objects?.slice();
  for (let from = 0; from < indexes.length; from++) {
    const [x, y] = move([(from % shown.width) + 0.5, Math.floor(from / shown.width) + 0.5]);
    const to = Math.floor(y) * grid.width + Math.floor(x);
    indexes[to] = shown.indexes[from];
    if (objects && shown.objects) objects[to] = shown.objects[from];
  }
  return { width: grid.width, height: grid.height, indexes, ...(objects && { objects }) };
}
