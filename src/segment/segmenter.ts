import type { ClassNames } from "../labels/index.js";
import type { Unit } from "../thermal/index.js";
import type { Classifier } from "./classifier.js";
import type { Familiarity } from "./confidence.js";
import type { WorkingScale } from "./image/working-scale.js";
import type { Postprocessing } from "./postprocess.js";

export const SEGMENTER_FORMAT = "thermologit-segmenter";
/** A source's name fixes its planes as well: changing them needs a new name or a new version. */
export const SEGMENTER_VERSION = 2;

/** A trained model, as plain JSON data. */
export interface Segmenter extends Classifier {
  readonly format: typeof SEGMENTER_FORMAT;
  readonly version: typeof SEGMENTER_VERSION;
  readonly classes: ClassNames;
  /** The indexes of the classes that had labelled pixels. Planes of scores follow this order. */
  readonly seenClasses: readonly number[];
  /** The names of the others, which are never predicted. */
  readonly unseenClasses: readonly string[];
  /** `celsius` if every training frame had degrees. */
  readonly unit: Unit;
  /** Whether any training frame was a plain picture. */
  readonly pictures: boolean;
  /** Pooled IoU on training images that the model had not seen. `null` if there were none, or only strokes. */
  readonly heldOutIoU: number | null;
  /** The share of the training pixels that had a label. */
  readonly labelledShare: number;
  readonly scale: WorkingScale;
  readonly postprocessing: Postprocessing;
  readonly familiarity: Familiarity;
}

/** With under half of the pixels labelled, the labels are strokes, which keep to the easy places. */
export function hasOnlyStrokes({ labelledShare }: Pick<Segmenter, "labelledShare">): boolean {
  return labelledShare < 0.5;
}
