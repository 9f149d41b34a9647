import { group } from "d3-array";
import { geoJsonPieces, type Outline, type Size, type Vertex } from "../../labels/index.js";
import { type Measurement, type MeasureOptions, outlineRegions, regionTable } from "../../regions/index.js";
import type { Georeference } from "../../thermal/index.js";
import { crsName, pixelsToMap } from "./placement.js";

/** Coordinates are rounded to this share of a pixel, or finer. */
const RESOLUTION = 1e-4;

/**
 * GeoJSON in the map's coordinates, with a feature for each row of the table that has pixels, and that row's cells.
 * A region that came from GeoJSON keeps its own properties too.
 */
export function mapFeatures(
  size: Size,
  georeference: Georeference,
  measured: Measurement,
  options: MeasureOptions,
): Iterable<string> {
  const { regions, runs } = measured;
  const table = regionTable(options);
  const drawnByName = group(options.rois ?? [], ({ name }) => name);
  // One region at a time: all outlines of a map at once would not fit into memory.
  function* parts(): Generator<Outline> {
    for (const [object, region] of regions.entries()) {
      for (const piece of outlineRegions(size, [{ ...region, classIndex: 0 }], [runs[object]]).parts)
        yield { ...piece, classIndex: region.classIndex, object };
    }
  }
  function properties({ object = 0 }: Outline) {
    const cells = table.cells(regions[object]);
    const { drawn, class: name, part = 1, count } = regions[object];
    const namesakes = (drawn && drawnByName.get(name)) || [];
    // A part's number says which of several namesakes it is, unless a threshold has split them.
    const own = namesakes.length === 1 ? namesakes[0] : count === undefined ? namesakes[part - 1] : undefined;
    return {
      ...own?.properties,
      ...Object.fromEntries(table.columns.map((column, i) => [column, cells[i]])),
    };
  }

  const move = pixelsToMap(georeference);
  const [, a, , , c] = georeference.transform;
  const scale = 10 ** Math.ceil(-Math.log10(RESOLUTION * Math.hypot(a, c)));
  function toMap(vertex: Vertex): Vertex {
    const [x, y] = move(vertex);
    return [Math.round(x * scale) / scale, Math.round(y * scale) / scale];
  }
  return geoJsonPieces(
    { classes: measured.classes, parts: parts() },
    { toMap, crs: crsName(georeference), properties },
  );
}
