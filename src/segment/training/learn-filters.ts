import type { Random } from "../../core/random.js";
import { sum } from "../../core/sum.js";
import type { Grid } from "../features/canvas.js";
import type { Network } from "../network/encoder-decoder.js";
import { architectureOf } from "../network/layers.js";
import { BATCH_VIEWS, newNetwork, trainNetwork } from "../network/train-network.js";
import { classAreas, type TrainingImage } from "./training-image.js";
import { TINY_SHARE, type TrainingSet } from "./training-set.js";
import { type Variation, viewSize } from "./views.js";

// `widths` are the channels from the finest level to the coarsest, in blocks of eight. `pace` is how many times
// as many pixels as a wide network it learns from in the same time.
const WIDE = { widths: [1, 2, 4, 4, 4], pace: 1 };
/** Tiny regions have little shape to learn, and need every pixel. In the same time, this learns them better. */
const SLIM = { widths: [1, 1, 1, 2], pace: 1.9 };
/** A frame up to this wide is seen whole; a larger one through windows. */
const WHOLE_SIDE = 144;
const WINDOW_SIDE = 64;
/** All networks together may score this many pixels, or half a frame's if that is more. There is always one. */
const ENSEMBLE_PIXELS = 60_000;
const WARM_UP_STEPS = 20;

/** Networks that each left out another fold err in different places, so their mean is better than any one. */
export function newNetworks(
  { blueprint, examples, images, folds }: TrainingSet,
  random: Random,
): { networks: Network[]; pace: number } {
  const classes = blueprint.seenClasses.length;
  const workingPixels = sum(images.map(({ width, height }) => width * height));
  const allowed = sum(examples.map(({ frame }) => Math.max(ENSEMBLE_PIXELS, frame.values.length / 2)));
  const count = Math.max(1, Math.min(folds, Math.floor(allowed / workingPixels)));
  const areas = classAreas(images);
  const logAreas = areas.map((area) => Math.log(area / sum(areas)));
  const { widths, pace } = Math.max(...areas) > (1 - TINY_SHARE) * sum(areas) ? SLIM : WIDE;
  const architecture = architectureOf(widths, classes);
  return { networks: Array.from({ length: count }, () => newNetwork(architecture, logAreas, random)), pace };
}

export interface Course {
  readonly images: readonly TrainingImage[];
  readonly variation: Variation;
  /** The total size of the views to learn from. */
  readonly pixels: number;
  /** The rate rises to this, then falls in a line to 0. */
  readonly peakRate: number;
}

export function teach(
  network: Network,
  { images, variation, pixels, peakRate }: Course,
  random: Random,
  onProgress: (fraction: number) => void,
): void {
  const sizeOf = (image: Grid) =>
    viewSize(image, Math.max(image.width, image.height) <= WHOLE_SIDE ? WHOLE_SIDE : WINDOW_SIDE);
  const viewPixels = sum(images.map(sizeOf).map(({ width, height }) => width * height)) / images.length;
  // Tiny frames would otherwise get a huge number of steps, whose fixed cost then outweighs their pixels.
  const steps = Math.ceil(pixels / BATCH_VIEWS / Math.max(viewPixels, WINDOW_SIDE ** 2));
  const rates = Array.from(
    { length: steps },
    (_, step) => peakRate * Math.min((step + 1) / WARM_UP_STEPS, 1 - step / steps),
  );
  let done = 0;
  trainNetwork(network, { images, variation, viewSize: sizeOf, rates }, random, () =>
    onProgress(++done / steps),
  );
}
