import { type Random, standardNormal } from "../../core/random.js";
import { sum } from "../../core/sum.js";
import { allocate, allocateZeros, type Pointer, withScratch } from "../../kernels/memory.js";
import { runTasks } from "../../kernels/threads.js";
import { canvasOf, eachPlane, type Grid } from "../image/canvas.js";
import { addLossGradient, allocateTransposed, transposeLayer } from "../network/backward.js";
import { type Architecture, architectureOf, BIAS_ROWS } from "../network/layers.js";
import { descend } from "../network/optimiser.js";
import type { Network } from "../network/u-net.js";
import { hasOnlyStrokes } from "../segmenter.js";
import { networkInput } from "../sources/network.js";
import type { Effort } from "./effort.js";
import { classAreas, type TrainingImage } from "./training-image.js";
import { TINY_SHARE, type TrainingSet } from "./training-set.js";
import { type Augmentation, paintView, placeView, viewSize } from "./views.js";

/** The views that one step learns from, and their side. */
const BATCH_VIEWS = 4;
const WINDOW_SIDE = 64;
const WARM_UP_STEPS = 20;
/** Steps grow as the square root of the working pixels, from the effort's own at this many. */
const USUAL_PIXELS = 350_000;
/** A teacher's labels have less detail than masks, and are sooner learned. */
const STROKES_EFFORT = 0.35;

/** The channels of a network's levels, from the finest, in blocks of eight; and its steps in the time of a wide one's. */
const WIDE = { widths: [1, 2, 4, 4, 4], pace: 1 };
/** Tiny regions have little shape to learn, and need every pixel. In the same time, this learns them better. */
const SLIM = { widths: [1, 1, 1, 2], pace: 1.9 };
/** All networks together may score this many pixels, or half a frame's if that is more. There is always one. */
const ENSEMBLE_PIXELS = 60_000;

/** Networks that each left out another fold err in different places, so their mean is better than any one. */
export function newNetworks(
  { images, unlabelled, classes, folds, settings }: TrainingSet,
  effort: Effort,
  random: Random,
): { networks: Network[]; steps: number } {
  const pixelsOf = (some: readonly Grid[]) => sum(some.map(({ width, height }) => width * height));
  const allowed = sum(images.map(({ frame }) => Math.max(ENSEMBLE_PIXELS, frame.values.length / 2)));
  const count = Math.max(1, Math.min(effort.mostNetworks, folds, Math.floor(allowed / pixelsOf(images))));
  const areas = classAreas(images);
  const logAreas = areas.map((area) => Math.log(area / sum(areas)));
  const { widths, pace } = Math.max(...areas) > (1 - TINY_SHARE) * sum(areas) ? SLIM : WIDE;
  const networks = Array.from({ length: count }, () =>
    newNetwork(architectureOf(widths, classes), logAreas, random),
  );
  const wanted = effort.networkSteps * Math.sqrt(pixelsOf([...images, ...unlabelled]) / USUAL_PIXELS);
  const most = effort.mostNetworkSteps * (hasOnlyStrokes(settings) ? STROKES_EFFORT : 1);
  return { networks, steps: (pace * Math.min(wanted, most)) / count };
}

/** He's start, which keeps the variance from layer to layer. The head starts at the classes' log-frequencies. */
export function newNetwork(architecture: Architecture, logAreas: readonly number[], random: Random): Network {
  const weights = allocateZeros(Float32Array, architecture.weightCount);
  for (const layer of architecture.layers) {
    const taps = layer.rows - BIAS_ROWS;
    const deviation =
      (layer === architecture.head ? 0.1 : layer.leak === 1 ? 0.7 : Math.SQRT2) / Math.sqrt(taps);
    for (let block = 0; block < layer.outputs; block++) {
      const start = layer.offset + block * layer.rows * 8;
      for (let i = 0; i < taps * 8; i++) weights[start + i] = deviation * standardNormal(random);
      if (layer === architecture.head)
        weights.set(logAreas.slice(8 * block, 8 * block + 8), start + taps * 8);
    }
  }
  return { architecture, weights: weights.byteOffset };
}

export interface Schedule {
  readonly steps: number;
  /** The learning rate rises to this, then falls in a line to 0. */
  readonly peakRate: number;
}

/** In place: steps of gradient descent on the log-loss, each on new views of the images. */
export function trainNetwork(
  network: Network,
  images: readonly TrainingImage[],
  augmentation: Augmentation,
  { steps, peakRate }: Schedule,
  random: Random,
  onProgress: (fraction: number) => void,
): void {
  const { architecture } = network;
  const { layers, weightCount } = architecture;
  withScratch(() => {
    const transposed = allocateTransposed(architecture);
    const velocity = allocateZeros(Float32Array, weightCount).byteOffset;
    const gradients = Array.from({ length: BATCH_VIEWS }, () => allocate(4 * weightCount));
    runTasks(layers.length, (kernels, index) => transposeLayer(kernels, network, layers[index], transposed));

    for (let step = 0; step < steps; step++) {
      const rate = peakRate * Math.min((step + 1) / WARM_UP_STEPS, 1 - step / steps);
      runTasks(BATCH_VIEWS, (kernels, task) => {
        const image = images[Math.floor(random() * images.length)];
        const view = placeView(image, viewSize(image, WINDOW_SIDE), augmentation, random);
        paintView(kernels, view, augmentation, random);
        const canvas = canvasOf(kernels, view);
        kernels.clearBytes(gradients[task], 4 * weightCount);
        const shares = eachPlane(view, view.shares, augmentation.classes);
        addLossGradient(canvas, network, networkInput(canvas, view), shares, {
          transposed,
          gradient: gradients[task],
        });
      });
      runTasks(layers.length, (kernels, index) => {
        const layer = layers[index];
        const at = (all: Pointer) => all + 4 * layer.offset;
        descend(
          kernels,
          layer,
          { weights: at(network.weights), velocity: at(velocity), gradients: gradients.map(at) },
          rate,
        );
        transposeLayer(kernels, network, layer, transposed);
      });
      onProgress((step + 1) / steps);
    }
  });
}
