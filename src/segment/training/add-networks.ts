import type { Random } from "../../core/random.js";
import { sum } from "../../core/sum.js";
import { withScratch } from "../../kernels/memory.js";
import { scoreMasks } from "../../labels/index.js";
import { compareTemperatures, type TemperatureErrors, temperatureErrors } from "../../regions/index.js";
import type { Source } from "../classifier.js";
import { evenlySpaced } from "../evenly-spaced.js";
import type { Network } from "../network/u-net.js";
import { hasOnlyStrokes, type Segmenter } from "../segmenter.js";
import { networkSource } from "../sources/network.js";
import type { Candidate, TrainingPlan } from "./candidates.js";
import { type Choice, chooseByMasks, chooseByStrokes, type HeldOut } from "./choose.js";
import { splitForTeaching, withPseudoLabels } from "./pseudo-labels.js";
import { newNetworks, trainNetwork } from "./train-network.js";
import { modelFor, type TrainingImage } from "./training-image.js";
import { hasGroups, type TrainingSet } from "./training-set.js";
import { type Voted, votedMask, voteOf, votersOf, withProbabilities } from "./validation.js";
import { type Augmentation, MIRRORED, UPRIGHT } from "./views.js";

/** The networks learn in two rounds of equal length, with these peak rates. */
const PEAK_RATES = [0.02, 0.012];
/** Enough to judge by, and a bound on the time that judging takes. */
const MOST_HELD_OUT_PIXELS = 10e6;
/** Networks whose masks have this IoU with their teacher's can do without it. */
const ENOUGH_AGREEMENT = 0.9;

type Learned = Pick<Segmenter, "sources" | "regression" | "postprocessing" | "heldOutIoU" | "training">;

/**
 * Trains the networks, and chooses which cascade to keep beside them.
 *
 * In the first round, network f learns without fold f, as cascade f did. Those folds then show which vote is
 * best. That vote labels what people have not, and in the second round the networks learn from everything.
 */
export function addNetworks(
  set: TrainingSet,
  candidates: readonly Candidate[],
  augmentation: Augmentation,
  { effort, teacherOnly }: TrainingPlan,
  random: Random,
  onProgress: (fraction: number) => void,
): Learned {
  const strokes = hasOnlyStrokes(set.settings);
  const { backbone } = candidates[0];
  const split = splitForTeaching(set, backbone);
  const { networks, steps } = newNetworks(set, effort, random);
  // Mirrored views keep their x, so a network can still tell left from right. A regression could not.
  const views =
    augmentation.orientations.length > 1
      ? augmentation
      : { ...augmentation, orientations: [UPRIGHT, MIRRORED] };
  function trainRound(round: 0 | 1, images: readonly TrainingImage[]): void {
    const schedule = { steps: Math.ceil(steps / 2), peakRate: PEAK_RATES[round] };
    for (const [fold, network] of networks.entries()) {
      const seen = round === 0 ? images.filter((image) => image.fold !== fold) : images;
      trainNetwork(network, seen, views, schedule, random, (done) =>
        onProgress((round + (fold + done) / networks.length) / 2),
      );
    }
  }
  const labelledBy = (teacher: Choice) =>
    withPseudoLabels(split, (images) => withVotes(images, teacher, networks, set), teacher.vote, set);

  // Strokes alone would leave the networks to guess where outlines run.
  withScratch(() =>
    trainRound(0, strokes ? labelledBy({ candidate: candidates[0], vote: voteOf(1, set) }) : set.images),
  );
  const heldOut = heldOutOf(set, networks, backbone);
  const judged = !strokes && heldOut.length > 0;
  const { teacher, best, withoutBackbone } = (judged ? chooseByMasks : chooseByStrokes)(
    heldOut,
    candidates,
    set,
  );
  trainRound(1, labelledBy(teacher));

  const masksOf = (choice: Choice) =>
    withVotes(split.unseen, choice, networks, set).map((image) => votedMask(image, choice.vote, set));
  const [reference, imitations] = best.candidate?.backbone ? [best, withoutBackbone].map(masksOf) : [[], []];
  const agreement = scoreMasks(imitations.map((mask, i) => ({ mask, labels: reference[i] }))).iou;
  const kept = teacherOnly || (agreement ?? 0) >= ENOUGH_AGREEMENT ? withoutBackbone : best;
  const { voters, regression } = votersOf(
    kept.vote,
    kept.candidate?.whole as Source,
    networkSource(networks),
    set,
  );
  return {
    sources: voters,
    regression,
    postprocessing: kept.vote.postprocessing,
    heldOutIoU: kept.iou ?? null,
    training: {
      heldOut: judged ? heldOut.length : 0,
      byGroup: hasGroups(set.images),
      isQuick: effort.mostNetworks === 1,
      unlabelled: split.unlabelled.length,
      backbone: backbone
        ? { iouWith: teacher.iou ?? null, iouWithout: withoutBackbone.iou ?? null, agreement }
        : null,
      errors: errorsInDegrees(kept, set),
    },
  };
}

/** The images with the probabilities of the voters that have a say. */
function withVotes(
  images: readonly Voted[],
  { candidate, vote }: Choice,
  networks: readonly Network[],
  set: TrainingSet,
): Voted[] {
  const source = networkSource(networks);
  const voted = vote.share < 1 ? withProbabilities(images, "network", () => source, set) : [...images];
  return candidate ? withProbabilities(voted, "cascade", () => candidate.whole, set) : voted;
}

/** The images that every candidate can score, each with the probabilities of the network that has not seen it. */
function heldOutOf(set: TrainingSet, networks: readonly Network[], needEmbeddings: boolean): HeldOut {
  const images = set.images.filter(
    ({ fold, embedding }) => fold in networks && (embedding || !needEmbeddings),
  );
  const share = MOST_HELD_OUT_PIXELS / sum([1, ...images.map(({ frame }) => frame.values.length)]);
  const sources = networks.map((network) => networkSource([network]));
  return withProbabilities(
    evenlySpaced(images, Math.ceil(share * images.length)),
    "network",
    (image) => modelFor(sources, image),
    set,
  );
}

function errorsInDegrees({ heldOut = [], vote }: Choice, set: TrainingSet): TemperatureErrors[] {
  const { unit, classes, seenClasses } = set.settings;
  if (unit !== "celsius") return [];
  const differences = heldOut.flatMap((image) =>
    compareTemperatures({ ...image, mask: votedMask(image, vote, set) }),
  );
  return temperatureErrors(differences, { classes: seenClasses.map((index) => classes[index]) });
}
