import * as v from "valibot";
import { fromBase64 } from "../../core/base64.js";
import type { LabelMap } from "../label-map.js";
import { decodeLabels } from "../label-png.js";
import { fillPolygon, type Vertex } from "../polygon.js";
import { badAnnotations, checkShape, coordinate, path } from "./checks.js";
import type { Annotations, Shape } from "./shapes.js";

const shapeSchema = v.object({
  label: v.pipe(v.string(), v.trim()),
  points: v.array(v.tuple([coordinate, coordinate])),
  shape_type: v.nullish(v.string(), "polygon"),
  mask: v.nullish(v.pipe(v.string(), v.base64())),
});

const fileSchema = v.object({
  shapes: v.array(shapeSchema),
  imagePath: v.nullish(path, ""),
  imageWidth: v.number(),
  imageHeight: v.number(),
});

/** Lines and points have no width of their own, so they are drawn thin enough to stay inside what they mark. */
const PEN_RADIUS = 1.5;

export function readLabelMe(json: unknown, name?: string): Annotations {
  const { shapes, imagePath, imageWidth, imageHeight } = checkShape(fileSchema, json, name);
  const drawn = shapes.map((shape): Shape => ({ class: shape.label, draw: drawingOf(shape, name) }));
  return {
    format: "labelme",
    name,
    classes: [...new Set(shapes.map(({ label }) => label))].map((label) => ({ name: label })),
    images: [{ file: imagePath, width: imageWidth, height: imageHeight, shapes: drawn }],
  };
}

function drawingOf(shape: v.InferOutput<typeof shapeSchema>, file?: string): Shape["draw"] {
  const { shape_type: kind, points, mask, label } = shape;
  if (kind === "mask" && mask && points.length > 0) {
    const bytes = fromBase64(mask);
    return (map, index) => stamp(map, decodeLabels(bytes, { name: file }), points[0], index);
  }
  const polygons = polygonsOf(kind, points);
  if (!polygons) {
    throw badAnnotations(
      `${JSON.stringify(label)} is a ${kind} of ${points.length} points, which cannot be filled`,
      file,
    );
  }
  return (map, index) => {
    for (const polygon of polygons) fillPolygon(map, polygon, index);
  };
}

function polygonsOf(kind: string, points: Vertex[]): Vertex[][] | undefined {
  const [a, b] = points;
  if (["polygon", "rectangle", "oriented_rectangle"].includes(kind) && points.length > 2) return [points];
  if (kind === "rectangle" && b) return [[a, [b[0], a[1]], b, [a[0], b[1]]]];
  if (kind === "circle" && b) return [circle(a, Math.hypot(b[0] - a[0], b[1] - a[1]))];
  const dots = points.map((point) => circle(point, PEN_RADIUS));
  if (kind === "point" || kind === "points") return dots;
  if (kind !== "line" && kind !== "linestrip") return undefined;
  return [...dots, ...points.slice(1).map((to, i) => band(points[i], to))];
}

/** With enough sides to stay within a hundredth of a pixel of the circle. */
function circle([x, y]: Vertex, radius: number): Vertex[] {
  const sides = Math.ceil(23 * Math.sqrt(Math.min(radius, 1e4))) + 3;
  return Array.from({ length: sides }, (_, side) => {
    const angle = (2 * Math.PI * side) / sides;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}

function band(from: Vertex, to: Vertex): Vertex[] {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const beside = ([x, y]: Vertex, side: number): Vertex => [
    x - side * PEN_RADIUS * Math.sin(angle),
    y + side * PEN_RADIUS * Math.cos(angle),
  ];
  return [beside(from, 1), beside(to, 1), beside(to, -1), beside(from, -1)];
}

function stamp(map: LabelMap, patch: LabelMap, corner: Vertex, index: number): void {
  const [left, top] = corner.map(Math.trunc);
  for (let y = Math.max(top, 0); y < Math.min(top + patch.height, map.height); y++) {
    for (let x = Math.max(left, 0); x < Math.min(left + patch.width, map.width); x++) {
      if (patch.indexes[(y - top) * patch.width + x - left] === 1) map.indexes[y * map.width + x] = index;
    }
  }
}
