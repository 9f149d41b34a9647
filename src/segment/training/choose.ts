import { greatest } from "d3-array";
import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { type LabelMap, scoreMasks } from "../../labels/index.js";
import { type Classifier, findSource } from "../classifier.js";
import { canvasOf } from "../image/canvas.js";
import { enlargeToFrame } from "../image/resample.js";
import { shrinkFor } from "../image/working-scale.js";
import { adjustScores, maskOf } from "../postprocess.js";
import { hasOnlyStrokes } from "../segmenter.js";
import type { NetworkSource } from "../sources/network.js";
import type { CrossFitted } from "./fit-regression.js";
import { modelFor } from "./training-image.js";
import type { ExampleImage, FrameImage, TrainingSet } from "./training-set.js";
import { scoreImages, voteOf } from "./vote.js";

/** A cascade to vote beside the networks, or none, with the masks and IoU of that vote on held-out images. */
export interface Choice {
  readonly cascade?: CrossFitted<Classifier>;
  readonly masks: readonly LabelMap[];
  readonly iou: number;
}

export interface Choices {
  /** Labels what people have not. It uses the backbone if there is one, since that errs where the networks do not. */
  readonly teacher: Choice;
  /** The one that is most worth its cost, and the same among those that need no backbone. */
  readonly best: Choice;
  readonly withoutBackbone: Choice;
}

/**
 * The held-out IoU that a cascade must add in order to be kept. Filters alone seldom help a network, so a small
 * gain is chance. Degrees must add theirs on top: they make a model fail on a warmer day, and refuse plain pictures.
 */
const LEAST_GAINS = { backbone: 0.01, filters: 0.02, degrees: 0.06 };

export function uses({ cascade }: Pick<Choice, "cascade">, source: "backbone" | "temperature"): boolean {
  return cascade !== undefined && findSource(cascade.whole, source) !== undefined;
}

function meritOf(choice: Choice): number {
  if (!choice.cascade) return choice.iou;
  const leastGain = uses(choice, "backbone") ? LEAST_GAINS.backbone : LEAST_GAINS.filters;
  return choice.iou - leastGain - (uses(choice, "temperature") ? LEAST_GAINS.degrees : 0);
}

/** Scores each vote on the held-out images. `networks[f]` has not seen fold f. */
export function choose(
  heldOut: readonly ExampleImage[],
  cascades: readonly CrossFitted<Classifier>[],
  networks: readonly NetworkSource[],
  set: TrainingSet,
): Choices {
  // Strokes do not show where an outline runs, so they settle only whether a cascade needs degrees.
  const isJudged = !hasOnlyStrokes(set.settings) && heldOut.length > 0;
  function tried(cascade?: CrossFitted<Classifier>): Choice {
    const voteFor = (image: ExampleImage) =>
      voteOf(
        cascade && modelFor(cascade.byFold, image),
        isJudged ? modelFor(networks, image) : undefined,
        set,
      );
    const masks = isJudged || cascade ? masksOf(heldOut, voteFor, set) : [];
    const { iou } = scoreMasks(masks.map((mask, i) => ({ mask, labels: heldOut[i].labels })));
    return { cascade, masks, iou: iou ?? 0 };
  }
  const choices = [undefined, ...cascades].map(tried);
  const bestOf = (wanted: (choice: Choice) => boolean) => greatest(choices.filter(wanted), meritOf);
  const withBackbone = bestOf((choice) => uses(choice, "backbone"));
  const plain = bestOf((choice) => !uses(choice, "backbone") && (isJudged || !!choice.cascade)) as Choice;
  const teacher = withBackbone ?? plain;
  if (isJudged) return { teacher, best: bestOf(() => true) as Choice, withoutBackbone: plain };
  // Networks that the backbone has taught know more than the filters do, but they cannot see degrees.
  const withoutBackbone = withBackbone && !uses(plain, "temperature") ? choices[0] : plain;
  return { teacher, best: teacher, withoutBackbone };
}

/** At the frames' full size. */
export function masksOf<T extends FrameImage>(
  images: readonly T[],
  classifierFor: (image: T) => Classifier,
  set: TrainingSet,
): LabelMap[] {
  const { seenClasses, scale, postprocessing } = set.settings;
  return withScratch(() =>
    scoreImages(images, classifierFor, set).map((scores, i) =>
      withScratch(() => {
        const { frame, level } = images[i];
        const adjusted = adjustScores(canvasOf(kernels(), images[i]), scores, level, postprocessing);
        const enlarged = enlargeToFrame(adjusted, seenClasses.length, frame, shrinkFor(scale, frame));
        return maskOf(enlarged, frame, postprocessing);
      }),
    ),
  );
}
