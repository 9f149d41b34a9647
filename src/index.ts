// All that runs in both Node and a page. `thermologit/batch` needs Node's files, so it stays apart.

// Two entry points have types of these names.
export type { Score, Scores } from "./labels/index.js";
export * from "./labels/index.js";
export * from "./logistic/index.js";
export * from "./plot/index.js";
export * from "./pretrained/index.js";
export * from "./regions/index.js";
export * from "./score/index.js";
export * from "./segment/index.js";
export * from "./table/index.js";
export * from "./thermal/index.js";
