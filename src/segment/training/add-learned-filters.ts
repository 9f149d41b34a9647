import type { Random } from "../../core/random.js";
import type { Stage } from "../cascade/stage.js";
import { storeNetworks } from "../network/stored.js";

import type { Segmenter } from "../segmenter.js";
import type { TrainingImage } from "./anchors.js";
import { fitDecision } from "./fit-decision.js";
import { assess } from "./held-out.js";
import { newNetworks, teach } from "./learn-filters.js";

import type { TrainingSet } from "./training-set.js";
import { MIRRORED, UPRIGHT, type Variation } from "./views.js";

/** The share of a network's lessons that it takes before it meets its held-out images. */
const FIRST_COURSE = 0.5;
const PEAK_RATES = [0.02, 0.012];
const NETWORK_STRENGTH = 1.4;

/**
 * Network f first learns without fold f, as cascade f did. On that fold a regression learns how to weigh the
 * two, and the whole is assessed. Then the networks go on to learn from every image.
 */
export function addLearnedFilters(
  set: TrainingSet,
  cascades: readonly Stage[][],
  mild: Variation,
  pixels: number,
  random: Random,
  onProgress: (fraction: number) => void,
): Pick<Segmenter, "finish" | "heldOutIoU" | "learned"> {
  const { images } = set;

  const orientations = mild.orientations.length > 1 ? mild.orientations : [UPRIGHT, MIRRORED];
  const variation = { classes: mild.classes, orientations, strength: NETWORK_STRENGTH };
  const { networks, pace } = newNetworks(set, random);
  const course = (
    start: number,
    share: number,
    peakRate: number,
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

  course(0, FIRST_COURSE, PEAK_RATES[0], (fold) => images.filter((image) => image.fold !== fold));
  const decision = fitDecision(
    images.filter(({ fold }) => fold in networks),
    cascades,
    networks,
    mild,
    random,
  );
  const scorers = networks.map((network, fold) => ({
    cascade: cascades[fold],
    learned: { networks: storeNetworks([network]), decision },
  }));
  const verdict = assess(set, scorers);
  course(FIRST_COURSE, 1 - FIRST_COURSE, PEAK_RATES[1], () => images);
  return { ...verdict, learned: { networks: storeNetworks(networks), decision } };
}
