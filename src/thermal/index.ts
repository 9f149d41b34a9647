export { InputError } from "../core/input-error.js";
export type { ByteSource, ThermalInput } from "../io/byte-source.js";
export { THERMAL_EXTENSIONS } from "./formats/index.js";
export { type Frame, type FrameSummary, summarizeFrame, type Unit } from "./frame.js";
export { type OpenOptions, openThermal, readFrame } from "./open.js";
export { PALETTE_NAMES, type PaletteName, palettes } from "./palettes.js";
export type { ReadOptions } from "./read-options.js";
export type { Basis, Position, Recording } from "./recording.js";
export type { Settings } from "./settings.js";
