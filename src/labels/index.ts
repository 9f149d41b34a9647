export {
  annotationClasses,
  type DrawOptions,
  drawAnnotations,
  parseAnnotations,
} from "./annotations/annotations.js";
export type { AnnotatedImage, Annotations } from "./annotations/shapes.js";
export { classColor, classRgb } from "./class-colors.js";
export { formatClassNames, parseClassNames } from "./class-list.js";
export { completeClassNames } from "./class-names.js";
export { checkSameSize, type Size } from "./grid.js";
export { BACKGROUND, type ClassNames, type LabelMap, UNLABELLED } from "./label-map.js";
export { type DecodeLabelsOptions, decodeLabels, encodeLabels, encodeProbabilities } from "./label-png.js";
export { type LabelFile, type Legend, labelLegend } from "./legend.js";
export type { Outline, Outlines, Ring } from "./outlines.js";
export { fillPolygon, type Vertex } from "./polygon.js";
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
export { type CocoImage, formatCoco, formatGeoJson, formatLabelMe } from "./write-outlines.js";
