import { withScratch } from "../../kernels/memory.js";
import { copyPlanes, newPlanes } from "../features/canvas.js";
import { plainFinish } from "../finish.js";
import { scoreScene } from "../score-scene.js";
import { hasOnlyStrokes, type Scorer, type Segmenter } from "../segmenter.js";
import { chooseFinish, heldOutIoU, strokesFinish } from "./choose-finish.js";
import { forEachScene } from "./for-each-scene.js";
import type { TrainingSet } from "./training-set.js";

/** Enough to judge by, and a bound on the time that judging takes. */
const MOST_HELD_OUT_PIXELS = 4.5e6;

/**
 * Chooses the finish and measures the IoU. `scorers[fold]` has not seen that fold. Folds without a scorer are left out.
 */
export function assess(
  { blueprint, images, examples, folds }: TrainingSet,
  scorers: readonly Scorer[],
): Pick<Segmenter, "finish" | "heldOutIoU"> {
  const classes = blueprint.seenClasses.length;
  // Strokes cannot judge a finish.
  const strokes = hasOnlyStrokes(blueprint);
  const untried = strokes && scorers[0].learned ? strokesFinish(blueprint) : plainFinish(classes);
  if (folds < 2) return { finish: untried, heldOutIoU: null };
  return withScratch(() => {
    const unseen = [...images.keys()].filter((index) => images[index].fold in scorers);
    const pixels = unseen.reduce((total, index) => total + images[index].width * images[index].height, 0);
    const count = Math.min(unseen.length, Math.ceil((unseen.length * MOST_HELD_OUT_PIXELS) / pixels));
    const heldOut = Array.from({ length: count }, (_, i) => {
      const index = unseen[Math.floor((i * unseen.length) / count)];
      return {
        ...images[index],
        labels: examples[index].labels,
        scorer: scorers[images[index].fold],
        scores: newPlanes(images[index], classes),
      };
    });
    forEachScene(heldOut, (canvas, image) => {
      const { scores } = scoreScene(canvas, image, classes, image.scorer);
      copyPlanes(canvas, image.scores, scores, classes);
    });
    const finish = strokes ? untried : chooseFinish(heldOut, blueprint);
    return { finish, heldOutIoU: heldOutIoU(heldOut, finish, blueprint) };
  });
}
