import { InputError } from "../../core/input-error.js";
import { quote } from "../../core/wording.js";
import { unzip } from "../../io/codecs/compression.js";
import {
  type Bounds,
  circle,
  cornersOf,
  joinShapes,
  type Roi,
  type Shape,
  upright,
  type Vertex,
} from "../shapes.js";
import { badAnnotations } from "./format.js";

/** Byte offsets in a `.roi` file, which is big-endian. They are listed in ImageJ's `ij.io.RoiDecoder`. */
const AT = {
  type: 6,
  top: 8,
  left: 10,
  bottom: 12,
  right: 14,
  count: 16,
  /** Four floats for a straight line's ends, or a count too large for `count`. */
  floats: 18,
  pathLength: 36,
  options: 50,
  cornerDiameter: 54,
  secondHeader: 60,
  coordinates: 64,
};
const NAME_IN_SECOND_HEADER = 16;

const TYPES = "polygon box ellipse straight line line none polygon polygon line spot".split(" ");
const SPLINE_FIT = 1;
const SUB_PIXEL = 128;

const STEPS_A_CURVE = 64;

export function readRoiSet(bytes: Uint8Array, file?: string): Roi[] {
  let entries: [string, Uint8Array][];
  try {
    entries = Object.entries(unzip(bytes, (name) => /^(?!__MACOSX\/).*\.roi$/i.test(name)).members);
  } catch (error) {
    throw badAnnotations("this zip file is damaged, cut short or too large for a set of ROIs", file, error);
  }
  if (entries.length === 0) throw badAnnotations("this zip file holds no .roi file", file);
  return entries.map(([name, roi]) => readImageJRoi(roi, file ? `${file}/${name}` : name));
}

export function readImageJRoi(bytes: Uint8Array, file = "region 1"): Roi {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  try {
    const name = storedName(view) || file.replace(/^.*[\\/]|\.roi$/gi, "");
    if (view.getUint16(AT.options) & SPLINE_FIT) {
      throw new InputError("bad-annotations", {
        at: { file },
        problem: `${quote(name)} is a fitted spline, of which the file holds only the knots`,
        remedy: "In ImageJ, apply Edit > Selection > Interpolate to it, and save it again.",
      });
    }
    return { ...shapeOf(view), name };
  } catch (error) {
    if (error instanceof RangeError)
      throw badAnnotations("this ImageJ ROI is damaged or cut short", file, error);
    throw error;
  }
}

function storedName(view: DataView): string {
  const header = view.getUint32(AT.secondHeader);
  if (header === 0) return "";
  const start = view.getUint32(header + NAME_IN_SECOND_HEADER);
  const length = view.getUint32(header + NAME_IN_SECOND_HEADER + 4);
  let name = "";
  for (let i = 0; i < length; i++) name += String.fromCharCode(view.getUint16(start + 2 * i));
  return name.trim();
}

function shapeOf(view: DataView): Shape {
  const type = TYPES[view.getUint8(AT.type)];
  const isExact = (view.getUint16(AT.options) & SUB_PIXEL) !== 0;
  // Coordinates run from −5,000 to 60,535.
  const short = (at: number) => (view.getInt16(at) < -5000 ? view.getUint16(at) : view.getInt16(at));
  const [left, top] = [short(AT.left), short(AT.top)];
  // For lines and points, ImageJ counts from the centre of the first pixel and not from its corner.
  const centred = ([x, y]: Vertex): Vertex => [x + 0.5, y + 0.5];
  if (view.getUint32(AT.pathLength) > 0) return compositeOf(view);
  if (type === "straight")
    return { kind: "line", points: [vertexAt(view, AT.floats), vertexAt(view, AT.floats + 8)].map(centred) };
  if (type === "box" || type === "ellipse") {
    // ImageJ measures these two on whole pixels, even if they were drawn at fractions.
    const bounds: Bounds = [left, top, short(AT.right), short(AT.bottom)];
    const diameter = Math.min(view.getUint16(AT.cornerDiameter), bounds[2] - left, bounds[3] - top);
    const radius = type === "box" ? diameter / 2 : 0;
    return radius > 0 ? roundedBox(bounds, radius) : upright(type, bounds);
  }
  if (type !== "polygon" && type !== "line" && type !== "spot") throw new RangeError("Unknown type.");
  const count = view.getUint16(AT.count) || view.getUint32(AT.floats);
  // All x, then all y, as shorts from the corner; and then both again as floats, if the ROI has them.
  const points: Vertex[] = [];
  for (let i = 0, floats = AT.coordinates + 4 * count; i < count; i++) {
    if (isExact) points.push(vertexAt(view, floats + 4 * i, 4 * count));
    else points.push([left + short(AT.coordinates + 2 * i), top + short(AT.coordinates + 2 * (count + i))]);
  }
  return type === "polygon" ? { kind: type, points } : { kind: type, points: points.map(centred) };
}

function vertexAt(view: DataView, at: number, toY = 4): Vertex {
  const vertex: Vertex = [view.getFloat32(at), view.getFloat32(at + toY)];
  if (!vertex.every((value) => Math.abs(value) < 1e7)) throw new RangeError("No coordinate.");
  return vertex;
}

function roundedBox([left, top, right, bottom]: Bounds, radius: number): Shape {
  const centres = cornersOf([left + radius, top + radius, right - radius, bottom - radius]);
  return joinShapes([
    upright("box", [left + radius, top, right - radius, bottom]),
    upright("box", [left, top + radius, right, bottom - radius]),
    ...centres.map((centre) => circle(centre, radius)),
  ]);
}

/** A Java path, all in floats: a code (0 move, 1 line, 2 and 3 Bézier curves, 4 close), then its points. */
function compositeOf(view: DataView): Shape {
  const rings: Vertex[][] = [];
  for (let at = AT.coordinates; at < AT.coordinates + 4 * view.getUint32(AT.pathLength); ) {
    const code = view.getFloat32(at);
    const length = [1, 1, 2, 3, 0][code];
    if (length === undefined || (code !== 0 && rings.length === 0)) throw new RangeError("No path.");
    const points = Array.from({ length }, (_, i) => vertexAt(view, at + 4 + 8 * i));
    if (code === 0) rings.push([]);
    const ring = rings[rings.length - 1];
    ring.push(...(length > 1 ? bezier([ring[ring.length - 1], ...points]) : points));
    at += 4 + 8 * length;
  }
  // By the even-odd rule, a ring outside the first is a further piece.
  return { kind: "polygon", points: rings[0], holes: rings.slice(1) };
}

/** De Casteljau's algorithm. */
function bezier(controls: readonly Vertex[]): Vertex[] {
  const at = (t: number, points = controls): Vertex => {
    const between = ([x, y]: Vertex, i: number): Vertex => [
      x * t + points[i][0] * (1 - t),
      y * t + points[i][1] * (1 - t),
    ];
    return points.length === 1 ? points[0] : at(t, points.slice(1).map(between));
  };
  return Array.from({ length: STEPS_A_CURVE }, (_, step) => at((step + 1) / STEPS_A_CURVE));
}
