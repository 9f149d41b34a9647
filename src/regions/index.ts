export { connectedParts, fillHoles, holesOf, removeSmallParts } from "./components.js";
export { measureRegions, type Region } from "./measure.js";
export { checkMeasureOptions, findClass, type MeasureOptions } from "./options.js";
export { countPixels, paintRuns, type Run, type Runs, runsByClass } from "./runs.js";
export { nameParts, type PartSeries } from "./series.js";
export type { Box, Point } from "./shape.js";
export type { Statistics } from "./statistics.js";
export { type RegionTable, regionTable } from "./table.js";
export { outlines } from "./trace.js";
