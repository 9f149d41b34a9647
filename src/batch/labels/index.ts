export { type Alignment, alignClasses, renumber, renumberRuns } from "./align-classes.js";
export { type FindOptions, findLabels, type LabelIndex, listLabelFiles } from "./find-labels.js";
export { listFiles } from "./list.js";
export { type InputFinder, inputFinder, type LabelFile, type LabelMatches } from "./match.js";
export { readAnnotations, readLabelRuns, readLabels } from "./read.js";
export { findRois, readRois, readShapes } from "./rois.js";
