import { type Classifier, classify, findSource, type Source } from "../classifier.js";
import { forEachImage, newPlanes, type Plane } from "../image/canvas.js";
import type { WorkingImage } from "../image/working-image.js";
import { weightedVote } from "../regression.js";
import type { NetworkSource } from "../sources/network.js";
import type { TrainingSet } from "./training-set.js";

/** The log-odds of a class that all voters are sure of. */
export const TOTAL_WEIGHT = 5;
/** Only a cascade sees degrees, so with them it must be able to outvote the others. */
const WEIGHT_OF_DEGREES = 4;

/**
 * The classifier in which a cascade, the probe that it stands on, and the networks each have one vote. They err
 * in different places. Weights that were fitted on a few held-out images did worse than equal ones.
 */
export function voteOf(
  cascade: Classifier | undefined,
  networks: NetworkSource | undefined,
  { classes, settings }: TrainingSet,
  rimmed = settings.objects?.rimmed,
): Classifier {
  const probe = cascade && findSource(cascade, "backbone");
  const voters: (Source | undefined)[] = [
    cascade && { name: "context", classifier: cascade, filtered: false },
    probe && { ...probe, filtered: false },
    networks,
  ];
  const sources = voters.filter((source) => source !== undefined);
  const first = cascade && findSource(cascade, "temperature") ? WEIGHT_OF_DEGREES : 1;
  const unit = TOTAL_WEIGHT / (first + sources.length - 1);
  const weights = sources.map((_, i) => unit * (i === 0 ? first : 1));
  return { sources, regression: weightedVote(weights, classes, rimmed) };
}

/** For each image, the log-odds of the classifier that is given for it. They lie in scratch memory. */
export function scoreImages<T extends WorkingImage>(
  images: readonly T[],
  classifierFor: (image: T) => Classifier,
  { classes }: TrainingSet,
): Plane[] {
  const scores = images.map((image) => newPlanes(image, classes));
  forEachImage(images, (canvas, image, i) =>
    classify({ canvas, image, classes }, classifierFor(image), scores[i]),
  );
  return scores;
}
