import { type LabelMap, scoreMasks } from "../../labels/index.js";
import type { Candidate } from "./candidates.js";
import { modelFor } from "./training-image.js";
import type { ExampleImage, TrainingSet } from "./training-set.js";
import {
  contextOf,
  iouOf,
  type Vote,
  type Voted,
  votedMask,
  voteOf,
  withBestThreshold,
  withProbabilities,
} from "./validation.js";

/** A cascade, or none, and how it votes with the networks. */
export interface Choice {
  readonly candidate?: Candidate;
  readonly vote: Vote;
  /** On the held-out images, where those have whole masks. */
  readonly iou?: number;
  readonly masks?: readonly LabelMap[];
}

export interface Choices {
  /** The best of all. */
  readonly teacher: Choice & { readonly iouWithBackbone?: number };
  readonly withoutBackbone: Choice;
}

type HeldOut = readonly (ExampleImage & Voted)[];

/**
 * The held-out IoU that each part must add in order to be kept. A cascade costs some time. The backbone costs
 * much more, and a download. Degrees make a model fail on a warmer day, and refuse plain pictures.
 */
const LEAST_GAINS = { cascade: 0.005, backbone: 0.01, degrees: 0.06 };
/** The cascade's shares of the vote, with what each must gain over an equal share: few images cannot vouch for less. */
const SHARES = [
  { share: 0.5, leastGain: 0 },
  { share: 0.25, leastGain: 0.005 },
  { share: 0.8, leastGain: 0.01 },
];

function leastGainOf({ backbone, degrees }: Candidate): number {
  return LEAST_GAINS.cascade + (backbone ? LEAST_GAINS.backbone : 0) + (degrees ? LEAST_GAINS.degrees : 0);
}

function withCascade(heldOut: HeldOut, { cascade }: Candidate, set: TrainingSet): HeldOut {
  return withProbabilities(heldOut, "cascade", (image) => contextOf(modelFor(cascade.byFold, image)), set);
}

function bestOf<T extends { readonly merit: number }>(options: readonly T[]): T {
  return options.reduce((best, option) => (option.merit > best.merit ? option : best));
}

/** By the IoU on held-out images. */
export function chooseByMasks(heldOut: HeldOut, candidates: readonly Candidate[], set: TrainingSet): Choices {
  function tried(images: HeldOut, share: number, leastGain: number, candidate?: Candidate) {
    const { vote, iou } = withBestThreshold(images, voteOf(share, set), set);
    return { images, candidate, vote, iou, merit: iou - leastGain };
  }
  const options = [
    tried(heldOut, 0, 0),
    ...candidates.map((candidate) => {
      const images = withCascade(heldOut, candidate, set);
      return bestOf(
        SHARES.map(({ share, leastGain }) =>
          tried(images, share, leastGain + leastGainOf(candidate), candidate),
        ),
      );
    }),
  ];
  const [teacher, withoutBackbone] = [options, options.filter(({ candidate }) => !candidate?.backbone)]
    .map(bestOf)
    .map((best) => ({ ...best, masks: best.images.map((image) => votedMask(image, best.vote, set)) }));
  const iouWithBackbone = Math.max(
    0,
    ...options.filter(({ candidate }) => candidate?.backbone).map(({ iou }) => iou),
  );
  return { teacher: { ...teacher, iouWithBackbone }, withoutBackbone };
}

/** Strokes do not show where an outline runs, so they settle only whether degrees are needed. */
export function chooseByStrokes(
  heldOut: HeldOut,
  candidates: readonly Candidate[],
  set: TrainingSet,
): Choices {
  const { backbone } = candidates[0];
  // Only a cascade sees degrees, so with them it must be able to outvote the networks.
  const shareOf = ({ degrees }: Candidate) => (degrees ? 0.8 : 0.5);
  const teacher = bestOf(
    candidates
      .filter((candidate) => candidate.backbone === backbone)
      .map((candidate) => {
        const vote = voteOf(shareOf(candidate), set);
        return {
          candidate,
          vote,
          merit: iouOf(withCascade(heldOut, candidate, set), vote, set) - leastGainOf(candidate),
        };
      }),
  );
  const plain = candidates.find((candidate) => !candidate.backbone && candidate.degrees);
  return {
    teacher,
    withoutBackbone: !backbone
      ? teacher
      : teacher.candidate.degrees
        ? { ...teacher, candidate: plain }
        : { vote: voteOf(0, set) },
  };
}

/** The pooled IoU of one list of masks against another. */
export function agreementOf([reference, masks]: readonly LabelMap[][]): number {
  return scoreMasks(masks.map((mask, i) => ({ mask, labels: reference[i] }))).iou ?? 1;
}
