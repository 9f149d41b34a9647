import * as v from "valibot";
import type { LabelMap } from "../label-map.js";
import { fillPolygon, type Vertex } from "../polygon.js";
import { badAnnotations, checkShape, coordinate, path } from "./checks.js";
import type { Annotations, Shape } from "./shapes.js";

const id = v.union([v.number(), v.string()]);
const runLengths = v.object({
  counts: v.union([v.string(), v.array(v.pipe(v.number(), v.integer()))]),
  size: v.tuple([v.number(), v.number()]),
});

const annotationSchema = v.object({
  image_id: id,
  category_id: id,
  segmentation: v.nullish(v.union([v.array(v.array(coordinate)), runLengths]), []),
  bbox: v.nullish(v.array(coordinate), []),
});

const fileSchema = v.object({
  images: v.array(v.object({ id, file_name: path, width: v.number(), height: v.number() })),
  categories: v.array(v.object({ id, name: v.pipe(v.string(), v.trim()) })),
  annotations: v.array(annotationSchema),
});

export function readCoco(json: unknown, name?: string): Annotations {
  const { images, categories, annotations } = checkShape(fileSchema, json, name);
  const classNames = new Map(categories.map((category) => [String(category.id), category.name]));
  const shapes = new Map(images.map((image) => [String(image.id), [] as Shape[]]));
  if (shapes.size < images.length) throw badAnnotations("two images have the same id", name);
  if (classNames.size < categories.length) throw badAnnotations("two categories have the same id", name);
  for (const annotation of annotations) {
    const [image, category] = [String(annotation.image_id), String(annotation.category_id)];
    const [onImage, className] = [shapes.get(image), classNames.get(category)];
    if (!onImage) throw badAnnotations(`an annotation is on image ${image}, which is not listed`, name);
    if (className === undefined) throw badAnnotations(`category ${category} is used but not listed`, name);
    onImage.push({ class: className, draw: drawingOf(annotation, name) });
  }
  // Roboflow lists the data set itself as category 0.
  const usesZero = annotations.some((annotation) => Number(annotation.category_id) === 0);
  return {
    format: "coco",
    name,
    classes: categories
      .map((category) => ({ name: category.name, id: Number(category.id) }))
      .filter((category) => category.id !== 0 || usesZero),
    images: images.map(({ id, file_name: file, width, height }) => ({
      file,
      width,
      height,
      shapes: shapes.get(String(id)) ?? [],
    })),
  };
}

function drawingOf(
  { segmentation, bbox }: v.InferOutput<typeof annotationSchema>,
  file?: string,
): Shape["draw"] {
  if (!Array.isArray(segmentation)) return (map, index) => drawRuns(map, segmentation, index, file);
  const [x, y, width, height] = bbox;
  const box = bbox.length === 4 ? [x, y, x + width, y, x + width, y + height, x, y + height] : [];
  const polygons = segmentation.some((numbers) => numbers.length > 0) ? segmentation : [box];
  return (map, index) => {
    for (const numbers of polygons) {
      if (numbers.length < 6 || numbers.length % 2 === 1) {
        throw badAnnotations(`a polygon has ${numbers.length} numbers, not three or more x, y pairs`, file);
      }
      const vertexAt = (_: unknown, i: number): Vertex => [numbers[2 * i], numbers[2 * i + 1]];
      fillPolygon(map, Array.from({ length: numbers.length / 2 }, vertexAt), index);
    }
  };
}

/** The runs go down the columns, and are outside and inside the shape by turns. */
function drawRuns(
  map: LabelMap,
  { counts, size }: v.InferOutput<typeof runLengths>,
  index: number,
  file?: string,
) {
  const { width, height, indexes } = map;
  const lengths = typeof counts === "string" ? unpackCounts(counts) : counts;
  const total = lengths.reduce((sum, length) => (length < 0 ? Number.NaN : sum + length), 0);
  if (size[0] !== height || size[1] !== width || total !== indexes.length) {
    throw badAnnotations(`a run-length mask does not cover its ${width} × ${height} image`, file);
  }
  for (let run = 0, start = 0; run < lengths.length; start += lengths[run++]) {
    if (run % 2 === 0) continue;
    for (let at = start; at < start + lengths[run]; at++)
      indexes[(at % height) * width + Math.floor(at / height)] = index;
  }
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
