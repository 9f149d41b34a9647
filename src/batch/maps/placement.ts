import { InputError } from "../../core/input-error.js";
import { quote } from "../../core/wording.js";
import type { Size } from "../../labels/index.js";
import { type Bounds, shapeBounds, type Vertex } from "../../labels/shapes.js";
import type { Georeference } from "../../thermal/index.js";
import {
  type CoordinateSystem,
  LONGITUDE_LATITUDE,
  type Move,
  reprojection,
  systemOfCode,
  systemOfKeys,
  unprojection,
} from "./projections.js";

/** What a file of regions says of its coordinates. */
export interface Coordinates {
  /** The file's name, for messages. */
  readonly name?: string;
  /** The system that it names. */
  readonly crs?: string;
  /** The least and the greatest x and y in it. */
  readonly bounds: Bounds;
}

export function pixelsToMap({ transform: [x0, a, b, y0, c, d] }: Georeference): Move {
  return ([column, row]) => [x0 + column * a + row * b, y0 + column * c + row * d];
}

function mapToPixels({ transform: [x0, a, b, y0, c, d] }: Georeference): Move {
  const determinant = a * d - b * c;
  return ([x, y]) => [
    (d * (x - x0) - b * (y - y0)) / determinant,
    (a * (y - y0) - c * (x - x0)) / determinant,
  ];
}

/**
 * From a GeoJSON file's coordinates to a map's pixels; nothing if they are in pixels already. A file that names no
 * system should be in longitude and latitude, but programs write the map's own coordinates, or pixels, that way too.
 */
export async function regionsToPixels(
  size: Size,
  georeference: Georeference,
  file: Coordinates,
): Promise<Move | undefined> {
  const toPixels = mapToPixels(georeference);
  const target = systemOfKeys(georeference.keys);
  async function from(source: CoordinateSystem): Promise<Move> {
    if (!target)
      throw unknownSystem("the map has no known coordinate system to bring these regions into", file);
    const toMap = await reprojection(source, target);
    return (vertex) => toPixels(toMap(vertex));
  }

  const code = codeOf(file);
  if (code !== LONGITUDE_LATITUDE.code && code !== undefined) {
    const source = systemOfCode(code);
    if (source && target) return from(source);
    if (!target) return toPixels;
    throw unknownSystem(`the coordinate system EPSG:${code} is not known`, file);
  }
  const [left, top, right, bottom] = file.bounds;
  const lands = (move: Move) => overlaps(file.bounds, move, size);
  if (lands(toPixels)) return toPixels;
  if (left >= -180 && right <= 180 && top >= -90 && bottom <= 90) {
    // Even the smallest region in pixels is one across, which in degrees is 100 km.
    if (Math.max(right - left, bottom - top) < 1) return from(LONGITUDE_LATITUDE);
    const move = target && (await from(LONGITUDE_LATITUDE));
    if (move && lands(move)) return move;
  }
  return lands(([x, y]) => [x, Math.abs(y)]) ? undefined : toPixels;
}

/** Of a name such as `EPSG:32632` or `urn:ogc:def:crs:EPSG::32632`. */
function codeOf(file: Coordinates): number | undefined {
  // We write a definition for a map whose system has no code.
  if (!file.crs || file.crs.startsWith("+proj=")) return undefined;
  if (/CRS:?84$/i.test(file.crs)) return LONGITUDE_LATITUDE.code;
  const code = /EPSG.*?(\d+)$/i.exec(file.crs)?.[1];
  if (code) return Number(code);
  throw unknownSystem(`the coordinate system ${quote(file.crs)} is not known`, file);
}

function overlaps([left, top, right, bottom]: Bounds, move: Move, { width, height }: Size): boolean {
  const corners = [left, right].flatMap((x) => [top, bottom].map((y) => move([x, y])));
  const moved = shapeBounds({ kind: "polygon", points: corners });
  return moved[2] >= 0 && moved[0] <= width && moved[3] >= 0 && moved[1] <= height;
}

function unknownSystem(problem: string, { name }: Coordinates): InputError {
  const remedy = "Save the regions in the map's own coordinates, with QGIS or `ogr2ogr -t_srs`.";
  return new InputError("unknown-crs", { at: { file: name }, problem, remedy });
}

/** How GeoJSON names the map's system, in the way that GDAL and QGIS read. Longitude and latitude need no name. */
export function crsName({ keys }: Georeference): string | undefined {
  const system = systemOfKeys(keys);
  if (system?.code === LONGITUDE_LATITUDE.code) return undefined;
  return system?.code
    ? `urn:ogc:def:crs:EPSG::${system.code}`
    : system?.definition.replace(/ \+axis=\S+/, "");
}

/** GeoTIFF's codes of the metre, the foot and the US survey foot. */
const METRES_IN_UNIT: Readonly<Record<number, number>> = { 9001: 1, 9002: 0.3048, 9003: 1200 / 3937 };
/** Those in which a unit's length on the ground changes with latitude. Survey grids keep it to about 0.1%. */
const STRETCHING_PROJECTIONS = /\+proj=(longlat|merc|webmerc|eqc)\b/;

/** The ground under a pixel, in m²; nothing if the map does not say what its unit is. */
export async function groundArea(
  georeference: Georeference,
): Promise<((pixel: Vertex) => number) | undefined> {
  const { keys, transform } = georeference;
  const system = systemOfKeys(keys);
  if (system && STRETCHING_PROJECTIONS.test(system.definition)) {
    const toMap = pixelsToMap(georeference);
    const toDegrees = await unprojection(system);
    return (pixel) => areaOnEllipsoid((vertex) => toDegrees(toMap(vertex)), pixel);
  }
  const metres = system
    ? Number(/\+to_meter=(\S+)/.exec(system.definition)?.[1] ?? 1)
    : METRES_IN_UNIT[Number(keys.ProjLinearUnitsGeoKey)];
  const [, a, b, , c, d] = transform;
  return metres ? () => Math.abs(a * d - b * c) * metres ** 2 : undefined;
}

const POLAR_RADIUS = 6_356_752.314;
const ECCENTRICITY_SQUARED = 0.006_694_379_99;
const RADIANS = Math.PI / 180;

/** On WGS 84, dA = b² cos φ / (1 − e² sin² φ)² dφ dλ, at latitude φ and longitude λ. */
function areaOnEllipsoid(toDegrees: Move, [column, row]: Vertex): number {
  const corner = toDegrees([column, row]);
  const across = toDegrees([column + 1, row]);
  const down = toDegrees([column, row + 1]);
  const squareDegrees =
    (across[0] - corner[0]) * (down[1] - corner[1]) - (across[1] - corner[1]) * (down[0] - corner[0]);
  const latitude = ((across[1] + down[1]) / 2) * RADIANS;
  const radius = POLAR_RADIUS / (1 - ECCENTRICITY_SQUARED * Math.sin(latitude) ** 2);
  return Math.abs(squareDegrees) * (RADIANS * radius) ** 2 * Math.cos(latitude);
}
