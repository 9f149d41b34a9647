import * as v from "valibot";
import { fromBase64 } from "../../core/base64.js";
import { quote } from "../../core/wording.js";
import type { Size } from "../label-map.js";
import { decodeLabels } from "../label-png.js";
import { bitmapShape, circle, type Roi, type Shape, shapeBounds, type Vertex } from "../shapes.js";
import {
  type Annotations,
  badAnnotations,
  checkJson,
  coordinate,
  identifier,
  path,
  storedGrid,
} from "./format.js";

const shapeSchema = v.object({
  label: v.pipe(v.string(), v.trim()),
  points: v.array(v.tuple([coordinate, coordinate])),
  shape_type: v.nullish(v.string(), "polygon"),
  group_id: v.nullish(identifier),
  mask: v.nullish(v.pipe(v.string(), v.base64())),
});

const fileSchema = v.object({
  shapes: v.array(shapeSchema),
  imagePath: v.nullish(path, ""),
  imageWidth: v.number(),
  imageHeight: v.number(),
  storedGrid,
});

/** LabelMe's and X-AnyLabeling's names for shapes that are stored as their corners. */
const POLYGONS = ["polygon", "rectangle", "oriented_rectangle", "rotation", "quadrilateral"];

export function readLabelMe(json: unknown, name?: string): Annotations {
  const { shapes, imagePath, imageWidth, imageHeight, storedGrid } = checkJson(fileSchema, json, name);
  const drawn = shapes.map(
    (shape): Roi => ({ ...shapeOf(shape, name), name: shape.label, group: shape.group_id ?? undefined }),
  );
  return {
    format: "labelme",
    name,
    classes: [...new Set(shapes.map(({ label }) => label))].map((label) => ({ name: label })),
    images: [{ file: imagePath, width: imageWidth, height: imageHeight, storedGrid, shapes: drawn }],
  };
}

function shapeOf(
  { shape_type: type, points, mask, label }: v.InferOutput<typeof shapeSchema>,
  file?: string,
): Shape {
  const [a, b] = points;
  if (POLYGONS.includes(type) && points.length > 2) return { kind: "polygon", points };
  if (type === "rectangle" && b) return { kind: "box", points };
  if (type === "circle" && b) return circle(a, Math.hypot(b[0] - a[0], b[1] - a[1]));
  if (type === "point" || type === "points") return { kind: "spot", points };
  if (type === "line" || type === "linestrip") return { kind: "line", points };
  if (type === "mask" && mask && a)
    return bitmapShape(decodeLabels(fromBase64(mask), { name: file }), [Math.trunc(a[0]), Math.trunc(a[1])]);
  throw badAnnotations(
    `${quote(label)} is a ${type} of ${points.length} points, which cannot be filled`,
    file,
  );
}

interface WrittenShape {
  readonly label: string;
  readonly points: readonly Vertex[];
  readonly group_id: string | number | null;
  readonly shape_type: string;
}

export function labelMeFile(
  shapes: readonly WrittenShape[],
  { width, height }: Size,
  imagePath: string,
): string {
  const picture = { imagePath, imageData: null, imageHeight: height, imageWidth: width, storedGrid: true };
  const flagged = shapes.map((shape) => ({ ...shape, flags: {} }));
  return `${JSON.stringify({ version: "5.0.1", flags: {}, shapes: flagged, ...picture })}\n`;
}

/** Drawn regions on a frame's grid as a LabelMe file, for `parseRois` to read back. */
export function formatRois(rois: readonly Roi[], size: Size, imagePath = "frame.png"): string {
  const shapes = rois.flatMap((roi, order) => {
    const parts = labelMeShapes(roi);
    return parts.map(([shape_type, points]) => ({
      label: roi.name,
      points,
      group_id: parts.length > 1 ? order + 1 : null,
      shape_type,
    }));
  });
  return labelMeFile(shapes, size, imagePath);
}

function labelMeShapes(shape: Shape): [type: string, points: readonly Vertex[]][] {
  switch (shape.kind) {
    case "union":
      return shape.parts.flatMap(labelMeShapes);
    case "spot":
      return shape.points.map((point) => ["point", [point]]);
    case "line":
      return [[shape.points.length > 2 ? "linestrip" : "line", shape.points]];
    case "box":
      return [["rectangle", shape.points]];
    case "ellipse": {
      // LabelMe has no ellipse. With a vertex a degree, a polygon stays within 1/26,000 of the radius.
      const [left, top, right, bottom] = shapeBounds(shape);
      const vertexAt = (_: unknown, degrees: number): Vertex => [
        left + ((right - left) * (1 + Math.cos((degrees * Math.PI) / 180))) / 2,
        top + ((bottom - top) * (1 + Math.sin((degrees * Math.PI) / 180))) / 2,
      ];
      return [["polygon", Array.from({ length: 360 }, vertexAt)]];
    }
    case "polygon": {
      // Each hole is reached from the first vertex, and left the same way.
      const holes = (shape.holes ?? []).flatMap((hole) => [shape.points[0], ...hole, hole[0]]);
      return [["polygon", [...shape.points, ...holes]]];
    }
  }
}
