import type { ByteSource } from "../byte-source.js";
import type { TiffPages } from "./tiff/pages.js";

export type { Box, Raster, Samples } from "../raster.js";
export { decodePng } from "./png-decoder.js";
export { encodePng } from "./png-encoder.js";
export { encodeTiff, type TiffImage, tiffPieces } from "./tiff/encode.js";
export type { Georeference } from "./tiff/georeference.js";
export type { TiffPage } from "./tiff/pages.js";

/** The pages of a TIFF. Its library is loaded only now. */
export async function openTiff(file: ByteSource): Promise<TiffPages> {
  return (await import("./tiff/pages.js")).openTiff(file);
}
