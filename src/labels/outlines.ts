import { sum } from "../core/sum.js";
import { VERSION } from "../core/version.js";
import { labelMeFile } from "./annotations/labelme.js";
import { BACKGROUND, type ClassNames, type Size } from "./label-map.js";
import { shapeBounds, type Vertex } from "./shapes.js";

/** A closed path along pixel edges. Its first vertex, which is not repeated, is the leftmost of its top ones. */
export type Ring = readonly Vertex[];

/** One piece of a class, whose pixels are joined side to side. */
export interface Outline {
  readonly classIndex: number;
  /** Pieces that follow each other with the same number are one object. */
  readonly object?: number;
  readonly pixels: number;
  /** The outer ring, clockwise on the screen, then a ring for each hole, from the top down. */
  readonly rings: readonly Ring[];
}

/** A mask as polygons, in plain JSON data. */
export interface Outlines extends Size {
  readonly classes: ClassNames;
  readonly parts: readonly Outline[];
}

/** A LabelMe file. `imagePath` leads from it to the picture that LabelMe is to show. */
export function formatLabelMe(outlines: Outlines, imagePath: string): string {
  const shapes = [...objectsOf(outlines.parts)].flatMap((pieces, object) =>
    pieces.map(({ classIndex, rings }) => ({
      label: outlines.classes[classIndex],
      // Slits lie between an inset edge, at a quarter, and the pixel centres, at a half.
      points: joinRings(openPinches(rings).map(insetRing), 3 / 8),
      group_id: pieces.length > 1 ? object + 1 : null,
      shape_type: "polygon",
    })),
  );
  return labelMeFile(shapes, outlines, imagePath);
}

export interface GeoJsonOptions {
  /** From pixels to map coordinates. Default: pixels, with y downwards. */
  readonly toMap?: (vertex: Vertex) => Vertex;
  /** The name of the map's coordinate system, such as `urn:ogc:def:crs:EPSG::32632`. */
  readonly crs?: string;
  /** More to say of an object, from its first piece. */
  readonly properties?: (piece: Outline) => Readonly<Record<string, unknown>>;
}

/** A GeoJSON feature for each object. */
export function formatGeoJson(outlines: Outlines, options: GeoJsonOptions = {}): string {
  return [...geoJsonPieces(outlines, options)].join("");
}

/** `formatGeoJson` in pieces of text, for more outlines than memory holds. */
export function* geoJsonPieces(
  outlines: Pick<Outlines, "classes"> & { readonly parts: Iterable<Outline> },
  { toMap, crs, properties }: GeoJsonOptions = {},
): Generator<string> {
  // RFC 7946 wants outer rings anticlockwise. They are with y upwards, unless the map mirrors the pixels.
  const [o, x, y] = (
    [
      [0, 0],
      [1, 0],
      [0, 1],
    ] as const
  ).map((vertex) => toMap?.(vertex) ?? vertex);
  const mirrors = (x[0] - o[0]) * (y[1] - o[1]) < (x[1] - o[1]) * (y[0] - o[0]);
  const closed = (ring: Ring) => {
    const path = [...ring, ring[0]].map((vertex) => toMap?.(vertex) ?? vertex);
    return mirrors ? path.reverse() : path;
  };
  const system = crs ? `"crs":${JSON.stringify({ type: "name", properties: { name: crs } })},` : "";
  yield `{"type":"FeatureCollection",${system}"features":[`;
  let separator = "";
  for (const pieces of objectsOf(outlines.parts)) {
    const { classIndex } = pieces[0];
    const polygons = pieces.map(({ rings }) => rings.map(closed));
    const feature = {
      type: "Feature",
      geometry:
        pieces.length > 1
          ? { type: "MultiPolygon", coordinates: polygons }
          : { type: "Polygon", coordinates: polygons[0] },
      properties: {
        class: outlines.classes[classIndex],
        classIndex,
        pixels: pixelsOf(pieces),
        ...properties?.(pieces[0]),
      },
    };
    yield separator + JSON.stringify(feature);
    separator = ",\n";
  }
  yield "]}\n";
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
    const { width, height } = outlines;
    const image = listed.push(
      JSON.stringify({ id: listed.length + 1, file_name: file, width, height, storedGrid: true }),
    );
    const texts = [...objectsOf(outlines.parts)].map((pieces) =>
      JSON.stringify({ id: ++id, image_id: image, ...cocoAnnotation(pieces) }),
    );
    if (texts.length > 0) yield `${id > texts.length ? "," : ""}\n${texts.join(",\n")}`;
  }
  yield `],"images":[\n${listed.join(",\n")}]}\n`;
}

function cocoAnnotation(pieces: readonly Outline[]) {
  const [left, top, right, bottom] = shapeBounds({
    kind: "polygon",
    points: pieces.flatMap(({ rings }) => rings[0]),
  });
  return {
    category_id: pieces[0].classIndex,
    segmentation: pieces.map(({ rings }) => joinRings(rings).flat()),
    area: pixelsOf(pieces),
    bbox: [left, top, right - left, bottom - top],
    iscrowd: 0,
  };
}

function pixelsOf(pieces: readonly Outline[]): number {
  return sum(pieces.map(({ pixels }) => pixels));
}

/** The pieces of each object. */
function* objectsOf(parts: Iterable<Outline>): Generator<Outline[]> {
  let pieces: Outline[] = [];
  for (const part of parts) {
    if (pieces.length > 0 && (part.object === undefined || part.object !== pieces[0].object)) {
      yield pieces;
      pieces = [];
    }
    pieces.push(part);
  }
  if (pieces.length > 0) yield pieces;
}

/** Where two rings touch at a corner, they are joined there, so that each pass turns round a pixel of the region. */
function openPinches(rings: readonly Ring[]): Ring[] {
  const vertices = rings.flat();
  const after: number[] = [];
  for (const { length } of rings)
    for (let i = 0, first = after.length; i < length; i++) after.push(first + ((i + 1) % length));
  const inOrder = [...vertices.keys()].sort(
    (a, b) => vertices[a][1] - vertices[b][1] || vertices[a][0] - vertices[b][0],
  );
  for (let i = 1; i < inOrder.length; i++) {
    const [a, b] = [inOrder[i - 1], inOrder[i]];
    if (vertices[a][0] === vertices[b][0] && vertices[a][1] === vertices[b][1])
      [after[a], after[b]] = [after[b], after[a]];
  }
  const walked = new Uint8Array(vertices.length);
  return inOrder.flatMap((first) => {
    const ring: Vertex[] = [];
    for (let at = first; !walked[at]++; at = after[at]) ring.push(vertices[at]);
    return ring.length > 0 ? [ring] : [];
  });
}

/**
 * Moves a ring a quarter of a pixel into its region. It then holds the same pixel centres, and every vertex and
 * edge lies in a pixel of the region. That matters to Pillow and OpenCV, which fill the pixels under the edges too.
 */
function insetRing(ring: Ring): Ring {
  return ring.map(([x, y], i) => {
    const [before, after] = [ring.at(i - 1) ?? ring[0], ring[(i + 1) % ring.length]];
    // The region is on the right of the way. At a corner, one edge gives the step across and the other the step down.
    return [x - Math.sign(after[1] - before[1]) / 4, y + Math.sign(after[0] - before[0]) / 4];
  });
}

/**
 * One ring for a format that has no holes: each hole is reached through a slit of no width, straight up from its
 * top left corner, or from `aside` to the right of that. Slits miss the pixel centres, so the ring holds the same pixels.
 */
function joinRings([outer, ...holes]: readonly Ring[], aside = 0): Ring {
  const joined = [...outer];
  const after = joined.map((_, i) => (i + 1) % joined.length);
  // By column, the edges that run to the right across it: only those have the region below them.
  const roofs: number[][] = [];
  let listed = 0;
  for (const hole of holes) {
    for (; listed < joined.length; listed++) {
      for (
        let column = Math.ceil(joined[listed][0] - aside);
        column + aside < joined[after[listed]][0];
        column++
      ) {
        roofs[column] ??= [];
        roofs[column].push(listed);
      }
    }
    const column = Math.ceil(hole[0][0]);
    const [x, y] = [column + aside, hole[0][1]];
    // An earlier slit may have cut an edge short.
    const overhead = roofs[column].filter((edge) => joined[edge][1] < y && x < joined[after[edge]][0]);
    const edge = overhead.reduce((a, b) => (joined[b][1] > joined[a][1] ? b : a));
    const mouth: Vertex = [x, joined[edge][1]];
    const rest = after[edge];
    after[edge] = joined.length;
    const foot: Vertex = [x, y];
    for (const vertex of [mouth, ...(aside ? [foot] : []), ...hole, foot, mouth])
      after.push(joined.push(vertex));
    after[after.length - 1] = rest;
  }
  let at = 0;
  return joined.map(() => {
    const vertex = joined[at];
    at = after[at];
    return vertex;
  });
}
