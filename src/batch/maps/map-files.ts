import { inflateSync } from "node:zlib";
import { type TiffImage, tiffPieces } from "../../io/codecs/index.js";
import { BACKGROUND, classRgb, type LabelMap, type Runs, type Size, UNLABELLED } from "../../labels/index.js";
import type { PictureOptions } from "../../plot/overlay/render.js";
import type { Measurement, MeasureOptions } from "../../regions/index.js";
import type { Recording } from "../../thermal/index.js";
import type { Contents } from "../files/atomic-file.js";
import { instanceFiles, type OutputKind } from "../results/result-layout.js";
import { mapFeatures } from "./features.js";
import { paintBands } from "./map-mask.js";
import { type Overview, renderOverview } from "./overview.js";

export interface MapFileOptions {
  /** Of its files, without folder or extension. */
  readonly name: string;
  readonly outputs: readonly OutputKind[];
  readonly measure: MeasureOptions;
  readonly overlay?: PictureOptions;
}

export interface MeasuredMap extends Measurement {
  /** The pixels that have no value. */
  readonly gaps?: Runs;
  /** If an overlay is wanted. */
  readonly overview?: Overview;
  readonly probabilities?: ReadonlyMap<number, readonly Uint8Array[]>;
}

/** A map's files by their names. Rasters are GeoTIFFs that lie exactly on it. */
export async function mapFiles(
  map: Recording,
  measured: MeasuredMap,
  options: MapFileOptions,
): Promise<Map<string, Contents>> {
  const { name, outputs, measure } = options;
  const { width, height, georeference, basis } = map;
  const { regions, runs, classes, overview, probabilities = [] } = measured;
  const files = new Map<string, Contents>();
  async function addRaster(
    file: string,
    rows: Iterable<Uint8Array | Uint32Array>,
    type: "uint8" | "uint32",
    more?: Partial<TiffImage>,
  ) {
    const pieces: Uint8Array[] = [];
    for await (const piece of tiffPieces({ width, height, georeference, type, ...more }, rows))
      pieces.push(piece);
    files.set(file, pieces);
  }

  // Drawn regions alone have no classes, and make no mask.
  const bands = () => (classes.length > 0 ? maskBands(map, measured) : undefined);
  const mask = outputs.includes("masks") && bands();
  if (mask)
    await addRaster(`masks/${name}.tif`, mask, "uint8", { noData: UNLABELLED, palette: classPalette() });
  if (overview) {
    const style = {
      ...options.overlay,
      classes,
      basis,
      regions,
      rois: measure.rois,
      fahrenheit: measure.fahrenheit,
    };
    files.set(`overlays/${name}.png`, await renderOverview(overview, bands(), style));
  }
  for (const [file, members] of outputs.includes("instances") ? instanceFiles(name, regions) : []) {
    const layers = members.map((place) => ({ runs: runs[place], value: regions[place].part ?? 1 }));
    await addRaster(file.replace(/png$/, "tif"), paintBands(map, layers, 0, Uint32Array), "uint32", {
      noData: 0,
    });
  }
  for (const [index, packed] of probabilities)
    await addRaster(`probabilities/${index}/${name}.tif`, inflated(packed), "uint8");
  if (outputs.includes("geojson") && georeference)
    files.set(`geojson/${name}.geojson`, mapFeatures(map, georeference, measured, measure));
  return files;
}

/** The mask as it was measured: after a threshold and `minPixels`. */
function maskBands(size: Size, { regions, runs, classes, gaps = [] }: MeasuredMap): Iterable<Uint8Array> {
  const layers = regions.flatMap(({ drawn, classIndex }, i) =>
    drawn ? [] : { runs: runs[i], value: classIndex },
  );
  const fill = classes[0] === BACKGROUND ? 0 : UNLABELLED;
  return paintBands(size, [{ runs: gaps, value: UNLABELLED }, ...layers], fill, Uint8Array);
}

/** The same in one array, for a map that is no larger than a frame. */
export function wholeMask({ width, height }: Size, measured: MeasuredMap): LabelMap {
  const indexes = new Uint8Array(width * height);
  let filled = 0;
  for (const band of maskBands({ width, height }, measured)) {
    indexes.set(band, filled);
    filled += band.length;
  }
  return { width, height, indexes };
}

function classPalette(): Uint8Array {
  return Uint8Array.from(Array.from({ length: UNLABELLED }, (_, index) => [...classRgb(index), 255]).flat());
}

function* inflated(bands: readonly Uint8Array[]): Generator<Uint8Array> {
  for (const band of bands) yield inflateSync(band);
}
