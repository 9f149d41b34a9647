import { type Random, standardNormal } from "../../core/random.js";
import type { Kernels } from "../../kernels/instance.js";
import { allocate, allocateZeros, type Pointer, withScratch } from "../../kernels/memory.js";
import { runTasks } from "../../kernels/threads.js";
import { type Canvas, canvasOf, eachPlane, type Grid, type Plane } from "../features/canvas.js";
import { mix, product, softmax } from "../features/filters.js";
import type { TrainingImage } from "../training/anchors.js";
import { paintView, placeView, type Variation } from "../training/views.js";
import { type Backward, type Network, networkInput, planesOfTensor, runNetwork } from "./encoder-decoder.js";
import type { Architecture, Layer } from "./layers.js";

import { descend } from "./optimiser.js";
import { type Tensor, tensorOfPlanes } from "./tensor.js";

export const BATCH_VIEWS = 4;

/** He's start, which keeps the variance from layer to layer. The head starts at the classes' log-frequencies. */
export function newNetwork(architecture: Architecture, logAreas: readonly number[], random: Random): Network {
  const weights = allocateZeros(Float32Array, architecture.weightCount);
  for (const layer of architecture.layers) {
    const taps = layer.rows - 4;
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

/** Adds to `backward.gradient` that of the log-loss −Σ share·log p, which is p·Σ share − share at the scores. */
export function addLossGradient(
  canvas: Canvas,
  network: Network,
  input: Tensor,
  shares: readonly Plane[],
  backward: Backward,
): void {
  const scores = runNetwork(canvas.kernels, network, input);
  const classes = shares.length;
  const probabilities = eachPlane(
    canvas,
    softmax(canvas, planesOfTensor(canvas, scores.output, classes), classes),
    classes,
  );

  const labelled = shares.reduce((total, share) => mix(canvas, total, 1, share, 1));
  const deltas = probabilities.map((probability, k) =>
    mix(canvas, product(canvas, probability, labelled), 1, shares[k], -1),
  );
  scores.back(tensorOfPlanes(canvas.kernels, canvas, deltas), backward);
}

/** Room for each layer's transposed weights, with biases of zero. */
export function allocateTransposed({ layers }: Architecture): Map<Layer, Pointer> {
  const floats = ({ inputs, outputs, size }: Layer) => (8 * outputs * size * size + 4) * 8 * inputs;
  return new Map(layers.map((layer) => [layer, allocateZeros(Float32Array, floats(layer)).byteOffset]));
}

export function transposeLayer(
  kernels: Kernels,
  { weights }: Network,
  layer: Layer,
  transposed: Backward["transposed"],
): void {
  kernels.transposeWeights(
    transposed.get(layer) as Pointer,
    weights + 4 * layer.offset,
    layer.inputs,
    layer.outputs,
    layer.size,
  );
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
