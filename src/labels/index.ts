export {
  annotationClasses,
  type DrawOptions,
  drawAnnotations,
  parseAnnotations,
  shapesOnGrid,
} from "./annotations/annotations.js";
export type { AnnotatedImage, Annotations } from "./annotations/format.js";
export { formatRois } from "./annotations/labelme.js";
export { classColor, classRgb, greyLevel, hexColor, type Rgb } from "./class-colors.js";
export { formatClassNames, parseClassNames } from "./class-list.js";
export {
  BACKGROUND,
  type ClassNames,
  checkSameSize,
  completeClassNames,
  type LabelMap,
  meansBackground,
  meansUnlabelled,
  type Size,
  UNLABELLED,
} from "./label-map.js";
export {
  type DecodeLabelsOptions,
  decodeInstances,
  decodeLabels,
  encodeInstances,
  encodeLabels,
  encodeProbabilities,
} from "./label-png.js";
export { type LabelFile, type Legend, labelLegend } from "./legend.js";
export type { Grid } from "./orientation.js";
export {
  type CocoImage,
  formatCoco,
  formatGeoJson,
  formatLabelMe,
  type GeoJsonOptions,
  geoJsonPieces,
  type Outline,
  type Outlines,
  type Ring,
} from "./outlines.js";
export { type ParseRoisOptions, parseRois, placeRois, type RoiFile } from "./rois.js";
export {
  type Box,
  boxOf,
  complement,
  countPixels,
  intersect,
  type MaskObject,
  type Point,
  paintRuns,
  type Run,
  type RunMask,
  type Runs,
  runMaskOf,
  runsByClass,
  shaveRuns,
  unite,
} from "./runs.js";
export {
  type ClassScore,
  type Comparison,
  compareMask,
  type MaskPair,
  poolComparisons,
  type Score,
  type Scores,
  scoreMasks,
} from "./score.js";
export {
  type Bounds,
  bitmapShape,
  fillPolygon,
  type LinePixel,
  linePixels,
  moveShape,
  type Roi,
  type Shape,
  shapeBounds,
  shapeRuns,
  type Vertex,
} from "./shapes.js";
