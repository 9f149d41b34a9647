import * as v from "valibot";
import { InputError } from "../../core/input-error.js";
import { quote, quoteList } from "../../core/wording.js";
import { joinShapes, type Roi, type Shape, type Vertex } from "../shapes.js";
import { badAnnotations, checkJson, hasKeys, identifier } from "./format.js";

/** Wider than any map in metres or feet. */
const MOST_COORDINATE = 1e9;

const featureSchema = v.object({
  id: v.nullish(identifier),
  properties: v.nullish(v.custom<Record<string, unknown>>(hasKeys), {}),
  geometry: v.nullish(v.unknown()),
});

const fileSchema = v.object({
  features: v.array(featureSchema),
  // From before RFC 7946. GDAL and QGIS still write it for anything but longitude and latitude.
  crs: v.fallback(v.optional(v.object({ properties: v.object({ name: v.string() }) })), undefined),
});

type Feature = v.InferOutput<typeof featureSchema>;

/** Where features usually have their names, best first. */
const NAME_PROPERTIES = ["name", "label", "class", "classification"];

/** QuPath writes a bare list of features. */
export function isGeoJson(json: unknown): boolean {
  const first = Array.isArray(json) ? json[0] : json;
  return ["features", "geometry", "coordinates", "geometries"].some((key) => hasKeys(first, "type", key));
}

/** The features that have a geometry, in the file's own coordinates. */
export function readGeoJson(json: unknown, file?: string, roiName?: string): { rois: Roi[]; crs?: string } {
  const asFeature = (item: unknown) => (hasKeys(item, "geometry") ? item : { geometry: item });
  const collection = hasKeys(json, "features") ? json : { features: [json].flat().map(asFeature) };
  const { features: all, crs } = checkJson(fileSchema, collection, file);
  const features = all.filter(({ geometry }) => geometry);
  const property = nameProperty(features, file, roiName);
  const rois = features.map((feature, order): Roi => {
    const name =
      textOf(property && feature.properties[property]) ?? textOf(feature.id) ?? `region ${order + 1}`;
    const refuse = () => {
      throw badAnnotations(`the geometry of ${quote(name)} is not valid GeoJSON`, file);
    };
    return { name, properties: feature.properties, ...shapeOf(feature.geometry, refuse) };
  });
  return { rois, crs: crs?.properties.name };
}

/** Failing the usual ones, the first text that tells all features apart, or else a whole number that does. */
function nameProperty(features: readonly Feature[], file?: string, wanted?: string): string | undefined {
  const keys = [...new Set(features.flatMap(({ properties }) => Object.keys(properties)))];
  const valuesOf = (key: string) => features.map(({ properties }) => properties[key]);
  const spelt = (name: string) =>
    keys.find((key) => key.toLowerCase() === name.toLowerCase() && valuesOf(key).some(textOf));
  if (wanted === undefined) {
    const distinct = keys.filter((key) => new Set(valuesOf(key)).size === features.length);
    return (
      NAME_PROPERTIES.map(spelt).find(Boolean) ??
      distinct.find((key) => valuesOf(key).every((value) => typeof value === "string")) ??
      distinct.find((key) => valuesOf(key).every(Number.isInteger))
    );
  }
  const found = keys.includes(wanted) ? wanted : spelt(wanted);
  if (found !== undefined || features.length === 0 || wanted === "id") return found;
  throw new InputError("unknown-property", {
    at: { file },
    problem: `no feature has the property ${quote(wanted)}`,
    remedy: keys.length > 0 ? `Set \`roiName\` to one of: ${quoteList(keys)}.` : "Leave out `roiName`.",
  });
}

/** QuPath's `classification` is an object with a name. */
function textOf(value: unknown): string | undefined {
  const text = hasKeys(value, "name") ? (value as { name: unknown }).name : value;
  return ((typeof text === "string" || typeof text === "number") && String(text).trim()) || undefined;
}

/** Checked by hand: a schema takes longer over a field of plots than measuring them does. */
function shapeOf(geometry: unknown, refuse: () => never): Shape {
  const { type, coordinates, geometries } = (geometry ?? {}) as Record<string, unknown>;
  const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : refuse());
  const number = (value: unknown) =>
    typeof value === "number" && Math.abs(value) < MOST_COORDINATE ? value : refuse();
  const vertex = (value: unknown): Vertex => [number(list(value)[0]), number(list(value)[1])];
  const path = (value: unknown) => list(value).map(vertex);
  const line = (value: unknown): Shape => ({ kind: "line", points: path(value) });
  const polygon = (value: unknown): Shape => {
    const rings = list(value).map(path);
    return { kind: "polygon", points: rings[0] ?? [], holes: rings.slice(1) };
  };
  switch (type) {
    case "Point":
      return { kind: "spot", points: [vertex(coordinates)] };
    case "MultiPoint":
      return { kind: "spot", points: path(coordinates) };
    case "LineString":
      return line(coordinates);
    case "MultiLineString":
      return joinShapes(list(coordinates).map(line));
    case "Polygon":
      return polygon(coordinates);
    case "MultiPolygon":
      return joinShapes(list(coordinates).map(polygon));
    default:
      return joinShapes(list(geometries).map((part) => shapeOf(part, refuse)));
  }
}
