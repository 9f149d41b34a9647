import { InputError } from "../core/input-error.js";
import { hasMagic } from "../io/fields.js";
import { objectKey, readAnnotations, shapesOnGrid } from "./annotations/annotations.js";
import { type AnnotatedImage, parseJson } from "./annotations/format.js";
import { isGeoJson, readGeoJson } from "./annotations/geojson.js";
import { readImageJRoi, readRoiSet } from "./annotations/imagej.js";
import { meansUnlabelled } from "./label-map.js";
import type { Grid } from "./orientation.js";
import { joinShapes, moveShape, type Roi, shapeBounds, type Vertex } from "./shapes.js";

/** Drawn regions, in the coordinates of their file. */
export interface RoiFile {
  readonly format: "labelme" | "coco" | "geojson" | "imagej";
  /** The file's name, for messages. */
  readonly name?: string;
  readonly rois: readonly Roi[];
  /** The coordinate reference system that a GeoJSON file names. */
  readonly crs?: string;
  /** The picture that LabelMe or COCO shapes were drawn on. */
  readonly picture?: Omit<AnnotatedImage, "shapes">;
}

export interface ParseRoisOptions {
  /** The file's name, for messages. */
  readonly name?: string;
  /** The property that names a GeoJSON feature. Default: `name`, `label`, `class`, or one that tells all apart. */
  readonly roiName?: string;
}

/** Reads LabelMe, COCO of one image, GeoJSON, an ImageJ `.roi` or a `RoiSet.zip`. */
export function parseRois(contents: string | Uint8Array, { name, roiName }: ParseRoisOptions = {}): RoiFile {
  if (typeof contents !== "string") {
    if (hasMagic(contents, "Iout")) return { format: "imagej", name, rois: [readImageJRoi(contents, name)] };
    if (hasMagic(contents, "PK")) return { format: "imagej", name, rois: readRoiSet(contents, name) };
  }
  const json = parseJson(contents, name);
  if (isGeoJson(json)) return { format: "geojson", name, ...readGeoJson(json, name, roiName) };
  const { format, images } = readAnnotations(json, name);
  if (images.length === 1) return annotatedRois(images[0], format, name);
  throw new InputError("bad-annotations", {
    at: { file: name },
    problem: `this COCO file is of ${images.length} images`,
    remedy: "Read it with parseAnnotations, which gives the shapes of each.",
  });
}

/** One image's shapes as regions, with those of one name and group joined. */
export function annotatedRois(image: AnnotatedImage, format: RoiFile["format"], name?: string): RoiFile {
  const { shapes, ...picture } = image;
  const objects = new Map<string | Roi, Roi[]>();
  for (const shape of shapes.filter(({ name }) => !meansUnlabelled(name))) {
    if (!objects.get(objectKey(shape))?.push(shape)) objects.set(objectKey(shape), [shape]);
  }
  const rois = Array.from(objects.values(), (parts) => ({ ...joinShapes(parts), name: parts[0].name }));
  return { format, name, picture, rois };
}

/**
 * Brings drawn regions onto a frame's grid. `toPixels` is for GeoJSON in map coordinates. Other GeoJSON is in
 * pixels, with y downwards or, as QGIS writes it for a plain raster, negative.
 */
export function placeRois(file: RoiFile, grid: Grid, toPixels?: (vertex: Vertex) => Vertex): readonly Roi[] {
  const { format, name, picture } = file;
  if (picture) return shapesOnGrid({ ...picture, shapes: file.rois }, grid, name);
  if (file.rois.length === 0) return [];
  const [left, top, right, bottom] = shapeBounds(joinShapes(file.rois));
  const flip = format === "geojson" && top + bottom < 0 ? ([x, y]: Vertex): Vertex => [x, -y] : undefined;
  const move = toPixels ?? flip;
  const rois = move ? file.rois.map((roi) => moveShape(roi, move)) : file.rois;
  // A whole field spans less than a degree, and so would fall into one pixel.
  const span = Math.max(right - left, bottom - top);
  const isInDegrees = format === "geojson" && !toPixels && span > 0 && span < 1;
  if (!isInDegrees && rois.some((roi) => touches(roi, grid))) return rois;
  throw new InputError("rois-outside", {
    at: { file: name },
    problem: isInDegrees
      ? "these regions seem to be in longitude and latitude, but the frame has no place on a map"
      : `none of these regions, which run from (${left}, ${top}) to (${right}, ${bottom}), lies on the ${grid.width} × ${grid.height} frame`,
    remedy: toPixels
      ? "Check that they belong to this map, and that the file names their coordinate system."
      : "Draw them on this frame, in pixels. Map coordinates need a GeoTIFF.",
  });
}

function touches(roi: Roi, { width, height }: Grid): boolean {
  const [left, top, right, bottom] = shapeBounds(roi);
  return right >= 0 && left < width && bottom >= 0 && top < height;
}
