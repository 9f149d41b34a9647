import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { type LabelMap, scoreMasks } from "../../labels/index.js";
import type { Example, Unlabelled } from "../checks.js";
import { type LearnedSource, probabilitiesOf } from "../classifier.js";
import { canvasOf, copyPlanes, eachPlane, forEachImage, newPlanes, type Plane } from "../image/canvas.js";
import { enlargeToFrame } from "../image/resample.js";
import type { WorkingImage } from "../image/working-image.js";
import { shrinkFor } from "../image/working-scale.js";
import { adjustScores, maskOf, type Postprocessing } from "../postprocess.js";
import { applyRegression, weightedVote } from "../regression.js";
import { hasOnlyStrokes } from "../segmenter.js";
import { here } from "../sources/feature.js";
import { hasBackground, type TrainingSet } from "./training-set.js";

/** How a cascade's probabilities and the network's become a mask. */
export interface Vote {
  /** The cascade's share of the weight, from 0 to 1. */
  readonly share: number;
  readonly postprocessing: Postprocessing;
}

/** A frame with each voter's probabilities. A voter with no weight needs none. */
export type Voted = WorkingImage & Unlabelled & { readonly cascade?: Plane; readonly network?: Plane };

/** The log-odds of a class that both voters are sure of. */
export const TOTAL_WEIGHT = 5;
/** People paint a region more densely than its background, which makes it seem commoner than it is. */
const STROKES_BACKGROUND_BIAS = 0.7;
const BACKGROUND_BIASES = [-1, 1];
/** A change of threshold must gain this much IoU: a few images cannot vouch for less. */
const LEAST_GAIN = 0.005;

export function voteOf(share: number, { settings }: TrainingSet): Vote {
  const bias = hasOnlyStrokes(settings) && hasBackground(settings) ? STROKES_BACKGROUND_BIAS : 0;
  return { share, postprocessing: { biases: settings.seenClasses.map((_, k) => (k === 0 ? bias : 0)) } };
}

/** Of a cascade's and a network's something, those that have a say, and the regression over their probabilities. */
export function votersOf<T>({ share }: Vote, cascade: T, network: T, { classes, settings }: TrainingSet) {
  const weights = [share, 1 - share].map((each) => TOTAL_WEIGHT * each);
  return {
    voters: [cascade, network].filter((_, i) => weights[i] > 0),
    regression: weightedVote(
      weights.filter((weight) => weight > 0),
      classes,
      settings.objects?.rimmed,
    ),
  };
}

/** The images, each with the probabilities of the source that is given for it. */
export function withProbabilities<T extends Voted>(
  images: readonly T[],
  voter: "cascade" | "network",
  sourceFor: (image: T) => LearnedSource,
  { classes }: TrainingSet,
): T[] {
  const voted = images.map((image) => ({ ...image, [voter]: newPlanes(image, classes) }));
  forEachImage(voted, (canvas, image) =>
    copyPlanes(
      canvas,
      image[voter] as Plane,
      probabilitiesOf({ canvas, image, classes }, sourceFor(image)),
      classes,
    ),
  );
  return voted;
}

/** Log-odds on the working grid. */
function scoresOf(image: Voted, vote: Vote, set: TrainingSet): Plane {
  const canvas = canvasOf(kernels(), image);
  const { voters, regression } = votersOf(vote, image.cascade, image.network, set);
  const scores = newPlanes(canvas, set.classes);
  const features = voters.flatMap((planes) => eachPlane(canvas, planes as Plane, set.classes).map(here));
  applyRegression(canvas, regression, features, scores);
  return adjustScores(canvas, scores, image.level, vote.postprocessing);
}

export function votedMask(image: Voted, vote: Vote, set: TrainingSet): LabelMap {
  return withScratch(() => {
    const { seenClasses, scale } = set.settings;
    const scores = enlargeToFrame(
      scoresOf(image, vote, set),
      seenClasses.length,
      image.frame,
      shrinkFor(scale, image.frame),
    );
    return maskOf(scores, image.frame, vote.postprocessing);
  });
}

/** Pooled IoU at the frames' full size. */
export function iouOf(images: readonly (Voted & Example)[], vote: Vote, set: TrainingSet): number {
  return (
    scoreMasks(images.map((image) => ({ mask: votedMask(image, vote, set), labels: image.labels }))).iou ?? 0
  );
}

/** The vote with the threshold that scores best, and its IoU. */
export function withBestThreshold(
  images: readonly (Voted & Example)[],
  vote: Vote,
  set: TrainingSet,
): { vote: Vote; iou: number } {
  let best = { vote, iou: iouOf(images, vote, set) };
  for (const bias of hasBackground(set.settings) ? BACKGROUND_BIASES : []) {
    const biases = vote.postprocessing.biases.with(0, bias);
    const moved = { ...vote, postprocessing: { ...vote.postprocessing, biases } };
    const iou = iouOf(images, moved, set);
    if (iou > best.iou + LEAST_GAIN) best = { vote: moved, iou };
  }
  return best;
}
