import type { Random } from "../../core/random.js";
import { withScratch } from "../../kernels/memory.js";
import { fitStage } from "../cascade/fit-stage.js";
import type { Stage } from "../cascade/stage.js";
import { newPlanes } from "../features/canvas.js";
import type { Network } from "../network/encoder-decoder.js";
import { storeNetworks } from "../network/stored.js";
import { decisionFeatures, opinionsOf } from "../score-scene.js";
import type { Segmenter } from "../segmenter.js";
import type { TrainingImage } from "./anchors.js";
import { forEachScene } from "./for-each-scene.js";
import { assess } from "./held-out.js";
import { newNetworks, teach, WIDTHS } from "./learn-filters.js";
import { drawScoredViews } from "./scored-views.js";
import type { TrainingSet } from "./training-set.js";
import { MIRRORED, UPRIGHT, type Variation } from "./views.js";

/** The share of a network's lessons that it takes before it meets its held-out images. */
const FIRST_COURSE = 0.5;
const PEAK_RATES = [0.02, 0.012];
const NETWORK_STRENGTH = 1.2;
const DECISION = { folds: 1, pixels: 2e6, rows: 20_000, penalties: [0.02] };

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
  const folds = cascades.length;
  const orientations = mild.orientations.length > 1 ? mild.orientations : [UPRIGHT, MIRRORED];
  const variation = { classes: mild.classes, orientations, strength: NETWORK_STRENGTH };
  const networks = newNetworks(images, mild.classes, folds, random);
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
        pixels: (pixels * share) / networks.length,
        peakRate,
      };
      teach(network, lessons, random, (fraction) =>
        onProgress(start + (share * (fold + fraction)) / networks.length),
      );
    }
  };

  course(0, FIRST_COURSE, PEAK_RATES[0], (fold) =>
    images.filter((_, index) => folds === 1 || index % folds !== fold),
  );
  const decision = fitDecision(images, cascades, networks, mild, random);
  const scorers = networks.map((network, fold) => ({
    cascade: cascades[fold],
    learned: { networks: storeNetworks(WIDTHS, [network]), decision },
  }));
  const verdict = assess(set, scorers, folds);
  course(FIRST_COURSE, 1 - FIRST_COURSE, PEAK_RATES[1], () => images);
  return { ...verdict, learned: { networks: storeNetworks(WIDTHS, networks), decision } };
}

function fitDecision(
  images: readonly TrainingImage[],
  cascades: readonly Stage[][],
  networks: readonly Network[],
  variation: Variation,
  random: Random,
): Stage {
  const { classes } = variation;
  const folds = cascades.length;
  return withScratch(() => {
    const plan = { folds, pixels: (DECISION.pixels * folds) / networks.length };
    const views = drawScoredViews(images, variation, plan, random)
      .filter(({ fold }) => fold < networks.length)
      .map((view) => ({ ...view, opinions: [view.scores, newPlanes(view, classes)] }));
    forEachScene(views, (canvas, view) => {
      const opinions = opinionsOf(canvas, view, classes, cascades[view.fold], [networks[view.fold]]);
      for (const [index, scores] of opinions.entries())
        canvas.kernels.copyBytes(view.opinions[index], scores, 4 * canvas.pixels * classes);
    });
    const { stages } = fitStage(
      views,
      (canvas, view) => decisionFeatures(canvas, classes, view.opinions),
      { ...DECISION, classes },
      random,
    );
    return stages[0];
  });
}
