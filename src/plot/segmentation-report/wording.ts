export { formatCount } from "../../core/wording.js";
export * from "../format-regions.js";
export { formatValue as formatLevel } from "../format-regions.js";
