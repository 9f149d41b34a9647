export { toColumns } from "./design/copies.js";
