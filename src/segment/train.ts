import { seededRandom } from "../core/random.js";
import { kernels } from "../kernels/instance.js";
import { withScratch } from "../kernels/memory.js";
import { startThreads } from "../kernels/threads.js";
import type { ClassNames } from "../labels/label-map.js";
import { meanStage, scoreCascade } from "./cascade/stage.js";
import { trainCascades } from "./cascade/train-cascade.js";
import type { Example } from "./checks.js";
import { familiarityOf, traitsOf } from "./confidence.js";
import { canvasOf, newPlanes } from "./features/canvas.js";
import { plainFinish } from "./finish.js";
import { SEGMENTER_FORMAT, SEGMENTER_VERSION, type Segmenter } from "./segmenter.js";
import { chooseFinish, heldOutIoU } from "./training/choose-finish.js";
import { FULL, LIVE, QUICK } from "./training/efforts.js";
import { forEachScene } from "./training/for-each-scene.js";
import { trainingSetOf } from "./training/training-set.js";
import { UPRIGHT } from "./training/views.js";

const ORIENTATIONS = [UPRIGHT];
const CASCADE_STRENGTH = 0.5;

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
export function trainSegmenter(given: readonly Example[], options: TrainOptions = {}): Segmenter {
  const { seed = 1, onProgress = () => {} } = options;
  const effort = options.live ? LIVE : options.quick ? QUICK : FULL;
  const random = seededRandom(seed);
  return withScratch(() => {
    startThreads();
    const { outline, examples, images } = trainingSetOf(given, options.classes, effort.mostPixels);
    const classes = outline.seenClasses.length;
    const folds = Math.min(effort.cascade.folds, images.length);
    const variation = { classes, orientations: ORIENTATIONS, strength: CASCADE_STRENGTH };
    const cascades = trainCascades(images, variation, { ...effort.cascade, folds }, random, (fraction) =>
      onProgress(0.9 * fraction, "fitting the cascade"),
    );

    const heldOut =
      folds < 2
        ? []
        : images.map((image, index) => ({
            ...image,
            labels: examples[index].labels,
            scores: newPlanes(image, classes),
          }));
    forEachScene(heldOut, (canvas, image, index) =>
      scoreCascade(canvas, image, cascades[index % folds], image.scores),
    );
    const finish = folds < 2 ? plainFinish(classes) : chooseFinish(heldOut, outline);
    const model: Segmenter = {
      format: SEGMENTER_FORMAT,
      version: SEGMENTER_VERSION,
      ...outline,
      heldOutIoU: folds < 2 ? null : heldOutIoU(heldOut, finish, outline),
      finish,
      familiarity: familiarityOf(images.map((image) => traitsOf(canvasOf(kernels(), image), image))),
      cascade: cascades[0].map((_, index) => meanStage(cascades.map((stages) => stages[index]))),
    };
    onProgress(1, "done");
    return model;
  });
}
