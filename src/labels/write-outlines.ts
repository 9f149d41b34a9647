import { VERSION } from "../core/version.js";
import { BACKGROUND, type ClassNames } from "./label-map.js";
import { joinRings, type Outline, type Outlines } from "./outlines.js";

/** A LabelMe file. `imagePath` leads from it to the picture that LabelMe is to show. */
export function formatLabelMe({ width, height, classes, parts }: Outlines, imagePath: string): string {
  const shapes = parts.map(({ classIndex, rings }) => ({
    label: classes[classIndex],
    points: joinRings(rings),
    group_id: null,
    shape_type: "polygon",
    flags: {},
  }));
  const picture = { imagePath, imageData: null, imageHeight: height, imageWidth: width };
  return `${JSON.stringify({ version: "5.0.1", flags: {}, shapes, ...picture })}\n`;
}

/** A GeoJSON feature for each part, in pixels with y downwards. */
export function formatGeoJson({ classes, parts }: Outlines): string {
  const features = parts.map(({ classIndex, pixels, rings }) => ({
    type: "Feature",
    geometry: { type: "Polygon", coordinates: rings.map((ring) => [...ring, ring[0]]) },
    properties: { class: classes[classIndex], classIndex, pixels },
  }));
  return `${JSON.stringify({ type: "FeatureCollection", features })}\n`;
}

export interface CocoImage {
  readonly file: string;
  readonly outlines: Outlines;
}

/**
 * One COCO file for many images, in pieces of text to be written one after another. Category ids are the class
 * indexes. The images are read once, and only their names and sizes are kept.
 */
export function* formatCoco(images: Iterable<CocoImage>, classes: ClassNames): Generator<string> {
  const info = { description: `Outlines by thermologit ${VERSION}` };
  const categories = classes.map((name, id) => ({ id, name })).slice(classes[0] === BACKGROUND ? 1 : 0);
  yield `{"info":${JSON.stringify(info)},"licenses":[],"categories":${JSON.stringify(categories)},"annotations":[`;
  const listed: string[] = [];
  let id = 0;
  for (const { file, outlines } of images) {
    const { width, height, parts } = outlines;
    const image = listed.push(JSON.stringify({ id: listed.length + 1, file_name: file, width, height }));
    const texts = parts.map((part) => JSON.stringify({ id: ++id, image_id: image, ...cocoAnnotation(part) }));
    if (texts.length > 0) yield `${id > texts.length ? "," : ""}\n${texts.join(",\n")}`;
  }
  yield `],"images":[\n${listed.join(",\n")}]}\n`;
}

function cocoAnnotation({ classIndex, pixels, rings }: Outline) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
    rings[0].reduce(([low, high], at) => [Math.min(low, at[axis]), Math.max(high, at[axis])], [Infinity, 0]),
  );
  return {
    category_id: classIndex,
    segmentation: [joinRings(rings).flat()],
    area: pixels,
    bbox: [left, top, right - left, bottom - top],
    iscrowd: 0,
  };
}
