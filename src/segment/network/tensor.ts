import type { Kernels } from "../../kernels/instance.js";
import { allocate, type Pointer, withScratch } from "../../kernels/memory.js";
import type { Size } from "../../labels/index.js";
import { type Canvas, eachPlane, newPlanes, type Plane, roundUp } from "../image/canvas.js";
import type { Layer } from "./layers.js";

/** An image with channels in blocks of eight, laid out as kernels/assembly/network/tensor.ts says. */
export interface Tensor extends Size {
  readonly data: Pointer;
  readonly blocks: number;
}

export function tensorBytes({ width, height, blocks }: Omit<Tensor, "data">): number {
  return blocks * (roundUp(width, 4) + 2) * (height + 2) * 32;
}

/** A tensor whose image is still to be written. */
function newTensor(kernels: Kernels, { width, height }: Size, blocks: number): Tensor {
  const data = allocate(tensorBytes({ width, height, blocks }));
  kernels.clearTensorBorder(data, width, height, blocks);
  return { data, width, height, blocks };
}

/** The planes become the first channels; the rest are zeros. */
export function tensorOfPlanes(kernels: Kernels, { width, height }: Size, planes: readonly Plane[]): Tensor {
  const blocks = Math.ceil(planes.length / 8);
  const data = allocate(tensorBytes({ width, height, blocks }));
  const zeros = newPlanes({ width, height });
  if (planes.length < 8 * blocks) kernels.clearBytes(zeros, 4 * width * height);
  for (let channel = 0; channel < 8 * blocks; channel += 4) {
    const [a = zeros, b = zeros, c = zeros, d = zeros] = planes.slice(channel);
    kernels.planesToChannels(data, width, height, channel, a, b, c, d);
  }
  // Last, because the planes are written in whole vectors, into the border too.
  kernels.clearTensorBorder(data, width, height, blocks);
  return { data, width, height, blocks };
}

/** A tensor's first `count` channels, as planes end to end. */
export function planesOfTensor(
  canvas: Canvas,
  { data, width, height }: Tensor,
  count: number,
  first: Plane = newPlanes(canvas, count),
): Plane {
  for (const [channel, plane] of eachPlane(canvas, first, count).entries()) {
    canvas.kernels.channelToPlane(plane, data, width, height, channel);
  }
  return first;
}

/** The filters of one layer, applied to `source`. */
export function convolved(
  kernels: Kernels,
  source: Tensor,
  weights: Pointer,
  { outputs, size, leak }: Pick<Layer, "outputs" | "size" | "leak">,
): Tensor {
  const { data, width, height, blocks } = source;
  const output = newTensor(kernels, source, outputs);
  withScratch(() => {
    // The source and one output block's taps, as int16.
    const rounded = allocate((tensorBytes(source) + blocks * size * size * 8 * 32) / 2);
    kernels.convolve(output.data, data, width, height, weights, blocks, outputs, size, leak, rounded);
  });
  return output;
}

/** `factor` times the sum of each 2 × 2 pixels. */
export function pooled(kernels: Kernels, large: Tensor, factor: number): Tensor {
  const small = newTensor(
    kernels,
    { width: Math.ceil(large.width / 2), height: Math.ceil(large.height / 2) },
    large.blocks,
  );
  kernels.poolTensor(small.data, large.data, large.width, large.height, large.blocks, factor);
  return small;
}

/** `large` plus `factor` times `small`, with each of its pixels repeated 2 × 2. */
export function plusEnlarged(kernels: Kernels, large: Tensor, small: Tensor, factor: number): Tensor {
  const total = newTensor(kernels, large, large.blocks);
  kernels.addEnlargedTensor(
    total.data,
    large.data,
    small.data,
    large.width,
    large.height,
    large.blocks,
    factor,
  );
  return total;
}
