export { InputError } from "../core/input-error.js";
export type { ByteSource, ThermalInput } from "../io/byte-source.js";
export type { Georeference } from "../io/codecs/tiff/georeference.js";
export type { Box as PixelBox } from "../io/raster.js";
export { THERMAL_EXTENSIONS } from "./formats/index.js";
export { type Frame, type FrameSummary, summarizeFrame, type Unit } from "./frame.js";
export { type OpenOptions, openThermal, readFrame } from "./open.js";
export { PALETTE_NAMES, type PaletteName, palettes } from "./palettes.js";
export { checkReadOptions, type ReadOptions } from "./read-options.js";
export {
  type Basis,
  factsOf,
  type Photo,
  type Position,
  type Recording,
  type RecordingFacts,
} from "./recording.js";
export { SETTING_NAMES, SETTING_RULES, type Settings } from "./settings.js";
export { encodeFrameTiff } from "./tiff/encode-tiff.js";
