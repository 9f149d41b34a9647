import type { Bounds, Size } from "../labels/index.js";
import { percentilesOf } from "../regions/order-statistics.js";
import type { Frame, PixelBox } from "../thermal/index.js";
import type { Picture } from "./picture.js";

/** Below this share of the image's long side, an object has under 8 cells of the network's mask. */
const SMALL_SHARE = 1 / 16;
/** A small object is shown in a window of 4 to 8 times its size. With less around it, outlines get worse. */
const CONTEXT = 4;
const SMALLEST_WINDOW = 32;
/** So that a few dead or glaring pixels do not take all the contrast. */
const CLIPPED_PERCENT = 0.1;

export function wholeWindow({ width, height }: Size): PixelBox {
  return { left: 0, top: 0, width, height };
}

/** The part of an image that the network should see of an object. Neighbours of like size share theirs. */
export function windowAround([left, top, right, bottom]: Bounds, image: Size): PixelBox {
  const extent = Math.max(right - left, bottom - top);
  if (extent >= SMALL_SHARE * Math.max(image.width, image.height)) return wholeWindow(image);
  const side = Math.max(SMALLEST_WINDOW, 2 ** Math.ceil(Math.log2(CONTEXT * extent)));
  const step = side / 2;
  const start = (middle: number, length: number) =>
    Math.max(0, Math.min(length - side, step * (Math.round(middle / step) - 1)));
  return {
    left: start((left + right) / 2, image.width),
    top: start((top + bottom) / 2, image.height),
    width: Math.min(side, image.width),
    height: Math.min(side, image.height),
  };
}

/** A window of an image as a picture. A frame's values are stretched to the window's own range. */
export function pictureOf(image: Frame | Picture, { left, top, width, height }: PixelBox): Picture {
  const planes = image.values.length / (image.width * image.height);
  const values = new Float32Array(planes * width * height);
  for (let plane = 0; plane < planes; plane++) {
    for (let y = 0; y < height; y++) {
      const start = (plane * image.height + top + y) * image.width + left;
      values.set(image.values.subarray(start, start + width), (plane * height + y) * width);
    }
  }
  if ("unit" in image) stretch(values);
  return { width, height, values };
}

/** In place. A pixel without a value becomes black. */
function stretch(values: Float32Array): void {
  const finite = values.every(Number.isFinite) ? values : values.filter(Number.isFinite);
  const [low = 0, high = 0] =
    finite.length > 0 ? percentilesOf(finite, CLIPPED_PERCENT, 100 - CLIPPED_PERCENT) : [];
  // On an even background, whatever stands out becomes white.
  const range = high - low || Number.MIN_VALUE;
  for (let i = 0; i < values.length; i++)
    values[i] = values[i] > low ? Math.min(1, (values[i] - low) / range) : 0;
}
