import { seededRandom } from "../core/random.js";
import { kernels } from "../kernels/instance.js";
import { withScratch } from "../kernels/memory.js";
import { startThreads } from "../kernels/threads.js";
import type { ClassNames } from "../labels/label-map.js";
import { meanStage } from "./cascade/stage.js";
import { trainCascades } from "./cascade/train-cascade.js";
import type { Example } from "./checks.js";
import { familiarityOf, traitsOf } from "./confidence.js";
import { canvasOf } from "./features/canvas.js";
import { hasOnlyStrokes, SEGMENTER_FORMAT, SEGMENTER_VERSION, type Segmenter } from "./segmenter.js";
import { addLearnedFilters } from "./training/add-learned-filters.js";
import { type Effort, FULL, LIVE, QUICK } from "./training/efforts.js";
import { assess } from "./training/held-out.js";
import { orientationsOf } from "./training/symmetry.js";
import { type TrainingSet, trainingSetOf } from "./training/training-set.js";
import { areGuessesSound, withGuesses } from "./training/try-guesses.js";
import { CASCADE_STRENGTH, UPRIGHT } from "./training/views.js";

export interface TrainOptions {
  /** Names by class index. Default: `background`, `class 1`, … */
  readonly classes?: ClassNames;
  /** Fixed features only: seconds instead of minutes. Default false. */
  readonly quick?: boolean;
  /** A smaller quick model with no held-out check, made in a fraction of a second. Default false. */
  readonly live?: boolean;
  /** The same examples and seed give the same model. Default 1. */
  readonly seed?: number;
  readonly onProgress?: (fraction: number, phase: string) => void;
}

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
  // Of the time, for progress.
  const cascadeShare = effort.networkPixels > 0 ? 0.04 : 0.85;
  return withScratch(() => {
    startThreads();
    const set = chooseTrainingSet(examples, options, effort);
    const { blueprint, images } = set;
    const classes = blueprint.seenClasses.length;
    const pixels = effort.cascade.pixels * (blueprint.scale.extremes ? effort.tinyClassFactor : 1);
    const plan = { ...effort.cascade, pixels, folds: set.folds };
    const orientations = plan.folds > 1 ? orientationsOf(images, classes, set.folds, random) : [UPRIGHT];
    const variation = { classes, orientations, strength: CASCADE_STRENGTH };
    const cascades = trainCascades(images, variation, plan, random, (fraction) =>
      onProgress(cascadeShare * fraction, "fitting the cascade"),
    );
    // Strokes hold little, and a network has soon learned it all.
    const networkPixels = effort.networkPixels / (hasOnlyStrokes(blueprint) ? 2.5 : 1);
    const verdict =
      networkPixels > 0
        ? addLearnedFilters(set, cascades, variation, networkPixels, random, (fraction) =>
            onProgress(cascadeShare + (1 - cascadeShare) * fraction, "learning filters"),
          )
        : assess(
            set,
            cascades.map((cascade) => ({ cascade })),
          );
    onProgress(1, "done");
    return {
      format: SEGMENTER_FORMAT,
      version: SEGMENTER_VERSION,
      ...blueprint,
      familiarity: familiarityOf(images.map((image) => traitsOf(canvasOf(kernels(), image), image))),
      ...verdict,
      cascade: cascades[0].map((_, index) => meanStage(cascades.map((stages) => stages[index]))),
    };
  });
}

/** A quick model gets no guessed labels: a cascade alone cannot fit both, and would follow them against the strokes. */
function chooseTrainingSet(
  examples: readonly Example[],
  { classes }: TrainOptions,
  effort: Effort,
): TrainingSet {
  const painted = trainingSetOf(examples, classes, effort);
  if (effort.networkPixels === 0 || !hasOnlyStrokes(painted.blueprint)) return painted;
  const grown = withGuesses(painted);
  return areGuessesSound(painted, grown) ? grown : painted;
}
