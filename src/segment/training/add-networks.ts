import { evenlySpaced } from "../../core/evenly-spaced.js";
import type { Random } from "../../core/random.js";
import { sum } from "../../core/sum.js";
import { withScratch } from "../../kernels/memory.js";
import { scoreMasks } from "../../labels/index.js";
import { compareTemperatures, type TemperatureErrors, temperatureErrors } from "../../regions/index.js";
import type { Classifier } from "../classifier.js";
import { hasOnlyStrokes, type Segmenter } from "../segmenter.js";
import { networkSource } from "../sources/network.js";
import type { TrainingPlan } from "./candidates.js";
import { type Choice, choose, masksOf, uses } from "./choose.js";
import type { CrossFitted } from "./fit-regression.js";
import { splitForTeaching, withPseudoLabels } from "./pseudo-labels.js";
import { newNetworks, trainNetwork } from "./train-network.js";
import type { TrainingImage } from "./training-image.js";
import { type ExampleImage, hasGroups, type TrainingSet } from "./training-set.js";
import { type Augmentation, MIRRORED, UPRIGHT } from "./views.js";
import { voteOf } from "./vote.js";

/** The networks learn in two rounds of equal length, with these peak rates. */
const PEAK_RATES = [0.02, 0.012];
/** Enough to judge by, and a bound on the time that judging takes. */
const MOST_HELD_OUT_PIXELS = 10e6;
/** Networks whose masks have this IoU with the whole vote's can do without the backbone. At 0.9 it still adds 0.02. */
const ENOUGH_AGREEMENT = 0.93;
/** From this held-out IoU on, the mean of several networks gains too little over one to be worth their time. */
const NEARLY_PERFECT = 0.95;

type Learned = Pick<Segmenter, "sources" | "regression" | "heldOutIoU" | "training">;

/**
 * Trains the networks, and chooses which cascade to keep beside them.
 *
 * In the first round, network f learns without fold f, as cascade f did. Those folds then show which vote is
 * best. That vote labels what people have not, and in the second round the networks learn from everything.
 */
export function addNetworks(
  set: TrainingSet,
  cascades: readonly CrossFitted<Classifier>[],
  augmentation: Augmentation,
  { effort, teacherOnly }: TrainingPlan,
  random: Random,
  onProgress: (fraction: number) => void,
): Learned {
  const strokes = hasOnlyStrokes(set.settings);
  const backbone = uses({ cascade: cascades[0] }, "backbone");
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
  // A teacher labels a rim as a class of its own.
  const labelledBy = (cascade?: CrossFitted<Classifier>, isAlone = false) =>
    withPseudoLabels(
      split,
      voteOf(cascade?.whole, isAlone ? undefined : networkSource(networks), set, []),
      set,
    );

  // Strokes alone would leave the networks to guess where outlines run.
  withScratch(() => trainRound(0, strokes ? labelledBy(cascades[0], true) : set.images));
  const heldOut = heldOutOf(set, networks.length, backbone);
  const isJudged = !strokes && heldOut.length > 0;
  const byFold = networks.map((network) => networkSource([network]));
  const { teacher, best, withoutBackbone } = choose(heldOut, cascades, byFold, set);
  const taught = labelledBy(teacher.cascade);
  if (isJudged && withoutBackbone.iou >= NEARLY_PERFECT) networks.length = 1;
  trainRound(1, taught);

  const trained = networkSource(networks);
  const classifierOf = ({ cascade }: Choice) => voteOf(cascade?.whole, trained, set);
  const [reference, imitations] = [best, withoutBackbone].map((choice) =>
    masksOf(uses(best, "backbone") ? split.unseen : [], () => classifierOf(choice), set),
  );
  const agreement = scoreMasks(imitations.map((mask, i) => ({ mask, labels: reference[i] }))).iou;
  const kept = teacherOnly || (agreement ?? 0) >= ENOUGH_AGREEMENT ? withoutBackbone : best;
  const iouOf = ({ iou }: Choice) => (isJudged ? iou : null);
  return {
    ...classifierOf(kept),
    heldOutIoU: iouOf(kept),
    training: {
      heldOut: isJudged ? heldOut.length : 0,
      byGroup: hasGroups(set.images),
      isQuick: effort.mostNetworks === 1,
      unlabelled: split.unlabelled.length,
      backbone: backbone ? { iouWith: iouOf(teacher), iouWithout: iouOf(withoutBackbone), agreement } : null,
      errors: isJudged ? errorsInDegrees(heldOut, kept, set) : [],
    },
  };
}

/** The images that every cascade can score, and that some network has not seen. */
function heldOutOf(set: TrainingSet, networks: number, needEmbeddings: boolean): ExampleImage[] {
  const images = set.images.filter(
    ({ fold, embedding }) => fold >= 0 && fold < networks && (embedding || !needEmbeddings),
  );
  const share = MOST_HELD_OUT_PIXELS / sum([1, ...images.map(({ frame }) => frame.values.length)]);
  return evenlySpaced(images, Math.ceil(share * images.length));
}

function errorsInDegrees(
  heldOut: readonly ExampleImage[],
  { masks }: Choice,
  set: TrainingSet,
): TemperatureErrors[] {
  const { unit, classes, seenClasses } = set.settings;
  if (unit !== "celsius") return [];
  const differences = heldOut.flatMap((image, i) => compareTemperatures({ ...image, mask: masks[i] }));
  return temperatureErrors(differences, { classes: seenClasses.map((index) => classes[index]) });
}
