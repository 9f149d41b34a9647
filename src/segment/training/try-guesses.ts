import { seededRandom } from "../../core/random.js";
import { trainCascades } from "../cascade/train-cascade.js";
import { assess } from "./held-out.js";
import type { TrainingSet } from "./training-set.js";
import { UPRIGHT } from "./views.js";

const PROBE = { stages: 2, pixels: 400_000, rows: 6_000, penalties: [0.01] };
/** Guesses always cost a little on painted pixels, and repay it on the others. Past this, they are wrong. */
const MOST_ERROR_RATIO = 1.2;
const ERROR_BY_CHANCE = 0.02;

/**
 * Whether the labels that `growStrokes` guessed agree with what people paint. They do not where a region has
 * faint, thin parts, such as cool fingers. A small cascade learns from each set, and is tried on held-out strokes.
 */
export function areGuessesSound(painted: TrainingSet, grown: TrainingSet): boolean {
  if (painted.folds < 2 || grown.folds < 2) return false;
  const [without, withGuesses] = [painted, grown].map((set) => {
    const variation = { classes: set.outline.seenClasses.length, orientations: [UPRIGHT], strength: 0.5 };
    const cascades = trainCascades(
      set.images,
      variation,
      { ...PROBE, folds: set.folds },
      seededRandom(0),
      () => {},
    );
    return (
      1 -
      (assess(
        set,
        cascades.map((cascade) => ({ cascade })),
      ).heldOutIoU ?? 0)
    );
  });
  return withGuesses < MOST_ERROR_RATIO * without + ERROR_BY_CHANCE;
}
