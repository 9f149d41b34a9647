import { seededRandom } from "../../core/random.js";
import { kernels } from "../../kernels/instance.js";
import { trainCascades } from "../cascade/train-cascade.js";
import { canvasOf, copyPlanes, newPlanes } from "../features/canvas.js";
import { hasOnlyStrokes } from "../segmenter.js";
import { growStrokes } from "./grow-strokes.js";
import { assess } from "./held-out.js";
import { withAnchors } from "./training-image.js";
import { hasBackground, type TrainingSet } from "./training-set.js";
import { CASCADE_STRENGTH, UPRIGHT } from "./views.js";

const PROBE = { stages: 2, pixels: 400_000, rows: 6_000, penalties: [0.01] };
/** Guesses always cost a little on painted pixels, and repay it on the others. Past this, they are wrong. */
const MOST_ERROR_RATIO = 1.2;
const ERROR_BY_CHANCE = 0.02;

/** The same set, in which the images that have only strokes also get the labels that `growStrokes` guesses. */
export function withGuesses(set: TrainingSet): TrainingSet {
  const classes = set.blueprint.seenClasses.length;
  const images = set.images.map((image, index) => {
    if (!hasOnlyStrokes(set.examples[index])) return image;
    const grown = { ...image, shares: newPlanes(image, classes) };
    copyPlanes(canvasOf(kernels(), image), grown.shares, image.shares, classes);
    growStrokes(grown, classes, hasBackground(set.blueprint));
    return { ...grown, ...withAnchors(grown, classes) };
  });
  return { ...set, images };
}

/**
 * Whether the labels that `growStrokes` guessed agree with what people paint. They do not where a region has
 * faint, thin parts, such as cool fingers. A small cascade learns from each set, and is tried on held-out strokes.
 * With nothing held out, they cannot be vouched for.
 */
export function areGuessesSound(painted: TrainingSet, grown: TrainingSet): boolean {
  if (painted.folds < 2) return false;
  return heldOutError(grown) < MOST_ERROR_RATIO * heldOutError(painted) + ERROR_BY_CHANCE;
}

function heldOutError(set: TrainingSet): number {
  const { blueprint, images, folds } = set;
  const variation = {
    classes: blueprint.seenClasses.length,
    orientations: [UPRIGHT],
    strength: CASCADE_STRENGTH,
  };
  const cascades = trainCascades(images, variation, { ...PROBE, folds }, seededRandom(0), () => {});
  const scorers = cascades.map((cascade) => ({ cascade }));
  return 1 - (assess(set, scorers).heldOutIoU ?? 0);
}
