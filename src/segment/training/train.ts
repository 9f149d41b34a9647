import { seededRandom } from "../../core/random.js";
import { sum } from "../../core/sum.js";
import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { startThreads } from "../../kernels/threads.js";
import type { ClassNames } from "../../labels/index.js";
import type { Example } from "../checks.js";
import type { Classifier, ContextSource } from "../classifier.js";
import { familiarityOf, traitsOf } from "../confidence.js";
import { canvasOf } from "../image/canvas.js";
import { MOST_PIXELS } from "../image/working-scale.js";
import { architectureOf } from "../network/layers.js";
import { noPostprocessing } from "../postprocess.js";
import { weightedVote } from "../regression.js";
import { hasOnlyStrokes, SEGMENTER_FORMAT, SEGMENTER_VERSION, type Segmenter } from "../segmenter.js";
import { networkSource } from "../sources/network.js";
import { type CascadePlan, trainCascade } from "./train-cascade.js";
import { newNetwork, trainNetwork } from "./train-network.js";
import { classAreas, modelFor } from "./training-image.js";
import { TINY_SHARE, trainingSetOf } from "./training-set.js";
import { chooseOrientations } from "./trials.js";
import { voteOf, withBestThreshold, withVotes } from "./validation.js";
import { MIRRORED, UPRIGHT } from "./views.js";

export interface TrainOptions {
  /** Names by class index. Default: `background`, `class 1`, … */
  readonly classes?: ClassNames;
  /** Seconds instead of minutes, and less accurate. Default false. */
  readonly quick?: boolean;
  /** A smaller model with no network and no held-out check, made in a fraction of a second. Default false. */
  readonly live?: boolean;
  /** The same examples and seed give the same model. Default 1. */
  readonly seed?: number;
  readonly onProgress?: (fraction: number, phase: string) => void;
}

/** How much work training does. It is counted in pixels and steps, never in seconds, so that a model can be made again. */
export interface Effort {
  readonly mostPixels: number;
  readonly cascade: CascadePlan;
  /** 0 for no network. */
  readonly networkSteps: number;
}

export const LIVE: Effort = {
  mostPixels: 320 * 240,
  cascade: { stages: 2, folds: 1, pixels: 220_000, rows: 4_000, penalty: 0.01 },
  networkSteps: 0,
};
const QUICK: Effort = {
  mostPixels: MOST_PIXELS,
  cascade: { stages: 2, folds: 3, pixels: 1.5e6, rows: 16_000, penalty: 0.01 },
  networkSteps: 400,
};
const FULL: Effort = { ...QUICK, networkSteps: 15_000 };

/** A regression cannot follow the distortions that a network needs, so as not to learn the images by heart. */
const CASCADE_STRENGTH = 0.5;
const NETWORK_STRENGTH = 1.4;
/** The channels of the network's levels, from the finest, in blocks of eight. */
const WIDE = [1, 2, 4, 4, 4];
/** Tiny regions have little shape to learn, and need every pixel. */
const SLIM = [1, 1, 1, 2];

/** Learns from labelled frames which class each pixel belongs to. It is synchronous, and uses all cores. */
export function trainSegmenter(examples: readonly Example[], options: TrainOptions = {}): Segmenter {
  return trainWithEffort(examples, options, options.live ? LIVE : options.quick ? QUICK : FULL);
}

export function trainWithEffort(
  examples: readonly Example[],
  options: TrainOptions,
  effort: Effort,
): Segmenter {
  const { seed = 1, onProgress = () => {} } = options;
  const random = seededRandom(seed);
  return withScratch(() => {
    startThreads();
    const set = trainingSetOf(examples, options.classes, { ...effort, ...effort.cascade });
    const { settings, images, classes, folds } = set;
    const model = {
      format: SEGMENTER_FORMAT,
      version: SEGMENTER_VERSION,
      ...settings,
      familiarity: familiarityOf(images.map((image) => traitsOf(canvasOf(kernels(), image), image))),
    } as const;
    const orientations = chooseOrientations(set, random);
    const cascade = trainCascade(
      images,
      { classes, orientations, strength: CASCADE_STRENGTH },
      { ...effort.cascade, folds },
      random,
    );
    if (effort.networkSteps === 0)
      return { ...model, heldOutIoU: null, postprocessing: noPostprocessing(classes), ...cascade.whole };

    const areas = classAreas(images);
    const widths = Math.max(...areas) > (1 - TINY_SHARE) * sum(areas) ? SLIM : WIDE;
    const network = newNetwork(
      architectureOf(widths, classes),
      areas.map((area) => Math.log(area / sum(areas))),
      random,
    );
    const augmentation = {
      classes,
      orientations: orientations.length > 1 ? orientations : [UPRIGHT, MIRRORED],
      strength: NETWORK_STRENGTH,
    };
    const steps = effort.networkSteps / 2;
    const contextOf = (classifier: Classifier): ContextSource => ({
      name: "context",
      classifier,
      filtered: false,
    });

    trainNetwork(
      network,
      images.filter(({ fold }) => fold !== 0),
      augmentation,
      { steps, peakRate: 0.02 },
      random,
      (fraction) => onProgress(fraction / 2, "training the network"),
    );
    const heldOut = withVotes(
      images.filter(({ fold }) => fold === 0),
      classes,
      (image) => ({ cascade: contextOf(modelFor(cascade.byFold, image)), network: networkSource([network]) }),
    );
    const { vote, iou } =
      heldOut.length === 0 || hasOnlyStrokes(settings)
        ? { vote: voteOf(0.5, classes), iou: null }
        : [0, 0.5, 1]
            .map((share) => withBestThreshold(heldOut, voteOf(share, classes), set))
            .reduce((a, b) => (b.iou > a.iou ? b : a));
    trainNetwork(network, images, augmentation, { steps, peakRate: 0.012 }, random, (fraction) =>
      onProgress((1 + fraction) / 2, "training the network"),
    );
    return {
      ...model,
      heldOutIoU: iou,
      postprocessing: vote.postprocessing,
      sources: [contextOf(cascade.whole), networkSource([network])],
      regression: weightedVote([vote.cascade, vote.network], classes),
    };
  });
}
