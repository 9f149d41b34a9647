import type { Kernels } from "../../kernels/instance.js";
import { allocateZeros, type Pointer } from "../../kernels/memory.js";
import { type Canvas, eachPlane, type Plane } from "../image/canvas.js";
import { mix, product, softmax } from "../image/filters.js";
import { type Architecture, BIAS_ROWS, type Layer } from "./layers.js";
import { planesOfTensor, type Tensor, tensorOfPlanes } from "./tensor.js";
import { type Backward, type Network, runNetwork } from "./u-net.js";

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
  const floats = ({ inputs, outputs, size }: Layer) => (8 * outputs * size * size + BIAS_ROWS) * 8 * inputs;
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
