import { InputError } from "../../core/input-error.js";
import { quote } from "../../core/wording.js";
import { HIGHEST_LIKELY_INDEX } from "../class-list.js";
import {
  BACKGROUND,
  type ClassNames,
  checkSameSize,
  completeClassNames,
  type LabelMap,
  meansBackground,
  meansUnlabelled,
  UNLABELLED,
} from "../label-map.js";
import { type Grid, turnedBack } from "../orientation.js";
import { countPixels, paintRuns, type Runs } from "../runs.js";
import { circle, joinShapes, moveShape, type Roi, type Shape, shapeRuns, type Vertex } from "../shapes.js";
import { readCoco } from "./coco.js";
import { type AnnotatedImage, type Annotations, badAnnotations, hasKeys, parseJson } from "./format.js";
import { isGeoJson } from "./geojson.js";
import { readLabelMe } from "./labelme.js";

/** Reads a LabelMe or a COCO file. Other JSON is refused with the code `not-annotations`. */
export function parseAnnotations(contents: string | Uint8Array, name?: string): Annotations {
  return readAnnotations(parseJson(contents, name), name);
}

export function readAnnotations(json: unknown, name?: string): Annotations {
  if (hasKeys(json, "shapes")) return readLabelMe(json, name);
  if (hasKeys(json, "annotations", "images")) return readCoco(json, name);
  if (isGeoJson(json)) throw roisAsLabels("GeoJSON", name);
  throw new InputError("not-annotations", {
    at: { file: name },
    problem: "this JSON has neither LabelMe's shapes nor COCO's images and annotations",
    remedy: "Export the labels as LabelMe, as COCO or as PNG masks.",
  });
}

export function roisAsLabels(format: string, file?: string): InputError {
  return new InputError("not-annotations", {
    at: { file },
    problem: `${format} holds drawn regions, and is not read as labels`,
    remedy: "To measure them, give it as `rois`. Labels are PNG or TIFF masks, LabelMe or COCO.",
  });
}

/**
 * Numbers the classes of all annotation files of a folder. Those in `known` keep their numbers. Others keep their
 * COCO ids where these are free, and else take the free numbers in order of id, then of name.
 */
export function annotationClasses(
  files: Iterable<Pick<Annotations, "classes">>,
  known: ClassNames = [],
): ClassNames {
  const defaults = completeClassNames([], known.length);
  const names = known.map((name, index) => (name === defaults[index] ? undefined : name));
  const listed = [...files].flatMap(({ classes }) => classes).filter(({ name }) => !hasFixedIndex(name));
  const keepIds = listed.every(({ id = 0 }) => id >= 1 && id <= HIGHEST_LIKELY_INDEX);
  listed.sort((a, b) => (a.id ?? 0) - (b.id ?? 0) || a.name.localeCompare(b.name, "en", { numeric: true }));
  for (const { name, id = 1 } of listed) {
    if (names.includes(name)) continue;
    let index = Number(/^class ([1-9]\d?)$/.exec(name)?.[1] ?? (keepIds ? id : 1));
    while (names[index] !== undefined) index++;
    if (index >= UNLABELLED) throw badAnnotations(`there are more than ${UNLABELLED - 1} classes`);
    names[index] = name;
  }
  return completeClassNames(names, known.length);
}

export interface DrawOptions {
  readonly classes: ClassNames;
  /** The frame that the labels are for. Annotations drawn at another size are refused. */
  readonly grid: Grid;
  /** The annotation file's name, for messages. */
  readonly name?: string;
  /** Hears a sentence if one shape takes pixels from another. */
  readonly onWarning?: (warning: string) => void;
}

/**
 * Later shapes cover earlier ones. What no shape covers is background or, where class 0 is something else,
 * unlabelled. Each shape, or group of shapes, is an object.
 */
export function drawAnnotations(
  image: AnnotatedImage,
  { classes, grid, name, onWarning }: DrawOptions,
): LabelMap {
  const shapes = shapesOnGrid(image, grid, name);
  const { width, height } = grid;
  const hasBackground = classes[0] === BACKGROUND;
  const indexes = new Uint8Array(width * height).fill(hasBackground ? 0 : UNLABELLED);
  const objects = new (shapes.length < 2 ** 16 ? Uint16Array : Uint32Array)(width * height);
  const map = { width, height, indexes, objects };
  const numbers = new Map<string | Roi, number>();
  const drawn: DrawnShape[] = [];
  for (const shape of shapes) {
    let index = classes.indexOf(shape.name);
    if (index < 0 && !hasFixedIndex(shape.name))
      throw badAnnotations(`${quote(shape.name)} is not one of the classes`, name);
    if (index < 0) index = hasBackground && meansBackground(shape.name) ? 0 : UNLABELLED;
    const runs = shapeRuns(withWidth(shape), grid);
    const object = hasFixedIndex(shape.name) ? 0 : (numbers.get(objectKey(shape)) ?? numbers.size + 1);
    if (object > 0) numbers.set(objectKey(shape), object);
    paintRuns(map, runs, index);
    for (const { y, start, end } of runs) objects.fill(object, y * width + start, y * width + end);
    if (object > 0) drawn.push({ name: shape.name, object, runs });
  }
  const covered = onWarning && describeCovering(drawn, map);
  if (covered) onWarning(covered);
  return map;
}

/** Equal for the shapes of one object. */
export function objectKey(shape: Roi): string | Roi {
  return shape.group === undefined ? shape : JSON.stringify([shape.name, shape.group]);
}

/** An image's shapes on the grid of its frame, which is stored as the sensor saw it, however EXIF turns it. */
export function shapesOnGrid(image: AnnotatedImage, grid: Grid, name?: string): readonly Roi[] {
  // A PNG that is not the image itself comes from `convert`, and shows the grid as it is stored.
  const isConverted = /\.png$/i.test(image.file) && grid.format !== "png";
  const isOnGrid =
    (image.storedGrid || isConverted) && image.width === grid.width && image.height === grid.height;
  const move = isOnGrid ? undefined : turnedBack(image, grid);
  if (move) return image.shapes.map((shape) => moveShape(shape, move));
  checkSameSize(image, grid, name && image.file ? `${name} (${image.file})` : name);
  return image.shapes;
}

interface DrawnShape {
  readonly name: string;
  readonly object: number;
  readonly runs: Runs;
}

/** Tells of the first shape that loses pixels to another class, or that nests with another object of its own. */
function describeCovering(
  drawn: readonly DrawnShape[],
  { objects, width }: Required<LabelMap>,
): string | undefined {
  const byObject = new Map(drawn.map((shape) => [shape.object, shape]));
  for (const { name, object, runs } of drawn) {
    const losses = new Map<number, number>();
    for (const { y, start, end } of runs) {
      for (let at = y * width + start; at < y * width + end; at++)
        if (objects[at] !== object) losses.set(objects[at], (losses.get(objects[at]) ?? 0) + 1);
    }
    for (const [other, lost] of losses) {
      const cover = byObject.get(other);
      // Neighbours of one class often overlap a little, and the class loses nothing by it.
      if (!cover || (cover.name === name && 2 * lost < Math.min(countPixels(runs), countPixels(cover.runs))))
        continue;
      return `The shape ${quote(cover.name)} covers pixels of ${cover.name === name ? "another " : ""}${quote(name)}, and in labels a pixel belongs to only one. To measure each shape whole, give them as \`rois\`.`;
    }
  }
  return undefined;
}

/** Lines and points have no width of their own, so they are drawn thin enough to stay inside what they mark. */
const PEN_RADIUS = 1.5;

function withWidth(shape: Shape): Shape {
  if (shape.kind !== "spot" && shape.kind !== "line") return shape;
  const { kind, points } = shape;
  const dots = points.map((point) => circle(point, PEN_RADIUS));
  return joinShapes(
    kind === "spot" ? dots : [...dots, ...points.slice(1).map((to, i) => band(points[i], to))],
  );
}

function band(from: Vertex, to: Vertex): Shape {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const beside = ([x, y]: Vertex, side: number): Vertex => [
    x - side * PEN_RADIUS * Math.sin(angle),
    y + side * PEN_RADIUS * Math.cos(angle),
  ];
  return { kind: "polygon", points: [beside(from, 1), beside(to, 1), beside(to, -1), beside(from, -1)] };
}

function hasFixedIndex(name: string): boolean {
  return meansBackground(name) || meansUnlabelled(name);
}
