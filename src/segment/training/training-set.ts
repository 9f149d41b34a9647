import { sum } from "../../core/sum.js";
import { completeClassNames } from "../../labels/class-names.js";
import { BACKGROUND, type ClassNames, type LabelMap, UNLABELLED } from "../../labels/label-map.js";
import { countPixels, runsByClass } from "../../regions/runs.js";
import { checkExample, checkSeenClasses, type Example } from "../checks.js";
import type { Segmenter } from "../segmenter.js";
import { spanOf } from "../span.js";
import { sceneOf, sharesOf } from "../working-image.js";
import { chooseScale, shrinkFor } from "../working-scale.js";
import type { Effort } from "./efforts.js";
import { dealFolds } from "./folds.js";
import { type TrainingImage, withAnchors } from "./training-image.js";

/** The fields of a model that are settled before anything is learned. */
export type Blueprint = Pick<
  Segmenter,
  "classes" | "seenClasses" | "unseenClasses" | "unit" | "pictures" | "labelledShare" | "scale"
>;

export interface TrainingSet {
  readonly blueprint: Blueprint;
  /** The examples that have any label, with classes numbered as the planes of scores are. */
  readonly examples: readonly (Example & { readonly labelledShare: number })[];
  /** The same at the working scale, in scratch memory. */
  readonly images: readonly TrainingImage[];
  readonly folds: number;
}

/** A frame may have this much less contrast than the faintest training frame before it counts as fainter. */
const FAINTEST = 1 / 3;
/** A class with less of the labelled area than this is tiny. */
export const TINY_SHARE = 0.005;

/** Whether the first plane of scores is the background's. */
export function hasBackground({ classes, seenClasses }: Blueprint): boolean {
  return classes[seenClasses[0]] === BACKGROUND;
}

export function trainingSetOf(
  given: readonly Example[],
  names: ClassNames | undefined,
  { mostPixels, cascade }: Effort,
): TrainingSet {
  for (const example of given) checkExample(example);
  const areas = given.map(({ labels }) => runsByClass(labels).map(countPixels));
  const classes = completeClassNames(names, Math.max(0, ...areas.map(({ length }) => length)));
  const seenClasses = [...classes.keys()].filter((index) => areas.some((area) => area[index] > 0));
  checkSeenClasses(seenClasses, classes, given);

  const examples = given
    .map((example, i) => ({
      ...example,
      labels: renumbered(example.labels, seenClasses),
      labelledShare: sum(areas[i]) / example.frame.values.length,
    }))
    .filter(({ labelledShare }) => labelledShare > 0);
  const frames = examples.map(({ frame }) => frame);
  const degrees = frames.every(({ unit }) => unit === "celsius");
  const classAreas = seenClasses.map((index) => sum(areas.map((area) => area[index] ?? 0)));
  const extremes = Math.min(...classAreas) < TINY_SHARE * sum(classAreas);
  const scale = {
    extremes,
    ...chooseScale(
      examples.map(({ labels }) => labels),
      mostPixels,
    ),
    leastRange: degrees
      ? FAINTEST * Math.min(...frames.map((frame) => spanOf(frame, { extremes }).range))
      : 0,
  };
  const blueprint: Blueprint = {
    classes,
    seenClasses,
    unseenClasses: classes.filter((_, index) => !seenClasses.includes(index)),
    unit: degrees ? "celsius" : "relative",
    pictures: frames.some(({ picture }) => picture),
    labelledShare: sum(areas.map(sum)) / sum(frames.map(({ values }) => values.length)),
    scale,
  };
  const scenes = examples.map(({ frame, labels }) => {
    const shares = sharesOf(labels, shrinkFor(scale, frame), seenClasses.length);
    return withAnchors({ ...sceneOf(frame, scale), shares }, seenClasses.length);
  });
  const folds = dealFolds(
    scenes.map((scene) => scene.areas),
    cascade.folds,
  );
  const images = scenes.map((scene, index) => ({ ...scene, fold: folds.ofImage[index] }));
  return { blueprint, examples, images, folds: folds.count };
}

function renumbered(labels: LabelMap, seenClasses: readonly number[]): LabelMap {
  if (seenClasses.every((index, plane) => index === plane)) return labels;
  const planes = new Uint8Array(256).fill(UNLABELLED);
  for (const [plane, index] of seenClasses.entries()) planes[index] = plane;
  return { ...labels, indexes: labels.indexes.map((index) => planes[index]) };
}
