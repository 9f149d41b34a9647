import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { canvasOf, eachPlane, newPlanes, type Plane } from "../image/canvas.js";
import { constant, mix, product } from "../image/filters.js";
import { NEVER_HELD_OUT, type TrainingImage, withAnchors } from "./training-image.js";
import type { TrainingSet } from "./training-set.js";
import type { Vote, Voted } from "./validation.js";

/** The log-odds of a label that the teacher is sure of. Sharper than its own probabilities, so that the student commits. */
const SHARPNESS = 8;
/** What a teacher's label weighs beside a person's. */
const PSEUDO_WEIGHT = 0.5;

/** The image with the teacher's labels on every pixel that has no label of its own (Lee's pseudo-labels). */
export function withPseudoLabels(
  image: Voted & Partial<TrainingImage>,
  { share, postprocessing }: Vote,
  { classes }: TrainingSet,
): TrainingImage {
  const canvas = canvasOf(kernels(), image);
  const { pixels } = canvas;
  const shares = newPlanes(canvas, classes);
  withScratch(() => {
    const { cascade = image.network, network = cascade } = image;
    kernels().mixPlanes(
      shares,
      pixels * classes,
      cascade as Plane,
      SHARPNESS * share,
      network as Plane,
      SHARPNESS * (1 - share),
      0,
    );
    kernels().mixPlanes(shares, pixels, shares, 1, shares, 0, (postprocessing.biases[0] * SHARPNESS) / 5);
    kernels().softmaxPlanes(shares, shares, pixels, classes);
    const own = image.shares === undefined ? [] : eachPlane(canvas, image.shares, classes);
    const free = own.reduce((rest, plane) => mix(canvas, rest, 1, plane, -1), constant(canvas, 1));
    for (const [k, plane] of eachPlane(canvas, shares, classes).entries())
      kernels().mixPlanes(
        plane,
        pixels,
        product(canvas, plane, free),
        PSEUDO_WEIGHT,
        own[k] ?? plane,
        k in own ? 1 : 0,
        0,
      );
  });
  return withAnchors({ fold: NEVER_HELD_OUT, ...image, shares }, classes);
}
