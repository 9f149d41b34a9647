import type { GeoTIFFImage } from "geotiff";

/** Where an image lies on a map. */
export interface Georeference {
  /**
   * In GDAL's order, from the top left corner of a pixel: x = t[0] + column · t[1] + row · t[2], and
   * y = t[3] + column · t[4] + row · t[5].
   */
  readonly transform: readonly [number, number, number, number, number, number];
  /** The coordinate system, as GeoTIFF's keys by name, such as `ProjectedCSTypeGeoKey`. */
  readonly keys: Readonly<Record<string, number | number[] | string>>;
  /** The same keys as the file stores them, for writing. */
  readonly tags: { readonly directory: number[]; readonly numbers: number[]; readonly text: string };
}

type MapField =
  `Model${"PixelScale" | "Tiepoint" | "Transformation"}` | "GeoKeyDirectory" | "GeoDoubleParams";

const PIXEL_IS_POINT = 2;

export function readGeoreference(image: GeoTIFFImage): Georeference | undefined {
  const list = (name: MapField) => Array.from(image.fileDirectory.getValue(name) ?? []);
  const [scale, tie, matrix] = [list("ModelPixelScale"), list("ModelTiepoint"), list("ModelTransformation")];
  const transform: Georeference["transform"] =
    matrix.length === 16
      ? [matrix[3], matrix[0], matrix[1], matrix[7], matrix[4], matrix[5]]
      : [tie[3] - tie[0] * scale[0], scale[0], 0, tie[4] + tie[1] * scale[1], 0, -scale[1]];
  if (!transform.every(Number.isFinite)) return undefined;
  const keys = Object.fromEntries(
    Object.entries(image.getGeoKeys() ?? {}).map(([name, value]) => [
      name,
      typeof value === "object" ? Array.from(value) : value,
    ]),
  );
  const text = String(image.fileDirectory.getValue("GeoAsciiParams") ?? "").replace(/\0$/, "");
  return {
    transform: shifted(transform, keys, -0.5),
    keys,
    tags: { directory: list("GeoKeyDirectory"), numbers: list("GeoDoubleParams"), text },
  };
}

/** A file may give the place of a pixel's centre, and not of its corner. */
export function shifted(
  transform: Georeference["transform"],
  keys: Georeference["keys"],
  pixels: number,
): Georeference["transform"] {
  if (keys.GTRasterTypeGeoKey !== PIXEL_IS_POINT) return transform;
  const [x, a, b, y, c, d] = transform;
  return [x + pixels * (a + b), a, b, y + pixels * (c + d), c, d];
}
