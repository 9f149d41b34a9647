import { createRequire } from "node:module";
import { toProj4 } from "geotiff-geokeys-to-proj4";
import { InputError } from "../../core/input-error.js";
import type { Vertex } from "../../labels/index.js";
import type { Georeference } from "../../thermal/index.js";

export type Move = (vertex: Vertex) => Vertex;

export interface CoordinateSystem {
  /** Its number in the EPSG register, if it has one. */
  readonly code?: number;
  /** In PROJ's notation. */
  readonly definition: string;
}

export const LONGITUDE_LATITUDE: CoordinateSystem = { code: 4326, definition: "+proj=longlat +datum=WGS84" };
const USER_DEFINED = 32_767;
const GEOGRAPHIC_MODEL = 2;

/** Nothing for a local grid, or for a system that the register lacks. */
export function systemOfKeys(keys: Georeference["keys"]): CoordinateSystem | undefined {
  const isGeographic = keys.GTModelTypeGeoKey === GEOGRAPHIC_MODEL;
  const number = Number(isGeographic ? keys.GeographicTypeGeoKey : keys.ProjectedCSTypeGeoKey);
  const code = number > 0 && number < USER_DEFINED ? number : undefined;
  // A code says all, and some programs add keys that contradict it.
  if (code) return systemOfCode(code);
  const { proj4, errors, isGCS } = toProj4(keys);
  return Object.keys(errors).length === 0 && isGCS === isGeographic ? { definition: proj4 } : undefined;
}

export function systemOfCode(code: number): CoordinateSystem | undefined {
  const { proj4, errors } = toProj4({ ProjectedCSTypeGeoKey: code });
  return Object.keys(errors).length === 0 ? { code, definition: proj4 } : undefined;
}

/** From one system's coordinates to another's. Longitude comes before latitude, as in GeoJSON and GeoTIFF. */
export async function reprojection(from: CoordinateSystem, to: CoordinateSystem): Promise<Move> {
  if (from.code === to.code && (from.code || from.definition === to.definition)) return (vertex) => vertex;
  const { default: proj4 } = await import("proj4");
  const { forward } = proj4(withDatum(from), withDatum(to));
  return ([x, y]) => {
    const [east, north] = forward([axisSign(from) * x, axisSign(from) * y]);
    return [axisSign(to) * east, axisSign(to) * north];
  };
}

/** From a system's coordinates to longitude and latitude on its own ellipsoid. */
export async function unprojection({ definition }: CoordinateSystem): Promise<Move> {
  const { default: proj4 } = await import("proj4");
  const { forward } = proj4(definition, LONGITUDE_LATITUDE.definition);
  return ([x, y]) => forward<[number, number]>([x, y]);
}

/** South Africa's grids count to the west and the south. */
function axisSign({ definition }: CoordinateSystem): number {
  return definition.includes("+axis=ws") ? -1 : 1;
}

/**
 * The definitions above are current but say nothing of datums, and an old one such as Switzerland's or Britain's
 * lies 100 m and more from WGS 84. The shift comes from a second, older list.
 */
function withDatum({ code, definition }: CoordinateSystem): string {
  const listed: string = createRequire(import.meta.url)("epsg")[`EPSG:${code}`] ?? "";
  const shift = /\+towgs84=\S+|\+datum=(?!NAD27)\S+/.exec(`${listed} ${definition}`)?.[0];
  if (shift) return `${definition.replace(/\+towgs84=\S+/, "")} ${shift}`;
  // Datums on the ellipsoid of satellite positioning agree with WGS 84.
  if (/\+a=6378137\b/.test(definition)) return definition;
  throw new InputError("unknown-crs", {
    problem: `it is not known how ${code ? `EPSG:${code}` : "this map's datum"} lies to other coordinate systems`,
    remedy: "Save the regions in the map's own system, with QGIS or `ogr2ogr -t_srs`.",
  });
}
