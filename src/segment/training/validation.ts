import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { scoreMasks } from "../../labels/index.js";
import type { Example } from "../checks.js";
import { type ContextSource, probabilitiesOf } from "../classifier.js";
import { canvasOf, copyPlanes, forEachImage, newPlanes, type Plane } from "../image/canvas.js";
import { enlargeToFrame } from "../image/resample.js";
import type { WorkingImage } from "../image/working-image.js";
import { shrinkFor } from "../image/working-scale.js";
import { adjustScores, maskOf, noPostprocessing, type Postprocessing } from "../postprocess.js";
import type { NetworkSource } from "../sources/network.js";
import { hasBackground, type TrainingSet } from "./training-set.js";

/** The last regression of a model: it scores each class by the sum of the two probabilities, so weighted. */
export interface Vote {
  readonly cascade: number;
  readonly network: number;
  readonly postprocessing: Postprocessing;
}

export interface Voters {
  readonly cascade: ContextSource;
  readonly network: NetworkSource;
}

/** An image with each voter's probabilities. */
export type Voted<T extends WorkingImage> = T & Record<keyof Voters, Plane>;

/** The weights add up to this: the log-odds of a class that both voters are sure of. */
export const TOTAL_WEIGHT = 5;
const BACKGROUND_BIASES = [-1, 1];
/** A change of threshold must gain this much IoU: a few images cannot vouch for less. */
const LEAST_GAIN = 0.005;

export function voteOf(cascadeShare: number, classes: number): Vote {
  return {
    cascade: TOTAL_WEIGHT * cascadeShare,
    network: TOTAL_WEIGHT * (1 - cascadeShare),
    postprocessing: noPostprocessing(classes),
  };
}

export function withVotes<T extends WorkingImage>(
  images: readonly T[],
  classes: number,
  votersFor: (image: T) => Voters,
): Voted<T>[] {
  const voted = images.map((image) => ({
    ...image,
    cascade: newPlanes(image, classes),
    network: newPlanes(image, classes),
  }));
  forEachImage(voted, (canvas, image) => {
    for (const voter of ["cascade", "network"] as const)
      copyPlanes(
        canvas,
        image[voter],
        probabilitiesOf({ canvas, image, classes }, votersFor(image)[voter]),
        classes,
      );
  });
  return voted;
}

/** Log-odds on the working grid. */
export function scoresOf(image: Voted<WorkingImage>, vote: Vote): Plane {
  const canvas = canvasOf(kernels(), image);
  const classes = vote.postprocessing.biases.length;
  const scores = newPlanes(canvas, classes);
  kernels().mixPlanes(
    scores,
    canvas.pixels * classes,
    image.cascade,
    vote.cascade,
    image.network,
    vote.network,
    0,
  );
  return adjustScores(canvas, scores, image.level, vote.postprocessing);
}

/** Pooled IoU at the frames' full size. */
export function iouOf(
  heldOut: readonly Voted<WorkingImage & Example>[],
  vote: Vote,
  { settings, classes }: TrainingSet,
): number {
  const pairs = heldOut.map((image) =>
    withScratch(() => {
      const { labels } = image;
      const scores = enlargeToFrame(
        scoresOf(image, vote),
        classes,
        labels,
        shrinkFor(settings.scale, labels),
      );
      return { mask: maskOf(scores, labels, vote.postprocessing), labels };
    }),
  );
  return scoreMasks(pairs).iou ?? 0;
}

/** The vote with the threshold that scores best, and its IoU. */
export function withBestThreshold(
  heldOut: readonly Voted<WorkingImage & Example>[],
  vote: Vote,
  set: TrainingSet,
): { vote: Vote; iou: number } {
  let best = { vote, iou: iouOf(heldOut, vote, set) };
  for (const bias of hasBackground(set.settings) ? BACKGROUND_BIASES : []) {
    const biases = vote.postprocessing.biases.with(0, bias);
    const moved = { ...vote, postprocessing: { ...vote.postprocessing, biases } };
    const iou = iouOf(heldOut, moved, set);
    if (iou > best.iou + LEAST_GAIN) best = { vote: moved, iou };
  }
  return best;
}
