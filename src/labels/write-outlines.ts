export { type CocoImage, formatCoco } from "./outlines.js";
