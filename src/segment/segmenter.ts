import { type ClassNames, completeClassNames, type Size } from "../labels/index.js";
import type { TemperatureErrors } from "../regions/index.js";
import type { Unit } from "../thermal/index.js";
import { type Classifier, findSource } from "./classifier.js";
import type { Familiarity } from "./confidence.js";
import type { WorkingScale } from "./image/working-scale.js";
import type { ObjectRule } from "./objects.js";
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
  /** Only if it learned to part objects that touch. */
  readonly objects?: ObjectRule;
  /** Absent from a live model, and from one of version 1. */
  readonly training?: TrainingReport;
}

/** What training found. Segmenting does not depend on it. */
export interface TrainingReport {
  /** How many images `heldOutIoU` is of, and whether they were held out by group. */
  readonly heldOut: number;
  readonly byGroup: boolean;
  readonly isQuick: boolean;
  /** How many frames without labels the network learned from. */
  readonly unlabelled: number;
  /** `null` if the backbone was not run. */
  readonly backbone: {
    /** Held-out IoU. */
    readonly iouWith: number | null;
    readonly iouWithout: number | null;
    /** The IoU between masks made with and without it, on frames that nothing had learned from. */
    readonly agreement: number | null;
  } | null;
  /** Of the held-out masks against their labels, if the frames had degrees. */
  readonly errors: readonly TemperatureErrors[];
}

/** The commonest sensor, for a model that does not record its own. */
const USUAL_FRAME: Size = { width: 640, height: 512 };

export function needsBackbone(model: Segmenter): boolean {
  return findSource(model, "backbone") !== undefined;
}

/** The size of a training frame. Tiles of a larger image that have this size are seen at the scale of training. */
export function tileSizeOf({ scale }: Segmenter): Size {
  return scale.frame ?? USUAL_FRAME;
}

/** How many planes of scores a model has: one for each class that had labels, and then one for each rim. */
export function planeCountOf({ seenClasses, objects }: Segmenter): number {
  return seenClasses.length + (objects?.rimmed.length ?? 0);
}

/** The same model with other names for its class indexes. There may be more of them. */
export function renameClasses(model: Segmenter, names: ClassNames): Segmenter {
  const classes = completeClassNames(names, Math.max(...model.seenClasses) + 1);
  const errors = model.training?.errors.map((error) => ({
    ...error,
    class: classes[model.classes.indexOf(error.class)],
  }));
  return {
    ...model,
    classes,
    unseenClasses: classes.filter((_, index) => !model.seenClasses.includes(index)),
    ...(model.training && errors && { training: { ...model.training, errors } }),
  };
}

/** With under half of the pixels labelled, the labels are strokes, which keep to the easy places. */
export function hasOnlyStrokes({ labelledShare }: Pick<Segmenter, "labelledShare">): boolean {
  return labelledShare < 0.5;
}
