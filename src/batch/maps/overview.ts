import { moveShape, type Point, type Roi, type Size } from "../../labels/index.js";
import { numberOverlay, type OverlayOptions, renderOverlay } from "../../plot/overlay/render.js";
import type { Region } from "../../regions/index.js";
import type { Frame, PixelBox, Recording } from "../../thermal/index.js";

const LONGEST_SIDE = 2048;
const BAND_ROWS = 512;
/** The numbers of more parts would hide the picture. */
const MOST_NUMBERS = 500;

/** Every `step`th pixel of every `step`th row of a map. */
export interface Overview {
  /** The map, to be read in its place. What is read of it goes into the overview, and need not be read again. */
  readonly map: Recording;
  readonly step: number;
  complete(): Promise<Frame>;
}

export function startOverview(map: Recording): Overview {
  const step = Math.ceil(Math.max(map.width, map.height) / LONGEST_SIDE);
  const size = { width: Math.ceil(map.width / step), height: Math.ceil(map.height / step) };
  const values = new Float32Array(size.width * size.height);
  const isRead = new Uint8Array(map.height);

  async function window({ left, top, width, height }: PixelBox): Promise<Frame> {
    const band = await map.window({ left: 0, top, width: map.width, height });
    sample(band.values, top, map, step, values);
    isRead.fill(1, top, top + height);
    for (let y = 0; width < map.width && y < height; y++)
      band.values.copyWithin(y * width, y * map.width + left, y * map.width + left + width);
    return { ...band, width, values: band.values.subarray(0, width * height) };
  }
  async function complete(): Promise<Frame> {
    for (let top = isRead.indexOf(0); top >= 0; top = isRead.indexOf(0, top))
      await window({ left: 0, top, width: map.width, height: Math.min(BAND_ROWS, map.height - top) });
    return { ...size, values, unit: map.unit };
  }
  return { map: { ...map, window }, step, complete };
}

/** A map's overlay as a PNG. `maskBands` are its mask's rows. */
export async function renderOverview(
  { map, step, complete }: Overview,
  maskBands: Iterable<Uint8Array> | undefined,
  { regions = [], rois, ...style }: OverlayOptions,
): Promise<Uint8Array> {
  const frame = await complete();
  const size = { width: frame.width, height: frame.height };
  const indexes = new Uint8Array(frame.values.length);
  let top = 0;
  for (const band of maskBands ?? []) {
    sample(band, top, map, step, indexes);
    top += band.length / map.width;
  }
  const mask = maskBands && { ...size, indexes };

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

/** Copies what the overview shows of a band of whole rows, the first of which is `top`. */
function sample<Samples extends Uint8Array | Float32Array>(
  band: Samples,
  top: number,
  { width }: Size,
  step: number,
  target: Samples,
): void {
  const columns = Math.ceil(width / step);
  for (let row = Math.ceil(top / step); (row * step - top) * width < band.length; row++) {
    const from = (row * step - top) * width;
    for (let column = 0; column < columns; column++)
      target[row * columns + column] = band[from + column * step];
  }
}
