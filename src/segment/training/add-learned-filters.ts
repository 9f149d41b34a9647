import type { Random } from "../../core/random.js";
import type { Stage } from "../cascade/stage.js";
import { storeNetworks } from "../network/stored.js";
import type { Segmenter } from "../segmenter.js";
import { fitDecision } from "./fit-decision.js";
import { assess } from "./held-out.js";
import { newNetworks, teach } from "./learn-filters.js";
import type { TrainingImage } from "./training-image.js";
import type { TrainingSet } from "./training-set.js";
import { MIRRORED, NETWORK_STRENGTH, UPRIGHT, type Variation } from "./views.js";

// A network learns before it meets its held-out images, and after. `start` and `share` are fractions of all its lessons.
const FIRST_COURSE = { start: 0, share: 0.5, peakRate: 0.02 };
const SECOND_COURSE = { start: 0.5, share: 0.5, peakRate: 0.012 };

/**
 * Network f first learns without fold f, as cascade f did. On that fold a regression learns how to weigh the
 * two, and the whole is assessed. Then the networks go on to learn from every image.
 */
export function addLearnedFilters(
  set: TrainingSet,
  cascades: readonly Stage[][],
  cascadeVariation: Variation,
  pixels: number,
  random: Random,
  onProgress: (fraction: number) => void,
): Pick<Segmenter, "finish" | "heldOutIoU" | "learned"> {
  const { images } = set;
  const orientations =
    cascadeVariation.orientations.length > 1 ? cascadeVariation.orientations : [UPRIGHT, MIRRORED];
  const variation = { classes: cascadeVariation.classes, orientations, strength: NETWORK_STRENGTH };
  const { networks, pace } = newNetworks(set, random);
  const course = (
    { start, share, peakRate }: typeof FIRST_COURSE,
    imagesFor: (fold: number) => readonly TrainingImage[],
  ) => {
    for (const [fold, network] of networks.entries()) {
      const lessons = {
        images: imagesFor(fold),
        variation,
        pixels: (pace * pixels * share) / networks.length,
        peakRate,
      };
      teach(network, lessons, random, (fraction) =>
        onProgress(start + (share * (fold + fraction)) / networks.length),
      );
    }
  };

  course(FIRST_COURSE, (fold) => images.filter((image) => image.fold !== fold));
  const decision = fitDecision(
    images.filter(({ fold }) => fold in networks),
    cascades,
    networks,
    cascadeVariation,
    random,
  );
  const scorers = networks.map((network, fold) => ({
    cascade: cascades[fold],
    learned: { networks: storeNetworks([network]), decision },
  }));
  const verdict = assess(set, scorers);
  course(SECOND_COURSE, () => images);
  return { ...verdict, learned: { networks: storeNetworks(networks), decision } };
}
