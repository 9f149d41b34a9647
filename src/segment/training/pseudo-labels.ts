import { evenlySpaced } from "../../core/evenly-spaced.js";
import { sum } from "../../core/sum.js";
import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import type { Classifier } from "../classifier.js";
import { canvasOf, eachPlane, type Plane } from "../image/canvas.js";
import { constant, mix, product } from "../image/filters.js";
import { adjustScores } from "../postprocess.js";
import { hasOnlyStrokes } from "../segmenter.js";
import { NEVER_HELD_OUT, type TrainingImage, withAnchors } from "./training-image.js";
import type { FrameImage, TrainingSet } from "./training-set.js";
import { scoreImages, TOTAL_WEIGHT } from "./vote.js";

/** The images of a training set, by who labels them. */
export interface Split {
  /** People alone. */
  readonly labelled: readonly TrainingImage[];
  /** People, and the teacher between their strokes. */
  readonly painted: readonly (TrainingImage & FrameImage)[];
  /** The teacher alone. */
  readonly unlabelled: readonly FrameImage[];
  /** Nobody. They show how well the networks imitate the teacher. */
  readonly unseen: readonly FrameImage[];
}

const UNSEEN_SHARE = 1 / 6;
/** The log-odds of a label that the teacher is sure of. It is above the vote's own, so that the student commits. */
const SHARPNESS = 8;
/** What a teacher's label weighs beside a person's. */
const PSEUDO_WEIGHT = 0.5;

/** A teacher that uses the backbone can label only the images that have an embedding. */
export function splitForTeaching({ images, unlabelled }: TrainingSet, usesBackbone: boolean): Split {
  const canLabel = ({ embedding }: FrameImage) => !usesBackbone || embedding !== undefined;
  const painted = images.filter(
    (image) =>
      canLabel(image) && hasOnlyStrokes({ labelledShare: sum(image.areas) / (image.width * image.height) }),
  );
  const free = unlabelled.filter(canLabel);
  const unseen = usesBackbone ? evenlySpaced(free, UNSEEN_SHARE * free.length) : [];
  return {
    labelled: images.filter((image) => !painted.includes(image)),
    painted,
    unlabelled: free.filter((image) => !unseen.includes(image)),
    unseen,
  };
}

/** The images to learn from, with a teacher's labels wherever people gave none (Lee's pseudo-labels). */
export function withPseudoLabels(
  { labelled, painted, unlabelled }: Split,
  teacher: Classifier,
  set: TrainingSet,
): TrainingImage[] {
  const images = [...painted, ...unlabelled];
  const pseudo = scoreImages(images, () => teacher, set).map((scores, i) =>
    pseudoLabelled(images[i], scores, set),
  );
  // Whole masks are repeated, so that they fill about half of the views.
  const repeats = Math.max(1, Math.round(pseudo.length / labelled.length));
  return [...labelled.flatMap((image) => new Array<TrainingImage>(repeats).fill(image)), ...pseudo];
}

/** The `scores` become the image's shares of each class. */
function pseudoLabelled(
  image: FrameImage & Partial<TrainingImage>,
  scores: Plane,
  { classes, settings }: TrainingSet,
): TrainingImage {
  const { mixPlanes, softmaxPlanes } = kernels();
  const canvas = canvasOf(kernels(), image);
  const { pixels } = canvas;
  withScratch(() => {
    const biases = Array.from({ length: classes }, (_, k) => settings.postprocessing.biases[k] ?? 0);
    const taught = adjustScores(canvas, scores, image.level, { ...settings.postprocessing, biases });
    mixPlanes(taught, pixels * classes, taught, SHARPNESS / TOTAL_WEIGHT, taught, 0, 0);
    softmaxPlanes(scores, taught, pixels, classes);
    const own = image.shares === undefined ? [] : eachPlane(canvas, image.shares, classes);
    const free = own.reduce((rest, plane) => mix(canvas, rest, 1, plane, -1), constant(canvas, 1));
    const none = constant(canvas, 0);
    for (const [k, plane] of eachPlane(canvas, scores, classes).entries())
      mixPlanes(plane, pixels, product(canvas, plane, free), PSEUDO_WEIGHT, own[k] ?? none, 1, 0);
  });
  return withAnchors({ fold: NEVER_HELD_OUT, ...image, shares: scores }, classes);
}
