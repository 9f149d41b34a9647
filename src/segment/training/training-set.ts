import { sum } from "../../core/sum.js";
import {
  BACKGROUND,
  type ClassNames,
  completeClassNames,
  type LabelMap,
  UNLABELLED,
} from "../../labels/index.js";
import { countPixels, runsByClass } from "../../regions/index.js";
import { checkExample, checkSeenClasses, type Example } from "../checks.js";
import { sharesOf } from "../image/resample.js";
import { spanOf } from "../image/span.js";
import { workingImageOf } from "../image/working-image.js";
import { chooseScale, shrinkFor } from "../image/working-scale.js";
import type { Segmenter } from "../segmenter.js";
import { NEVER_HELD_OUT, type TrainingImage, withAnchors } from "./training-image.js";

/** The fields of a model that are settled before anything is learned. */
export type ModelSettings = Pick<
  Segmenter,
  "classes" | "seenClasses" | "unseenClasses" | "unit" | "pictures" | "labelledShare" | "scale"
>;

export interface TrainingSet {
  readonly settings: ModelSettings;
  /** How many planes of scores there are. */
  readonly classes: number;
  /** The examples that have any label, at the working scale and with classes numbered as the planes are. */
  readonly images: readonly (TrainingImage & Example)[];
  /** With one fold, nothing is held out. */
  readonly folds: number;
}

/** A frame may have this much less contrast than the faintest training frame before it counts as fainter. */
const FAINTEST = 1 / 3;
/** A class with less of the labelled area than this is tiny. */
export const TINY_SHARE = 0.005;

/** Whether the first plane of scores is the background's. */
export function hasBackground({ classes, seenClasses }: ModelSettings): boolean {
  return classes[seenClasses[0]] === BACKGROUND;
}

export function trainingSetOf(
  given: readonly Example[],
  names: ClassNames | undefined,
  limits: { readonly mostPixels: number; readonly folds: number },
): TrainingSet {
  for (const example of given) checkExample(example);
  const areas = given.map(({ labels }) => runsByClass(labels).map(countPixels));
  const classes = completeClassNames(names, Math.max(0, ...areas.map(({ length }) => length)));
  const seenClasses = [...classes.keys()].filter((index) => areas.some((area) => area[index] > 0));
  checkSeenClasses(seenClasses, classes, given);

  const examples = given
    .filter((_, i) => sum(areas[i]) > 0)
    .map((example) => ({ ...example, labels: renumbered(example.labels, seenClasses) }));
  const frames = examples.map(({ frame }) => frame);
  const degrees = frames.every(({ unit }) => unit === "celsius");
  const classAreas = seenClasses.map((index) => sum(areas.map((area) => area[index] ?? 0)));
  const extremes = Math.min(...classAreas) < TINY_SHARE * sum(classAreas);
  const scale = {
    extremes,
    ...chooseScale(
      examples.map(({ labels }) => labels),
      limits.mostPixels,
    ),
    leastRange: degrees
      ? FAINTEST * Math.min(...frames.map((frame) => spanOf(frame, { extremes }).range))
      : 0,
  };
  const settings: ModelSettings = {
    classes,
    seenClasses,
    unseenClasses: classes.filter((_, index) => !seenClasses.includes(index)),
    unit: degrees ? "celsius" : "relative",
    pictures: frames.some(({ picture }) => picture),
    labelledShare: sum(classAreas) / sum(frames.map(({ values }) => values.length)),
    scale,
  };
  const images = examples.map((example) => {
    const shares = sharesOf(example.labels, shrinkFor(scale, example.frame), seenClasses.length);
    const image = { ...example, ...workingImageOf(example.frame, scale), shares, fold: NEVER_HELD_OUT };
    return withAnchors(image, seenClasses.length);
  });
  const folds = dealFolds(images, limits.folds);
  return {
    settings,
    classes: seenClasses.length,
    images: images.map((image, index) => ({ ...image, fold: folds.ofImage[index] })),
    folds: folds.count,
  };
}

/**
 * Deals the images into folds in turn. An image is never held out if a class would go with its fold, since a
 * model cannot be asked for what it has not been shown.
 */
function dealFolds(images: readonly TrainingImage[], most: number): { count: number; ofImage: number[] } {
  for (let count = Math.min(most, images.length); count > 1; count--) {
    const dealt = images.map((_, index) => index % count);
    const foldsWith = (k: number) => new Set(dealt.filter((_, index) => images[index].areas[k] > 0));
    const confined = [...images[0].areas.keys()].filter((k) => foldsWith(k).size < 2);
    const ofImage = images.map(({ areas }, index) =>
      confined.some((k) => areas[k] > 0) ? NEVER_HELD_OUT : dealt[index],
    );
    if (new Set(ofImage.filter((fold) => fold !== NEVER_HELD_OUT)).size === count) return { count, ofImage };
  }
  return { count: 1, ofImage: images.map(() => NEVER_HELD_OUT) };
}

function renumbered(labels: LabelMap, seenClasses: readonly number[]): LabelMap {
  if (seenClasses.every((index, plane) => index === plane)) return labels;
  const planes = new Uint8Array(256).fill(UNLABELLED);
  for (const [plane, index] of seenClasses.entries()) planes[index] = plane;
  return { ...labels, indexes: labels.indexes.map((index) => planes[index]) };
}
