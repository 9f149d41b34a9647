import { BitDepth, ColorType, Compression, encode, FilterType, initPng } from "@cf-wasm/png/others";
import wasm from "@cf-wasm/png/png.wasm";
import { swapBytes } from "../fields.js";
import type { Raster } from "../raster.js";

const COLOUR_TYPES = [ColorType.Grayscale, ColorType.GrayscaleAlpha, ColorType.RGB, ColorType.RGBA];

/**
 * Encodes 8-bit or 16-bit samples, for speed before size: masks and overlays are written for every frame.
 * Run-length packing in WebAssembly took 0.6 ms for a 640 × 480 mask and 4 ms for a noisy image, where
 * fast-png at its quickest took 5 and 14.
 */
export function encodePng({ width, height, channels, samples, palette }: Omit<Raster, "depth">): Uint8Array {
  if (samples.length !== width * height * channels)
    throw new RangeError("The samples do not fill the image.");
  if (!initPng.initialized) initPng.sync({ module: new WebAssembly.Module(wasm) });
  const wide = samples instanceof Uint16Array;
  const bytes = wide ? new Uint8Array(samples.slice().buffer) : samples;
  if (wide) swapBytes(bytes, 2);
  const alphas = palette?.filter((_, at) => at % 4 === 3);
  return encode(bytes, width, height, {
    color: palette ? ColorType.Indexed : COLOUR_TYPES[channels - 1],
    depth: wide ? BitDepth.Sixteen : BitDepth.Eight,
    palette: palette?.filter((_, at) => at % 4 < 3),
    trns: alphas?.some((alpha) => alpha < 255) ? alphas : undefined,
    compression: Compression.Rle,
    filter: FilterType.Sub,
  });
}
