import { type Random, seededRandom } from "../../core/random.js";
import { withScratch } from "../../kernels/memory.js";
import { classify } from "../classifier.js";
import { forEachImage } from "../image/canvas.js";
import { totalsOf } from "./sample-pixels.js";
import { trainCascade } from "./train-cascade.js";
import { modelFor } from "./training-image.js";
import type { TrainingSet } from "./training-set.js";
import { drawScoredViews, EVERY_ORIENTATION, type Orientation, UPRIGHT } from "./views.js";

const TRIAL = { stages: 1, pixels: 500_000, rows: 6_000, penalty: 0.02 };
const HALF_TURN: Orientation = [-1, 0, 0, -1];
/** Where direction matters, turning multiplies the error; where it does not, only chance changes it. */
const MOST_ERROR_RATIO = 1.22;

/**
 * Whether the labels hold however the image is turned, as for a view from above. A small regression learns from
 * upright views, and is tried on other images both upright and turned half round.
 */
export function chooseOrientations(
  { images, classes, folds }: TrainingSet,
  random: Random,
): readonly Orientation[] {
  if (folds < 2) return [UPRIGHT];
  const only = (orientation: Orientation) => ({ classes, orientations: [orientation], strength: 0.3 });
  const { byFold } = trainCascade(images, only(UPRIGHT), { ...TRIAL, folds }, random);
  const seed = random() * 2 ** 32;
  const [upright, turned] = [UPRIGHT, HALF_TURN].map((orientation) =>
    withScratch(() => {
      const views = drawScoredViews(images, only(orientation), TRIAL.pixels, seededRandom(seed));
      forEachImage(views, (canvas, image) =>
        classify({ canvas, image, classes }, modelFor(byFold, image), image.scores),
      );
      const { error, area } = totalsOf(views, classes);
      return error / area;
    }),
  );
  return turned < MOST_ERROR_RATIO * upright ? EVERY_ORIENTATION : [UPRIGHT];
}
