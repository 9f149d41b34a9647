import { seededRandom } from "../../core/random.js";
import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { startThreads } from "../../kernels/threads.js";
import type { ClassNames } from "../../labels/index.js";
import { checkEmbeddings, type Example, type Unlabelled } from "../checks.js";
import { familiarityOf, traitsOf } from "../confidence.js";
import { canvasOf } from "../image/canvas.js";
import { SEGMENTER_FORMAT, SEGMENTER_VERSION, type Segmenter } from "../segmenter.js";
import { addNetworks } from "./add-networks.js";
import { trainCandidates, trainLive } from "./candidates.js";
import { type Effort, effortOf } from "./effort.js";
import { surveyOf, trainingSetOf } from "./training-set.js";
import { chooseAugmentation } from "./trials.js";

export interface TrainOptions {
  /** Names by class index. Default: `background`, `class 1`, … */
  readonly classes?: ClassNames;
  /** Seconds instead of minutes, and less accurate. Default false. */
  readonly quick?: boolean;
  /** A smaller model with no network and no held-out check, made in a fraction of a second. Default false. */
  readonly live?: boolean;
  /** Frames of the same kind without labels. The regressions label them, and the network learns from that. */
  readonly unlabelled?: readonly Unlabelled[];
  /** Whether embeddings serve in training only, so that the model never needs the backbone. Default false. */
  readonly teacherOnly?: boolean;
  /** The same examples and seed give the same model. Default 1. */
  readonly seed?: number;
  readonly onProgress?: (fraction: number, phase: string) => void;
}

/** Of the time, for progress. */
const REGRESSIONS_SHARE = 0.1;

/** Learns from labelled frames which class each pixel belongs to. It is synchronous, and uses all cores. */
export function trainSegmenter(examples: readonly Example[], options: TrainOptions = {}): Segmenter {
  return trainWithEffort(examples, options, effortOf(options));
}

export function trainWithEffort(
  examples: readonly Example[],
  options: TrainOptions,
  effort: Effort,
): Segmenter {
  const { seed = 1, unlabelled = [], teacherOnly = false, onProgress = () => {} } = options;
  const random = seededRandom(seed);
  const isLive = effort.networkSteps === 0;
  const survey = surveyOf(examples, options.classes, effort.mostPixels);
  checkEmbeddings([...examples, ...unlabelled]);
  return withScratch(() => {
    startThreads();
    const set = trainingSetOf(survey, isLive ? [] : unlabelled, {
      folds: effort.cascade.folds,
      rims: !isLive,
    });
    onProgress(0, "fitting the regressions");
    const augmentation = chooseAugmentation(set, random);
    const plan = { effort, teacherOnly };
    const learned = isLive
      ? {
          heldOutIoU: null,
          ...trainLive(set, augmentation, plan, random),
        }
      : addNetworks(
          set,
          trainCandidates(set, augmentation, effort, random),
          augmentation,
          plan,
          random,
          (fraction) =>
            onProgress(REGRESSIONS_SHARE + (1 - REGRESSIONS_SHARE) * fraction, "training the network"),
        );
    onProgress(1, "done");
    return {
      format: SEGMENTER_FORMAT,
      version: SEGMENTER_VERSION,
      ...set.settings,
      familiarity: familiarityOf(set.images.map((image) => traitsOf(canvasOf(kernels(), image), image))),
      ...learned,
    };
  });
}
