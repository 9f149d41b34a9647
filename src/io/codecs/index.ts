export type { Raster } from "../raster.js";
export { decodePng } from "./png-decoder.js";
export { encodePng } from "./png-encoder.js";
