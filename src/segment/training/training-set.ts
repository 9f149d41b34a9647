import { sum } from "../../core/sum.js";
import { BACKGROUND, type ClassNames, type LabelMap, UNLABELLED } from "../../labels/index.js";
import { checkExamples, type Example, type Unlabelled } from "../checks.js";
import { sharesOf } from "../image/resample.js";
import { type WorkingImage, workingImageOf } from "../image/working-image.js";
import { shrinkFor } from "../image/working-scale.js";
import { hasOnlyStrokes, type Segmenter } from "../segmenter.js";
import { isFeatureless } from "../unsupervised/featureless.js";
import { chooseScale, narrowestBreadth } from "./choose-scale.js";
import { withRims } from "./rims.js";
import { NEVER_HELD_OUT, type TrainingImage, withAnchors } from "./training-image.js";

/** The fields of a model that are settled before anything is learned. */
export type ModelSettings = Pick<
  Segmenter,
  | "classes"
  | "seenClasses"
  | "unseenClasses"
  | "unit"
  | "pictures"
  | "labelledShare"
  | "scale"
  | "postprocessing"
  | "objects"
>;

/** What the labels alone say. */
export interface Survey {
  readonly settings: ModelSettings;
  /** Those that have any label, with classes numbered as the planes of scores are. */
  readonly examples: readonly Example[];
  /** Of the narrowest class, in a frame's pixels. */
  readonly breadth: number;
}

/** A frame with its working image. */
export type FrameImage = WorkingImage & Unlabelled;

/** An example at the working scale. `targets` are its labels with any rims as further classes. */
export type ExampleImage = TrainingImage & Example & { readonly targets: LabelMap };

export interface TrainingSet extends Omit<Survey, "examples"> {
  /** How many planes of scores there are: the classes that have labels, and then any rims. */
  readonly classes: number;
  readonly images: readonly ExampleImage[];
  readonly unlabelled: readonly FrameImage[];
  /** With one fold, nothing is held out. */
  readonly folds: number;
}

/** A class with less of the labelled area than this is tiny. */
export const TINY_SHARE = 0.005;
/** An object's rim, and the least side of a core, as shares of the class's breadth. */
const RIM_DEPTH = 0.2;
const LEAST_CORE_SIDE = 0.3;

/**
 * Added to the background's log-odds. IoU is best with a threshold a little under one half. But people paint a
 * region more densely than its background, which makes it seem commoner than it is.
 */
const BACKGROUND_BIASES = { masks: -0.6, strokes: 0.7 };

/** Whether the first plane of scores is the background's. */
function hasBackground({ classes, seenClasses }: Pick<ModelSettings, "classes" | "seenClasses">): boolean {
  return classes[seenClasses[0]] === BACKGROUND;
}

export function surveyOf(
  given: readonly Example[],
  names: ClassNames | undefined,
  mostPixels: number,
): Survey {
  const { areas, classes, seenClasses } = checkExamples(given, names);
  const examples = given
    .filter((_, i) => sum(areas[i]) > 0)
    .map((example) => ({ ...example, labels: renumbered(example.labels, seenClasses) }));
  const frames = examples.map(({ frame }) => frame);
  const classAreas = seenClasses.map((index) => sum(areas.map((area) => area[index] ?? 0)));
  const extremes = Math.min(...classAreas) < TINY_SHARE * sum(classAreas);
  const breadth = narrowestBreadth(examples.map(({ labels }) => labels));
  const labelledShare = sum(classAreas) / sum(frames.map(({ values }) => values.length));
  const strokes = hasOnlyStrokes({ labelledShare });
  const bias = hasBackground({ classes, seenClasses }) ? BACKGROUND_BIASES[strokes ? "strokes" : "masks"] : 0;
  const settings: ModelSettings = {
    classes,
    seenClasses,
    unseenClasses: classes.filter((_, index) => !seenClasses.includes(index)),
    unit: frames.every(({ unit }) => unit === "celsius") ? "celsius" : "relative",
    pictures: frames.some(({ picture }) => picture),
    labelledShare,
    postprocessing: {
      biases: seenClasses.map((_, k) => (k === 0 ? bias : 0)),
      // Strokes say little of outlines, so the image's edges draw them.
      snap: strokes,
    },
    scale: chooseScale(frames, { breadth, extremes, mostPixels }),
  };
  return { settings, examples, breadth };
}

/** The images lie in scratch memory. */
export function trainingSetOf(
  { settings, examples, breadth }: Survey,
  unlabelled: readonly Unlabelled[],
  options: { readonly folds: number; readonly rims: boolean },
): TrainingSet {
  const { scale, seenClasses, unit } = settings;
  const maps = examples.map(({ labels }) => labels);
  const { rimmed, targets } =
    options.rims && hasBackground(settings)
      ? withRims(maps, seenClasses.length, Math.max(1, RIM_DEPTH * breadth))
      : { rimmed: [], targets: maps };
  const classes = seenClasses.length + rimmed.length;
  const leastCore = ((LEAST_CORE_SIDE * breadth) / shrinkFor(scale, scale.frame ?? maps[0])) ** 2;
  const atScale = <T extends Unlabelled>(each: T) => ({
    ...each,
    ...workingImageOf(each.frame, scale, { degrees: unit === "celsius", embedding: each.embedding }),
  });
  const images = examples.map((example, i) => {
    const shares = sharesOf(targets[i], shrinkFor(scale, example.frame), classes);
    return withAnchors({ ...atScale(example), targets: targets[i], shares, fold: NEVER_HELD_OUT }, classes);
  });
  const folds = dealFolds(images, options.folds);
  return {
    settings: { ...settings, ...(rimmed.length > 0 && { objects: { rimmed, leastCore } }) },
    breadth,
    classes,
    images: images.map((image, index) => ({ ...image, fold: folds.ofImage[index] })),
    unlabelled: unlabelled
      .filter(({ frame }) => (unit !== "celsius" || frame.unit === unit) && !isFeatureless(frame))
      .map(atScale),
    folds: folds.count,
  };
}

export function hasGroups(examples: readonly Example[]): boolean {
  return examples.some(({ group }) => group !== examples[0].group);
}

/**
 * Neighbouring frames are alike, and one would flatter a model of the other. So a group stays in one fold, and
 * without groups a fold is a stretch of the images in their order. An image is never held out if a class would
 * go with its fold, since a model cannot be asked for what it has not been shown.
 */
function dealFolds(images: readonly ExampleImage[], most: number): { count: number; ofImage: number[] } {
  const deals = [...(hasGroups(images) ? [byGroup] : []), inStretches, inTurn];
  for (const deal of deals) {
    for (let count = Math.min(most, images.length); count > 1; count--) {
      const dealt = deal(images, count);
      const foldsWith = (k: number) => new Set(dealt.filter((_, index) => images[index].areas[k] > 0));
      const confined = [...images[0].areas.keys()].filter((k) => foldsWith(k).size < 2);
      const ofImage = images.map(({ areas }, index) =>
        confined.some((k) => areas[k] > 0) ? NEVER_HELD_OUT : dealt[index],
      );
      if (new Set(ofImage.filter((fold) => fold !== NEVER_HELD_OUT)).size === count)
        return { count, ofImage };
    }
  }
  return { count: 1, ofImage: images.map(() => NEVER_HELD_OUT) };
}

function inStretches(examples: readonly Example[], count: number): number[] {
  return examples.map((_, index) => Math.floor((index * count) / examples.length));
}

function inTurn(examples: readonly Example[], count: number): number[] {
  return examples.map((_, index) => index % count);
}

/** The largest group first, each to the last of the emptiest folds, so that the first fold is the smallest. */
function byGroup(examples: readonly Example[], count: number): number[] {
  const sizes = new Map<string | undefined, number>();
  for (const { group } of examples) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  const filled = new Array<number>(count).fill(0);
  const foldOf = new Map<string | undefined, number>();
  for (const [group, size] of [...sizes].sort((a, b) => b[1] - a[1])) {
    const fold = filled.lastIndexOf(Math.min(...filled));
    filled[fold] += size;
    foldOf.set(group, fold);
  }
  return examples.map(({ group }) => foldOf.get(group) as number);
}

function renumbered(labels: LabelMap, seenClasses: readonly number[]): LabelMap {
  if (seenClasses.every((index, plane) => index === plane)) return labels;
  const planes = new Uint8Array(256).fill(UNLABELLED);
  for (const [plane, index] of seenClasses.entries()) planes[index] = plane;
  return { ...labels, indexes: labels.indexes.map((index) => planes[index]) };
}
