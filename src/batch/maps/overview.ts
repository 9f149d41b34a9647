import { type LabelMap, moveShape, type Point, type Roi, type Size } from "../../labels/index.js";
import { numberOverlay, type OverlayOptions, renderOverlay } from "../../plot/overlay/render.js";
import type { Region } from "../../regions/index.js";
import type { Frame, Recording } from "../../thermal/index.js";

const LONGEST_SIDE = 2048;
const BAND_ROWS = 512;
/** The numbers of more parts would hide the picture. */
const MOST_NUMBERS = 500;

/** A map's overlay as a PNG, from every so many pixels if the map is large. `maskBands` are its mask's rows. */
export async function renderOverview(
  map: Recording,
  maskBands: Iterable<Uint8Array> | undefined,
  { regions = [], rois, ...style }: OverlayOptions,
): Promise<Uint8Array> {
  const step = Math.ceil(Math.max(map.width, map.height) / LONGEST_SIDE);
  const size = { width: Math.ceil(map.width / step), height: Math.ceil(map.height / step) };
  const values = await sample(valueBands(map), map, step, new Float32Array(size.width * size.height));
  const frame: Frame = { ...size, values, unit: map.unit };
  const mask: LabelMap | undefined = maskBands && {
    ...size,
    indexes: await sample(maskBands, map, step, new Uint8Array(values.length)),
  };

  const shrink = <P extends Point>(point?: P) => point && { ...point, x: point.x / step, y: point.y / step };
  const isNumbered = regions.length <= MOST_NUMBERS;
  const shown = (isNumbered ? regions : mainRegions(regions)).map(
    (region): Region => ({
      ...region,
      hottest: shrink(region.hottest),
      centroid: shrink(region.centroid),
      box: shrink(region.box),
    }),
  );
  const shapes = rois?.map((roi): Roi => moveShape(roi, ([x, y]) => [x / step, y / step]));
  const overlay = renderOverlay(frame, mask, { ...style, regions: shown, rois: shapes });
  return isNumbered && shown.some(({ count }) => count) ? numberOverlay(overlay, size, shown) : overlay;
}

/** The hottest region of each name, which is all that an overlay without numbers shows. */
function mainRegions(regions: readonly Region[]): Region[] {
  const hottest = new Map<string, Region>();
  for (const region of regions) {
    if ((region.max ?? -Infinity) >= (hottest.get(region.class)?.max ?? -Infinity))
      hottest.set(region.class, region);
  }
  return [...hottest.values()];
}

async function* valueBands(map: Recording): AsyncGenerator<Float32Array> {
  for (let top = 0; top < map.height; top += BAND_ROWS) {
    const height = Math.min(BAND_ROWS, map.height - top);
    yield (await map.window({ left: 0, top, width: map.width, height })).values;
  }
}

/** Fills `target` with every `step`th pixel of every `step`th row. */
async function sample<Samples extends Uint8Array | Float32Array>(
  bands: AsyncIterable<Samples> | Iterable<Samples>,
  { width }: Size,
  step: number,
  target: Samples,
): Promise<Samples> {
  let y = 0;
  let filled = 0;
  for await (const band of bands) {
    for (let row = 0; row < band.length; row += width, y++) {
      if (y % step === 0) for (let x = 0; x < width; x += step) target[filled++] = band[row + x];
    }
  }
  return target;
}
