export { checkSameSize, type Size } from "./label-map.js";
