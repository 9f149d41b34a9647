import { fromBase64, toBase64 } from "../../core/base64.js";
import { allocateCopy, view, withScratch } from "../../kernels/memory.js";
import { type Canvas, newPlanes, type Plane } from "../image/canvas.js";
import {
  constant,
  contrast,
  derivatives,
  distance,
  mix,
  ratio,
  scaleSpace,
  smooth,
} from "../image/filters.js";
import { position, type WorkingImage } from "../image/working-image.js";
import { architectureOf } from "../network/layers.js";
import { planesOfTensor, type Tensor, tensorOfPlanes } from "../network/tensor.js";
import { type Network, runNetwork } from "../network/u-net.js";

/** The mean probabilities of small U-Nets that were trained on the user's images. */
export interface NetworkSource {
  readonly name: "network";
  /** The channels of each level, in blocks of eight. */
  readonly widths: readonly number[];
  /** For each network, its weights as little-endian float32 in base 64. */
  readonly weights: readonly string[];
}

const decoded = new WeakMap<NetworkSource, Uint8Array[]>();

export function networkSource(networks: readonly Network[]): NetworkSource {
  const weights = networks.map(({ architecture, weights }) =>
    toBase64(view(Uint8Array, weights, 4 * architecture.weightCount)),
  );
  return { name: "network", widths: networks[0].architecture.widths, weights };
}

/** For each network, a plane for each class. */
export function networkProbabilities(
  canvas: Canvas,
  image: WorkingImage,
  source: NetworkSource,
  classes: number,
): Plane[] {
  const architecture = architectureOf(source.widths, classes);
  const stored = decoded.get(source) ?? source.weights.map(fromBase64);
  decoded.set(source, stored);
  const input = networkInput(canvas, image);
  return stored.map((bytes) => {
    const planes = newPlanes(canvas, classes);
    withScratch(() => {
      const weights = allocateCopy(Uint8Array, bytes).byteOffset;
      planesOfTensor(
        canvas,
        runNetwork(canvas.kernels, { architecture, weights }, input).output,
        classes,
        planes,
      );
    });
    canvas.kernels.softmaxPlanes(planes, planes, canvas.pixels, classes);
    return planes;
  });
}

/** The eight channels that the network starts from, each of a size near 1. */
export function networkInput(canvas: Canvas, image: WorkingImage): Tensor {
  const { level } = image;
  const blurred = scaleSpace(canvas, level, 4);
  const detail = mix(canvas, level, 1, blurred[1], -1);
  const clutter = smooth(canvas, distance(canvas, level, blurred[1]), 1, 2, 4);
  return tensorOfPlanes(canvas.kernels, canvas, [
    mix(canvas, level, 2, level, 0, -1),
    contrast(canvas, level, blurred[0], 20),
    contrast(canvas, level, blurred[3], 6),
    contrast(canvas, ratio(canvas, detail, clutter, 0.004), constant(canvas, 0), 0.7),
    derivatives(canvas, level, 1, 6).slope,
    contrast(canvas, clutter, constant(canvas, 0.02), 30),
    ...position(canvas, image),
  ]);
}
