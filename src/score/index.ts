export { InputError } from "../core/input-error.js";
export type { Level, TableModel } from "./model.js";
export { type Score, score } from "./score.js";
