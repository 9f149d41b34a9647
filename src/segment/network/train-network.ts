import { type Random, standardNormal } from "../../core/random.js";
import { allocate, allocateZeros, type Pointer, withScratch } from "../../kernels/memory.js";
import { runTasks } from "../../kernels/threads.js";
import { canvasOf, eachPlane, type Grid } from "../features/canvas.js";
import type { TrainingImage } from "../training/training-image.js";
import { paintView, placeView, type Variation } from "../training/views.js";
import { addLossGradient, allocateTransposed, transposeLayer } from "./backward.js";
import type { Network } from "./encoder-decoder.js";
import { networkInput } from "./input.js";
import { type Architecture, BIAS_ROWS } from "./layers.js";
import { descend } from "./optimiser.js";

/** The views that one step learns from. */
export const BATCH_VIEWS = 4;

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

export interface Lesson {
  readonly images: readonly TrainingImage[];
  readonly variation: Variation;
  readonly viewSize: (image: Grid) => Grid;
  /** The learning rate of each step. */
  readonly rates: readonly number[];
}

/** Changes the network's weights by a step of gradient descent for each rate, each on new views. */
export function trainNetwork(
  network: Network,
  { images, variation, viewSize, rates }: Lesson,
  random: Random,
  onStep: () => void,
): void {
  const { architecture } = network;
  const { layers, weightCount } = architecture;
  withScratch(() => {
    const transposed = allocateTransposed(architecture);
    const velocity = allocateZeros(Float32Array, weightCount).byteOffset;
    const gradients = Array.from({ length: BATCH_VIEWS }, () => allocate(4 * weightCount));
    runTasks(layers.length, (kernels, index) => transposeLayer(kernels, network, layers[index], transposed));

    for (const rate of rates) {
      runTasks(BATCH_VIEWS, (kernels, task) => {
        const image = images[Math.floor(random() * images.length)];
        const scene = placeView(image, viewSize(image), variation, random);
        paintView(kernels, scene, variation, random);
        const canvas = canvasOf(kernels, scene);
        kernels.clearBytes(gradients[task], 4 * weightCount);
        const shares = eachPlane(scene, scene.shares, variation.classes);
        addLossGradient(canvas, network, networkInput(canvas, scene), shares, {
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
      onStep();
    }
  });
}
