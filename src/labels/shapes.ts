import type { LabelMap, Size } from "./label-map.js";
import { type Point, paintRuns, type Run, type Runs, runsByClass, unite } from "./runs.js";

/** Pixel (x, y) covers the square from (x, y) to (x + 1, y + 1), as in COCO and GDAL. */
export type Vertex = readonly [x: number, y: number];

type Path = readonly Vertex[];

export type Shape =
  /** Upright, between two opposite corners. */
  | { readonly kind: "box" | "ellipse"; readonly points: Path }
  | { readonly kind: "polygon"; readonly points: Path; readonly holes?: readonly Path[] }
  /** A spot is the pixel under each point. A line runs through its points and is one pixel wide. */
  | { readonly kind: "spot" | "line"; readonly points: Path }
  | { readonly kind: "union"; readonly parts: readonly Shape[] };

/** A region of interest: a shape with a name. */
export type Roi = Shape & {
  readonly name: string;
  /** Shapes of one name and group are one object. */
  readonly group?: string | number;
  /** Those of its GeoJSON feature. */
  readonly properties?: Readonly<Record<string, unknown>>;
};

export type Bounds = readonly [left: number, top: number, right: number, bottom: number];

/** The pixels of a frame that a shape covers. An area covers those whose centres lie inside it. */
export function shapeRuns(shape: Shape, size: Size): Runs {
  switch (shape.kind) {
    case "box":
      return polygonRuns([cornersOf(shapeBounds(shape))], size);
    case "ellipse":
      return ellipseRuns(shapeBounds(shape), size);
    case "polygon":
      return polygonRuns([shape.points, ...(shape.holes ?? [])], size);
    case "spot":
      return unite(shape.points.flatMap((point) => linePixels([point], size)).map(pixelRun));
    case "line":
      return unite(linePixels(shape.points, size).map(pixelRun));
    case "union":
      return unite(shape.parts.flatMap((part) => shapeRuns(part, size)));
  }
}

/** Sets the pixels whose centres lie inside the polygon to a class, in place. */
export function fillPolygon(map: LabelMap, polygon: Path, index: number): void {
  paintRuns(map, polygonRuns([polygon], map), index);
}

/** Scan conversion by the even-odd rule. A centre on a right or upper edge is inside, as in GDAL. */
function polygonRuns(rings: readonly Path[], { width, height }: Size): Runs {
  // Each is row·stride + column, so that one sort puts them all in reading order.
  const crossings: number[] = [];
  const stride = width + 1;
  for (const ring of rings) {
    for (let i = 0; i < ring.length; i++) {
      const next = ring[(i + 1) % ring.length];
      // Always from the top, so that an edge that is walked twice crosses each row at the very same place.
      const [x0, y0] = ring[i][1] < next[1] ? ring[i] : next;
      const [x1, y1] = ring[i][1] < next[1] ? next : ring[i];
      for (let y = Math.max(0, Math.ceil(y0 - 0.5)); y < height && y + 0.5 < y1; y++) {
        crossings.push(y * stride + nextColumn(x0 + ((y + 0.5 - y0) * (x1 - x0)) / (y1 - y0), width));
      }
    }
  }
  const sorted = new Float64Array(crossings).sort();
  const runs: Run[] = [];
  for (let i = 0; i < sorted.length; i += 2) {
    const first = sorted[i];
    while (sorted[i + 2] === sorted[i + 1]) i += 2;
    const y = Math.floor(first / stride) | 0;
    if (sorted[i + 1] > first)
      runs.push({ y, start: (first - y * stride) | 0, end: (sorted[i + 1] - y * stride) | 0 });
  }
  return runs;
}

/** The first column whose centre lies to the right of x. */
function nextColumn(x: number, width: number): number {
  return Math.max(0, Math.min(width, Math.floor(x + 0.5))) | 0;
}

function ellipseRuns([left, top, right, bottom]: Bounds, { width, height }: Size): Runs {
  const runs: Run[] = [];
  for (let y = Math.max(0, Math.floor(top + 0.5)); y < height && y + 0.5 < bottom; y++) {
    const half = ((right - left) / 2) * Math.sqrt(1 - ((2 * y + 1 - top - bottom) / (bottom - top)) ** 2);
    const start = nextColumn((left + right) / 2 - half, width);
    const end = nextColumn((left + right) / 2 + half, width);
    if (start < end) runs.push({ y, start, end });
  }
  return runs;
}

export interface LinePixel extends Point {
  /** Along the line from its first pixel, in pixels. */
  readonly distance: number;
}

/** The pixels of a line that lie in the frame, in order: the nearest one for each step along its longer axis. */
export function linePixels(points: Path, { width, height }: Size): LinePixel[] {
  const pixels: LinePixel[] = [];
  let travelled = 0;
  for (const [i, point] of points.entries()) {
    const [x0, y0] = points[Math.max(i - 1, 0)].map(Math.floor);
    const dx = Math.floor(point[0]) - x0;
    const dy = Math.floor(point[1]) - y0;
    const steps = i === 0 ? 1 : Math.max(Math.abs(dx), Math.abs(dy));
    // However long the line is, only this many steps can lie in the frame.
    const [start, change, extent] = Math.abs(dx) >= Math.abs(dy) ? [x0, dx, width] : [y0, dy, height];
    const first = Math.max(1, change < 0 ? start - extent : -start);
    for (let step = first; step <= Math.min(steps, first + extent); step++) {
      // Halves go forwards, as in Bresenham's algorithm.
      const x = x0 + Math.sign(dx) * Math.round((Math.abs(dx) * step) / steps);
      const y = y0 + Math.sign(dy) * Math.round((Math.abs(dy) * step) / steps);
      if (x >= 0 && x < width && y >= 0 && y < height)
        pixels.push({ x, y, distance: travelled + (Math.hypot(dx, dy) * step) / steps });
    }
    travelled += Math.hypot(dx, dy);
  }
  return pixels;
}

function pixelRun({ x, y }: Point): Run {
  return { y, start: x, end: x + 1 };
}

export function shapeBounds(shape: Shape): Bounds {
  const bounds: [number, number, number, number] = [Infinity, Infinity, -Infinity, -Infinity];
  const include = (vertex: Vertex) => {
    bounds[0] = Math.min(bounds[0], vertex[0]);
    bounds[1] = Math.min(bounds[1], vertex[1]);
    bounds[2] = Math.max(bounds[2], vertex[0]);
    bounds[3] = Math.max(bounds[3], vertex[1]);
  };
  const visit = (part: Shape): void => {
    if (part.kind === "union") part.parts.forEach(visit);
    else part.points.forEach(include);
    if (part.kind === "polygon") for (const hole of part.holes ?? []) hole.forEach(include);
  };
  visit(shape);
  return bounds;
}

/** Clockwise on the screen, from the top left. */
export function cornersOf([left, top, right, bottom]: Bounds): Vertex[] {
  return [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
}

/** The shape with each of its vertices moved. Boxes and ellipses stay upright. */
export function moveShape<S extends Shape>(shape: S, move: (vertex: Vertex) => Vertex): S {
  if (shape.kind === "union") return { ...shape, parts: shape.parts.map((part) => moveShape(part, move)) };
  const movePath = (path: Path) => path.map((vertex) => move(vertex));
  const holes = shape.kind === "polygon" ? shape.holes?.map(movePath) : undefined;
  return { ...shape, points: movePath(shape.points), ...(holes && { holes }) };
}

export function circle([x, y]: Vertex, radius: number): Shape {
  return upright("ellipse", [x - radius, y - radius, x + radius, y + radius]);
}

export function upright(kind: "box" | "ellipse", bounds: Bounds): Shape {
  const [topLeft, , bottomRight] = cornersOf(bounds);
  return { kind, points: [topLeft, bottomRight] };
}

/** One shape for several. */
export function joinShapes(parts: readonly Shape[]): Shape {
  return parts.length === 1 ? parts[0] : { kind: "union", parts };
}

/** The pixels of class 1 in a bitmap whose top left corner lies at `corner`. */
export function bitmapShape(bitmap: LabelMap, [left, top]: Vertex = [0, 0]): Shape {
  const rowOf = ({ y, start, end }: Run) => upright("box", [left + start, top + y, left + end, top + y + 1]);
  return { kind: "union", parts: (runsByClass(bitmap)[1] ?? []).map(rowOf) };
}
