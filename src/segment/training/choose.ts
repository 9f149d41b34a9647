import type { Candidate } from "./candidates.js";
import { modelFor } from "./training-image.js";
import type { ExampleImage, TrainingSet } from "./training-set.js";
import { iouOf, type Vote, type Voted, voteOf, withBestThreshold, withProbabilities } from "./validation.js";

export type HeldOut = readonly (ExampleImage & Voted)[];

/** A cascade, or none, and how it votes with the networks. */
export interface Choice {
  readonly candidate?: Candidate;
  readonly vote: Vote;
  /** Where held-out images have whole masks: those images with the voters' probabilities, and their IoU. */
  readonly heldOut?: HeldOut;
  readonly iou?: number;
}

export interface Choices {
  /** Labels what people have not. It uses the backbone if there is one, since that errs where the networks do not. */
  readonly teacher: Choice;
  /** The one that is most worth its cost, and the same among those that need no backbone. */
  readonly best: Choice;
  readonly withoutBackbone: Choice;
}

/**
 * The held-out IoU that a cascade must add in order to be kept, by its costliest source. Filters cost some time.
 * The backbone costs much more, and a download.
 */
const LEAST_GAINS = { filters: 0.005, backbone: 0.01 };
/** And what degrees must add to that: they make a model fail on a warmer day, and refuse plain pictures. */
const LEAST_GAIN_OF_DEGREES = 0.06;
/** The cascade's shares of the vote, with what each must gain over an equal share: few images cannot vouch for less. */
const SHARES = [
  { share: 0.5, leastGain: 0 },
  { share: 0.25, leastGain: 0.003 },
  { share: 0.8, leastGain: 0.01 },
];

function leastGainOf({ backbone, degrees }: Candidate): number {
  return LEAST_GAINS[backbone ? "backbone" : "filters"] + (degrees ? LEAST_GAIN_OF_DEGREES : 0);
}

function withCascade(heldOut: HeldOut, { byFold }: Candidate, set: TrainingSet): HeldOut {
  return withProbabilities(heldOut, "cascade", (image) => modelFor(byFold, image), set);
}

function bestOf<T extends { readonly merit: number }>(options: readonly T[]): T {
  return options.reduce((best, option) => (option.merit > best.merit ? option : best));
}

/** By the IoU on held-out images. */
export function chooseByMasks(images: HeldOut, candidates: readonly Candidate[], set: TrainingSet): Choices {
  function tried(heldOut: HeldOut, share: number, leastGain: number, candidate?: Candidate) {
    const { vote, iou } = withBestThreshold(heldOut, voteOf(share, set), set);
    return { heldOut, candidate, vote, iou, merit: iou - leastGain };
  }
  const options = [
    tried(images, 0, 0),
    ...candidates.map((candidate) => {
      const heldOut = withCascade(images, candidate, set);
      return bestOf(
        SHARES.map(({ share, leastGain }) =>
          tried(heldOut, share, leastGain + leastGainOf(candidate), candidate),
        ),
      );
    }),
  ];
  const bestWith = (backbone: boolean) =>
    bestOf(options.filter(({ candidate }) => Boolean(candidate?.backbone) === backbone));
  return {
    teacher: bestWith(candidates[0].backbone),
    best: bestOf(options),
    withoutBackbone: bestWith(false),
  };
}

/** Strokes do not show where an outline runs, so they settle only whether degrees are needed. */
export function chooseByStrokes(
  images: HeldOut,
  candidates: readonly Candidate[],
  set: TrainingSet,
): Choices {
  const { backbone } = candidates[0];
  // Only a cascade sees degrees, so with them it must be able to outvote the networks.
  const choiceOf = (candidate: Candidate) => ({
    candidate,
    vote: voteOf(candidate.degrees ? 0.8 : 0.5, set),
  });
  const cascades = candidates.filter(({ whole }) => whole.name === "context");
  const teacher = bestOf(
    cascades
      .filter((candidate) => candidate.backbone === backbone)
      .map(choiceOf)
      .map(({ candidate, vote }) => ({
        candidate,
        vote,
        merit: iouOf(withCascade(images, candidate, set), vote, set) - leastGainOf(candidate),
      })),
  );
  const probe = candidates.find((candidate) => !cascades.includes(candidate));
  if (!probe) return { teacher, best: teacher, withoutBackbone: teacher };
  if (!teacher.candidate.degrees)
    return { teacher, best: choiceOf(probe), withoutBackbone: { vote: voteOf(0, set) } };
  const [plain] = cascades.filter((candidate) => candidate.degrees && !candidate.backbone);
  return { teacher, best: teacher, withoutBackbone: choiceOf(plain) };
}
