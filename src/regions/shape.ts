export { boxOf } from "../labels/runs.js";
