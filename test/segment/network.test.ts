import { expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { kernels } from "../../src/kernels/instance.js";
import { allocateZeros, view, withScratch } from "../../src/kernels/memory.js";
import { canvasOf } from "../../src/segment/features/canvas.js";
import { planesOfTensor, runNetwork } from "../../src/segment/network/encoder-decoder.js";
import { architectureOf } from "../../src/segment/network/layers.js";
import { descend } from "../../src/segment/network/optimiser.js";
import { newTensor, tensorOfPlanes } from "../../src/segment/network/tensor.js";
import {
  addLossGradient,
  allocateTransposed,
  newNetwork,
  transposeLayer,
} from "../../src/segment/network/train-network.js";
import { expectClose, noise, read, stored, tabulate } from "./planes.js";

const sum = (terms) => terms.reduce((a, b) => a + b);
const range = (length) => Array.from({ length }, (_, i) => i);

test("a convolution is the rectified sum over taps and channels, with zeros beyond the edge", () => {
  const canvas = canvasOf(kernels(), { width: 7, height: 5 });
  const channels = range(16).map((channel) => noise(35, channel));
  const rows = 16 * 9 + 4;
  const weights = noise(rows * 16, 99).map((value) => value - 0.5);
  const output = newTensor(kernels(), canvas, 2);
  kernels().convolve(
    output.data,
    tensorOfPlanes(kernels(), canvas, channels.map(stored)).data,
    7,
    5,
    stored(weights),
    2,
    2,
    3,
    0.1,
  );

  const weight = (row, out) => weights[((out >> 3) * rows + row) * 8 + (out & 7)];
  const input = (channel, x, y) => (x < 0 || x > 6 || y < 0 || y > 4 ? 0 : channels[channel][7 * y + x]);
  const expected = range(16).flatMap((out) =>
    tabulate(canvas, (x, y) => {
      const terms = range(16).flatMap((channel) =>
        range(9).map(
          (tap) =>
            weight(((channel >> 3) * 9 + tap) * 8 + (channel & 7), out) *
            input(channel, x + (tap % 3) - 1, y + Math.floor(tap / 3) - 1),
        ),
      );
      const z = weight(144, out) + sum(terms);
      return Math.max(z, 0.1 * z);
    }),
  );
  expectClose(read(planesOfTensor(canvas, output, 16), 16 * 35), expected);
});

test("every layer's gradient agrees with finite differences of the log-loss", () => {
  // 20 × 13 halves to odd sizes, and is more than one pass of the gradient kernel.
  const canvas = canvasOf(kernels(), { width: 20, height: 13 });
  const { pixels } = canvas;
  const architecture = architectureOf([1, 2, 2, 3], 3);
  const network = newNetwork(architecture, [0, 0, 0], seededRandom(1));
  const input = tensorOfPlanes(
    kernels(),
    canvas,
    range(8).map((channel) => stored(noise(pixels, channel).map((value) => 2 * value - 1))),
  );
  // Soft labels, with a fifth of the pixels unlabelled.
  const shares = range(3).map((k) =>
    noise(pixels, 10 + k).map((value, i) => (i % 5 ? value ** (1 + 2 * k) / 3 : 0)),
  );
  const loss = () =>
    withScratch(() => {
      const z = read(
        planesOfTensor(canvas, runNetwork(kernels(), network, input).scores.output, 3),
        3 * pixels,
      );
      const logSum = (i) => Math.log(sum(range(3).map((k) => Math.exp(z[k * pixels + i]))));
      return sum(
        range(pixels).flatMap((i) => range(3).map((k) => shares[k][i] * (logSum(i) - z[k * pixels + i]))),
      );
    });

  const transposed = allocateTransposed(architecture);
  for (const layer of architecture.layers) transposeLayer(kernels(), network, layer, transposed);
  const gradient = allocateZeros(Float32Array, architecture.weightCount);
  addLossGradient(canvas, network, input, shares.map(stored), { transposed, gradient: gradient.byteOffset });

  const weights = view(Float32Array, network.weights, architecture.weightCount);
  const original = weights.slice();
  const random = seededRandom(2);
  for (const { offset, rows, outputs } of architecture.layers) {
    const layer = gradient.subarray(offset, offset + rows * outputs * 8);
    const norm = Math.hypot(...layer);
    // Along the gradient plus noise: the first shows its size, the second any entry that is missing.
    const direction = Array.from(
      layer,
      (value) => value / norm + (3 * (random() - 0.5)) / Math.sqrt(layer.length),
    );
    const lossAt = (step) => {
      weights.set(
        direction.map((value, i) => original[offset + i] + step * value),
        offset,
      );
      return loss();
    };
    const measured = (lossAt(1e-3) - lossAt(-1e-3)) / 2e-3;
    weights.set(original);
    // Rounding in float32 and the rectifiers' kinks leave about 1%.
    expect(Math.abs(measured - sum(direction.map((value, i) => value * layer[i]))) / norm).toBeLessThan(0.02);
  }
});

test("a step keeps the gradient's directions and brings its singular values near 1", () => {
  // Column c is nonzero only in row 2c, so the singular values are the entries themselves.
  const layer = { rows: 36, outputs: 2 };
  const entry = (column) => ((column >> 3) * 36 + 2 * column) * 8 + (column & 7);
  const gradient = new Float32Array(36 * 16);
  for (const column of range(16)) gradient[entry(column)] = 50 * 0.75 ** column;
  const weights = allocateZeros(Float32Array, gradient.length);
  descend(
    kernels(),
    layer,
    { weights: weights.byteOffset, velocity: stored(weights), gradients: [stored(gradient)] },
    1,
  );
  // The quintic leaves singular values between 0.68 and 1.21.
  for (const column of range(16)) expect(Math.abs(-weights[entry(column)] - 0.945)).toBeLessThan(0.27);
  expect(weights.filter(Boolean).length).toBe(16);
});
