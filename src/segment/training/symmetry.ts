import { type Random, seededRandom } from "../../core/random.js";
import { withScratch } from "../../kernels/memory.js";
import { totalsOf } from "../cascade/sample-pixels.js";
import { scoreCascade } from "../cascade/stage.js";
import { trainCascades } from "../cascade/train-cascade.js";
import { copyPlanes } from "../features/canvas.js";
import { modelFor } from "./folds.js";
import { forEachScene } from "./for-each-scene.js";
import { drawScoredViews } from "./scored-views.js";
import type { TrainingImage } from "./training-image.js";
import { EVERY_ORIENTATION, type Orientation, UPRIGHT } from "./views.js";

const PROBE = { stages: 1, pixels: 500_000, rows: 6_000, penalties: [0.02] };
const HALF_TURN: Orientation = [-1, 0, 0, -1];
/** Where direction matters, turning multiplies the error; where it does not, only chance changes it. */
const MOST_ERROR_RATIO = 1.22;

/**
 * Whether the labels hold however the image is turned, as for a view from above. A small regression learns from
 * upright views, and is tried on other images both upright and turned half round.
 */
export function orientationsOf(
  images: readonly TrainingImage[],
  classes: number,
  folds: number,
  random: Random,
): readonly Orientation[] {
  const variation = (orientation: Orientation) => ({ classes, orientations: [orientation], strength: 0.3 });
  const cascades = trainCascades(images, variation(UPRIGHT), { ...PROBE, folds }, random, () => {});
  const seed = random() * 2 ** 32;
  const [upright, turned] = [UPRIGHT, HALF_TURN].map((orientation) =>
    withScratch(() => {
      const views = drawScoredViews(images, variation(orientation), PROBE.pixels, seededRandom(seed));
      forEachScene(views, (canvas, scored) => {
        const scores = scoreCascade(canvas, scored, modelFor(cascades, scored.fold));
        copyPlanes(canvas, scored.scores, scores, classes);
      });
      const { error, area } = totalsOf(views, classes);
      return error / area;
    }),
  );
  return turned < MOST_ERROR_RATIO * upright ? EVERY_ORIENTATION : [UPRIGHT];
}
