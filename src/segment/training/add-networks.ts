import type { Random } from "../../core/random.js";
import { sum } from "../../core/sum.js";
import { withScratch } from "../../kernels/memory.js";
import { compareTemperatures, temperatureErrors } from "../../regions/index.js";
import type { Source } from "../classifier.js";
import { evenlySpaced } from "../evenly-spaced.js";
import { hasOnlyStrokes, type Segmenter } from "../segmenter.js";
import { networkSource } from "../sources/network.js";
import type { Candidate, TrainingPlan } from "./candidates.js";
import { agreementOf, type Choice, chooseByMasks, chooseByStrokes } from "./choose.js";
import { withPseudoLabels } from "./pseudo-labels.js";
import { newNetworks, trainNetwork } from "./train-network.js";
import { modelFor, type TrainingImage } from "./training-image.js";
import { hasGroups, type TrainingSet } from "./training-set.js";
import { contextOf, type Voted, votedMask, voteOf, votersOf, withProbabilities } from "./validation.js";
import { type Augmentation, MIRRORED, UPRIGHT } from "./views.js";

/** The networks learn in two rounds of equal length, with these peak rates. */
const PEAK_RATES = [0.02, 0.012];
/** Enough to judge by, and a bound on the time that judging takes. */
const MOST_HELD_OUT_PIXELS = 10e6;
/** One unlabelled frame in this many is kept from the networks, to see how well they imitate their teacher. */
const UNSEEN_EVERY = 6;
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
  plan: TrainingPlan,
  random: Random,
  onProgress: (fraction: number) => void,
): Learned {
  const strokes = hasOnlyStrokes(set.settings);
  const { networks, steps } = newNetworks(set, plan.effort, random);
  // Mirrored views keep their x, so a network can still tell left from right. A regression could not.
  const views =
    augmentation.orientations.length > 1
      ? augmentation
      : { ...augmentation, orientations: [UPRIGHT, MIRRORED] };
  function trainRound(round: number, imagesFor: (fold: number) => readonly TrainingImage[]): void {
    for (const [fold, network] of networks.entries())
      trainNetwork(
        network,
        imagesFor(fold),
        views,
        { steps: Math.ceil(steps / 2), peakRate: PEAK_RATES[round] },
        random,
        (fraction) => onProgress((round + (fold + fraction) / networks.length) / 2),
      );
  }
  const { backbone } = candidates[0];
  const canTeach = (image: Voted) => !backbone || image.embedding !== undefined;
  const unlabelled = set.unlabelled.filter(canTeach);
  const unseen = backbone ? evenlySpaced(unlabelled, unlabelled.length / UNSEEN_EVERY) : [];
  const partly = set.images.filter((image) => canTeach(image) && isPartlyLabelled(image));
  const taught = [...partly, ...unlabelled.filter((image) => !unseen.includes(image))];
  function withVotes(images: readonly Voted[], { candidate, vote }: Choice): Voted[] {
    const source = networkSource(networks);
    const voted = vote.share < 1 ? withProbabilities(images, "network", () => source, set) : [...images];
    return candidate
      ? withProbabilities(voted, "cascade", () => contextOf(candidate.cascade.whole), set)
      : voted;
  }
  function labelledBy(teacher: Choice): TrainingImage[] {
    const pseudo = withVotes(taught, teacher).map((image) => withPseudoLabels(image, teacher.vote, set));
    const people = [
      ...set.images.filter((image) => !partly.includes(image)),
      ...pseudo.slice(0, partly.length),
    ];
    // People's labels fill at least half of the views.
    const repeats = Math.max(1, Math.round((taught.length - partly.length) / people.length));
    return [
      ...new Array<TrainingImage[]>(strokes ? 1 : repeats).fill(people).flat(),
      ...pseudo.slice(partly.length),
    ];
  }

  withScratch(() => {
    const images = strokes ? labelledBy({ candidate: candidates[0], vote: voteOf(1, set) }) : set.images;
    trainRound(0, (fold) => images.filter((image) => image.fold !== fold));
  });
  const sources = networks.map((network) => networkSource([network]));
  const held = set.images.filter((image) => canTeach(image) && image.fold in networks);
  const most = (held.length * MOST_HELD_OUT_PIXELS) / sum(held.map(({ frame }) => frame.values.length));
  const heldOut = withProbabilities(
    evenlySpaced(held, Math.ceil(most || 0)),
    "network",
    (image) => modelFor(sources, image),
    set,
  );
  const judged = !strokes && heldOut.length > 0;
  const { teacher, withoutBackbone } = (judged ? chooseByMasks : chooseByStrokes)(heldOut, candidates, set);
  const images = labelledBy(teacher);
  trainRound(1, () => images);

  const agreement =
    teacher.candidate?.backbone && unseen.length > 0
      ? agreementOf(
          [teacher, withoutBackbone].map((choice) =>
            withVotes(unseen, choice).map((image) => votedMask(image, choice.vote, set)),
          ),
        )
      : null;
  const {
    candidate,
    vote,
    iou = null,
    masks = [],
  } = plan.teacherOnly || (agreement ?? 0) >= ENOUGH_AGREEMENT ? withoutBackbone : teacher;
  const { voters, regression } = votersOf<Source | undefined>(
    vote,
    candidate && contextOf(candidate.cascade.whole),
    networkSource(networks),
    set,
  );
  const differences =
    set.settings.unit === "celsius"
      ? masks.flatMap((mask, i) => compareTemperatures({ ...heldOut[i], mask }))
      : [];
  const { classes, seenClasses } = set.settings;
  return {
    sources: voters as Source[],
    regression,
    postprocessing: vote.postprocessing,
    heldOutIoU: iou,
    training: {
      heldOut: judged ? heldOut.length : 0,
      isQuick: plan.effort.mostNetworks === 1,
      byGroup: hasGroups(set.images),
      unlabelled: taught.length - partly.length,
      backbone: backbone
        ? { iouWith: teacher.iouWithBackbone ?? null, iouWithout: withoutBackbone.iou ?? null, agreement }
        : null,
      errors: temperatureErrors(differences, { classes: seenClasses.map((index) => classes[index]) }),
    },
  };
}

function isPartlyLabelled({ areas, width, height }: TrainingImage): boolean {
  return hasOnlyStrokes({ labelledShare: sum(areas) / (width * height) });
}
