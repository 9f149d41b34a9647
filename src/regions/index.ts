export {
  type Box,
  countPixels,
  type Point,
  paintRuns,
  type Run,
  type Runs,
  runsByClass,
} from "../labels/runs.js";
export {
  compareTemperatures,
  describeTemperatureErrors,
  type LimitsOfAgreement,
  matchObjects,
  type ObjectCounts,
  type ObjectScore,
  scoreObjects,
  type TemperatureDifference,
  type TemperatureErrors,
  temperatureErrors,
} from "./agreement.js";
export {
  type Blackbody,
  blackbodyOffset,
  blackbodyRoi,
  correctByBlackbody,
  offsetFrame,
} from "./blackbody.js";
export { connectedParts, fillHoles, holesOf, removeSmallParts } from "./components.js";
export { measureFrame, measureRegions } from "./measure.js";
export { measureRaster, type WindowedImage } from "./measure-raster.js";
export { checkMeasureOptions, findClass, type MeasureOptions } from "./options.js";
export { extremesOf, percentile, percentilesOf, rankValues } from "./order-statistics.js";
export { type Measurement, type ProfilePoint, type Region, toFahrenheit } from "./region.js";
export { nameParts, type PartSeries } from "./series.js";
export type { Statistics } from "./statistics.js";
export { PROFILE_COLUMNS, profileRows, type RegionTable, regionTable } from "./table.js";
export { hasThreshold, type Threshold, thresholdClasses } from "./threshold.js";
export { objectMap, outlineRegions, outlines } from "./trace.js";
