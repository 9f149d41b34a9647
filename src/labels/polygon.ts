export { fillPolygon, type Vertex } from "./shapes.js";
