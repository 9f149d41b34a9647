import { sum } from "../../core/sum.js";
import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { evenlySpaced } from "../evenly-spaced.js";
import { canvasOf, eachPlane, newPlanes, type Plane } from "../image/canvas.js";
import { constant, mix, product } from "../image/filters.js";
import { hasOnlyStrokes } from "../segmenter.js";
import { NEVER_HELD_OUT, type TrainingImage, withAnchors } from "./training-image.js";
import type { TrainingSet } from "./training-set.js";
import { TOTAL_WEIGHT, type Vote, type Voted } from "./validation.js";

/** The images of a training set, by who labels them. */
export interface Split {
  /** People alone. */
  readonly labelled: readonly TrainingImage[];
  /** People, and the teacher between their strokes. */
  readonly painted: readonly (TrainingImage & Voted)[];
  /** The teacher alone. */
  readonly unlabelled: readonly Voted[];
  /** Nobody. They show how well the networks imitate the teacher. */
  readonly unseen: readonly Voted[];
}

const UNSEEN_SHARE = 1 / 6;
/** The log-odds of a label that the teacher is sure of. It is above the vote's own, so that the student commits. */
const SHARPNESS = 8;
/** What a teacher's label weighs beside a person's. */
const PSEUDO_WEIGHT = 0.5;

/** A teacher that uses the backbone can label only the images that have an embedding. */
export function splitForTeaching({ images, unlabelled }: TrainingSet, usesBackbone: boolean): Split {
  const canLabel = ({ embedding }: Voted) => !usesBackbone || embedding !== undefined;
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
  addProbabilities: (images: readonly Voted[]) => Voted[],
  vote: Vote,
  { classes }: TrainingSet,
): TrainingImage[] {
  const pseudo = addProbabilities([...painted, ...unlabelled]).map((image) =>
    pseudoLabelled(image, vote, classes),
  );
  // Whole masks are repeated, so that they fill about half of the views.
  const repeats = Math.max(1, Math.round(pseudo.length / labelled.length));
  return [...labelled.flatMap((image) => new Array<TrainingImage>(repeats).fill(image)), ...pseudo];
}

function pseudoLabelled(
  image: Voted & Partial<TrainingImage>,
  { share, postprocessing }: Vote,
  classes: number,
): TrainingImage {
  const { mixPlanes, softmaxPlanes } = kernels();
  const canvas = canvasOf(kernels(), image);
  const { pixels } = canvas;
  const { cascade = image.network as Plane, network = cascade } = image;
  const shares = newPlanes(canvas, classes);
  mixPlanes(shares, pixels * classes, cascade, SHARPNESS * share, network, SHARPNESS * (1 - share), 0);
  mixPlanes(shares, pixels, shares, 1, shares, 0, (postprocessing.biases[0] * SHARPNESS) / TOTAL_WEIGHT);
  softmaxPlanes(shares, shares, pixels, classes);
  withScratch(() => {
    const own = image.shares === undefined ? [] : eachPlane(canvas, image.shares, classes);
    const free = own.reduce((rest, plane) => mix(canvas, rest, 1, plane, -1), constant(canvas, 1));
    const none = constant(canvas, 0);
    for (const [k, plane] of eachPlane(canvas, shares, classes).entries())
      mixPlanes(plane, pixels, product(canvas, plane, free), PSEUDO_WEIGHT, own[k] ?? none, 1, 0);
  });
  return withAnchors({ fold: NEVER_HELD_OUT, ...image, shares }, classes);
}
