import type { ClassNames } from "../labels/label-map.js";
import type { Unit } from "../thermal/frame.js";
import type { Stage } from "./cascade/stage.js";
import type { Familiarity } from "./confidence.js";
import type { Decision } from "./decision.js";
import type { Finish } from "./finish.js";
import type { StoredNetworks } from "./network/stored.js";
import type { WorkingScale } from "./working-scale.js";

export const SEGMENTER_FORMAT = "thermologit-segmenter";
/** The version fixes the feature recipe as well as the fields: a change to either needs a new one. */
export const SEGMENTER_VERSION = 1;

/** With under half of the pixels labelled, the labels are strokes, which keep to the easy places. */
export function hasOnlyStrokes({ labelledShare }: Pick<Segmenter, "labelledShare">): boolean {
  return labelledShare < 0.5;
}

/** What turns a scene into log-odds. */
export interface Scorer {
  readonly cascade: readonly Stage[];
  /** The learned filters, and the regression that weighs them against the cascade. Absent from a quick model. */
  readonly learned?: { readonly networks: StoredNetworks; readonly decision: Decision };
}

/** A trained model, as plain JSON data. */
export interface Segmenter extends Scorer {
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
  /** Pooled IoU on training images that the model had not seen. `null` with one image, or for a live model. */
  readonly heldOutIoU: number | null;
  /** The share of the training pixels that had a label. From strokes, `heldOutIoU` covers only those. */
  readonly labelledShare: number;
  readonly scale: WorkingScale;
  readonly finish: Finish;
  readonly familiarity: Familiarity;
}
