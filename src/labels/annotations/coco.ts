import * as v from "valibot";
import { checkGrid } from "../../io/faults.js";
import type { Size } from "../label-map.js";
import { bitmapShape, cornersOf, joinShapes, type Roi, type Shape, upright, type Vertex } from "../shapes.js";
import {
  type Annotations,
  badAnnotations,
  checkJson,
  coordinate,
  identifier,
  path,
  storedGrid,
} from "./format.js";

const runLengths = v.object({
  counts: v.union([v.string(), v.array(v.pipe(v.number(), v.integer()))]),
  size: v.tuple([v.number(), v.number()]),
});

const annotationSchema = v.object({
  image_id: identifier,
  category_id: identifier,
  segmentation: v.nullish(v.union([v.array(v.array(coordinate)), runLengths]), []),
  bbox: v.nullish(v.array(coordinate), []),
  keypoints: v.nullish(v.array(coordinate), []),
  group_id: v.nullish(identifier),
  // CVAT's addition.
  attributes: v.fallback(v.object({ rotation: v.number() }), { rotation: 0 }),
});

const imageSchema = v.object({
  id: identifier,
  file_name: path,
  width: v.number(),
  height: v.number(),
  storedGrid,
  // Roboflow's addition.
  extra: v.fallback(v.optional(v.object({ name: path })), undefined),
});

const fileSchema = v.object({
  images: v.array(imageSchema),
  categories: v.array(v.object({ id: identifier, name: v.pipe(v.string(), v.trim()) })),
  annotations: v.array(annotationSchema),
});

type Annotation = v.InferOutput<typeof annotationSchema>;

export function readCoco(json: unknown, name?: string): Annotations {
  const { images, categories, annotations } = checkJson(fileSchema, json, name);
  const classNames = new Map(categories.map((category) => [String(category.id), category.name]));
  const byImage = new Map(images.map((image) => [String(image.id), [] as [Annotation, string][]]));
  if (byImage.size < images.length) throw badAnnotations("two images have the same id", name);
  if (classNames.size < categories.length) throw badAnnotations("two categories have the same id", name);
  for (const annotation of annotations) {
    const { image_id: image, category_id: category } = annotation;
    const onImage = byImage.get(String(image));
    const className = classNames.get(String(category));
    if (!onImage) throw badAnnotations(`an annotation is on image ${image}, which is not listed`, name);
    if (className === undefined) throw badAnnotations(`category ${category} is used but not listed`, name);
    onImage.push([annotation, className]);
  }
  // Roboflow lists the data set itself as category 0.
  const usesZero = annotations.some((annotation) => Number(annotation.category_id) === 0);
  return {
    format: "coco",
    name,
    classes: categories
      .map((category) => ({ name: category.name, id: Number(category.id) }))
      .filter((category) => category.id !== 0 || usesZero),
    images: images.map(({ id, file_name: file, extra, ...picture }) => ({
      ...{ file, originalName: extra?.name, ...picture },
      get shapes() {
        return (byImage.get(String(id)) ?? []).flatMap(([annotation, className], order): Roi[] => {
          const group = annotation.group_id ?? `annotation ${order}`;
          return shapesOf(annotation, picture, name).map((shape) => ({
            ...shape,
            name: className,
            group,
          }));
        });
      },
    })),
  };
}

/** An annotation's outline or, without one, its box and its points. */
function shapesOf(
  { segmentation, bbox, keypoints, attributes }: Annotation,
  size: Size,
  file?: string,
): Shape[] {
  if (!Array.isArray(segmentation)) return [decodeRuns(segmentation, size, file)];
  const polygons = segmentation.filter((numbers) => numbers.length > 0);
  if (polygons.length > 0) return [joinShapes(polygons.map((numbers) => polygonOf(numbers, file)))];
  // Each keypoint is x, y and 0 if it was not marked.
  const points = keypoints.flatMap((marked, i): Vertex[] =>
    i % 3 === 2 && marked > 0 ? [[keypoints[i - 2], keypoints[i - 1]]] : [],
  );
  const spots: Shape[] = points.length > 0 ? [{ kind: "spot", points }] : [];
  if (points.length > 0 && !(bbox[2] > 0 && bbox[3] > 0)) return spots;
  if (bbox.length !== 4) throw badAnnotations(`a box has ${bbox.length} numbers, not four`, file);
  return [turnedBox(bbox, attributes.rotation), ...spots];
}

function polygonOf(numbers: readonly number[], file?: string): Shape {
  if (numbers.length < 6 || numbers.length % 2 === 1) {
    throw badAnnotations(`a polygon has ${numbers.length} numbers, not three or more x, y pairs`, file);
  }
  const vertexAt = (_: unknown, i: number): Vertex => [numbers[2 * i], numbers[2 * i + 1]];
  return { kind: "polygon", points: Array.from({ length: numbers.length / 2 }, vertexAt) };
}

/** CVAT stores a box upright, with the degrees by which it is turned clockwise about its centre. */
function turnedBox([left, top, width, height]: readonly number[], degrees: number): Shape {
  if (degrees % 180 === 0) return upright("box", [left, top, left + width, top + height]);
  const cos = Math.cos((degrees * Math.PI) / 180);
  const sin = Math.sin((degrees * Math.PI) / 180);
  const points = cornersOf([-width / 2, -height / 2, width / 2, height / 2]).map(
    ([x, y]): Vertex => [left + width / 2 + (x * cos - y * sin), top + height / 2 + (x * sin + y * cos)],
  );
  return { kind: "polygon", points };
}

/** The runs go down the columns, and are outside and inside the shape by turns. */
function decodeRuns(
  { counts, size }: v.InferOutput<typeof runLengths>,
  { width, height }: Size,
  file?: string,
): Shape {
  const lengths = typeof counts === "string" ? unpackCounts(counts) : counts;
  const total = lengths.reduce((sum, length) => (length < 0 ? Number.NaN : sum + length), 0);
  if (size[0] !== height || size[1] !== width || total !== width * height) {
    throw badAnnotations(`a run-length mask does not cover its ${width} × ${height} image`, file);
  }
  checkGrid(width, height);
  const indexes = new Uint8Array(total);
  for (let run = 0, start = 0; run < lengths.length; start += lengths[run++]) {
    if (run % 2 === 0) continue;
    for (let at = start; at < start + lengths[run]; at++)
      indexes[(at % height) * width + Math.floor(at / height)] = 1;
  }
  return bitmapShape({ width, height, indexes });
}

/**
 * A character, less 48, holds five bits of a signed number, lowest first, and a sixth bit if more follow.
 * From the fourth on, a number is the difference from the count two places before it.
 */
function unpackCounts(text: string): number[] {
  const counts: number[] = [];
  for (let at = 0, value = 0, weight = 1; at < text.length; at++) {
    const bits = text.charCodeAt(at) - 48;
    value += (bits & 31) * weight;
    weight *= 32;
    if (bits & 32) continue;
    counts.push((bits & 16 ? value - weight : value) + (counts.length > 2 ? counts[counts.length - 2] : 0));
    [value, weight] = [0, 1];
  }
  return counts;
}
