import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { kernels } from "../../src/kernels/instance.js";
import { allocateZeros, view } from "../../src/kernels/memory.js";
import { canvasOf } from "../../src/segment/image/canvas.js";
import { addLossGradient, allocateTransposed, transposeLayer } from "../../src/segment/network/backward.js";
import { architectureOf } from "../../src/segment/network/layers.js";
import { descend } from "../../src/segment/network/optimiser.js";
import { convolved, planesOfTensor, tensorOfPlanes } from "../../src/segment/network/tensor.js";
import { runNetwork } from "../../src/segment/network/u-net.js";
import { newNetwork } from "../../src/segment/training/train-network.js";
import { plainConvolution, plainNetwork } from "./plain-network.js";
import { expectClose, noise, read, stored } from "./planes.js";

const sum = (terms) => terms.reduce((a, b) => a + b);
const range = (length) => Array.from({ length }, (_, i) => i);

describe("a convolution is the rectified sum over taps and channels, with zeros beyond the edge", () => {
  const canvas = canvasOf(kernels(), { width: 7, height: 5 });
  const layer = { outputs: 2, size: 3, leak: 0.1, rows: 16 * 9 + 4, offset: 0 };
  const channels = range(16).map((channel) => noise(35, channel));
  const weights = noise(layer.rows * 16, 99).map((value) => value - 0.5);
  // ⌊√(2³¹/144)⌋ − 1: the most steps at which 144 products cannot overflow.
  const STEPS = 3860;

  function check(inputs, taps, tolerance) {
    const output = convolved(
      kernels(),
      tensorOfPlanes(kernels(), canvas, inputs.map(stored)),
      stored(taps),
      layer,
    );
    const expected = plainConvolution({ ...canvas, channels: inputs }, taps, layer).channels.flat();
    expectClose(read(planesOfTensor(canvas, output, 16), 16 * 35), expected, tolerance);
  }

  test("exactly, for values that rounding leaves as they are", () => {
    const onSteps = (values, largest) =>
      values.map((value, i) =>
        i % 35 ? (Math.round((value / largest) * STEPS) * largest) / STEPS : largest,
      );
    check(
      channels.map((channel) => onSteps(channel, 1)),
      onSteps(weights, 0.5),
    );
  });

  test("within the rounding, for others", () => {
    // Each of 144 terms has two errors, with variances E[w²]/12 and E[x²]/48 over STEPS². Five σ of their sum.
    check(channels, weights, (5 * Math.sqrt(144 * (1 / 144 + 1 / 144))) / STEPS);
  });

  test.each([1, -1, 0])("without overflow, when every product is as large as the largest: %i", (value) => {
    check(
      channels.map((channel) => channel.map(() => value)),
      weights.map(() => 1 / 144),
    );
  });
});

test("every layer's gradient agrees with finite differences of the log-loss", () => {
  // 20 × 13 halves to odd sizes, and is more than one pass of the gradient kernel.
  const canvas = canvasOf(kernels(), { width: 20, height: 13 });
  const { pixels } = canvas;
  const architecture = architectureOf([1, 2, 2, 3], 3);
  const network = newNetwork(architecture, [0, 0, 0], seededRandom(1));
  const channels = range(8).map((channel) => noise(pixels, channel).map((value) => 2 * value - 1));
  const input = tensorOfPlanes(kernels(), canvas, channels.map(stored));
  // Soft labels, with a fifth of the pixels unlabelled.
  const shares = range(3).map((k) =>
    noise(pixels, 10 + k).map((value, i) => (i % 5 ? value ** (1 + 2 * k) / 3 : 0)),
  );
  const weights = view(Float32Array, network.weights, architecture.weightCount);
  const scores = () => plainNetwork(architecture, weights, { ...canvas, channels }).slice(0, 3);
  const loss = () => {
    const z = scores();
    const logSum = (i) => Math.log(sum(z.map((plane) => Math.exp(plane[i]))));
    return sum(range(pixels).flatMap((i) => range(3).map((k) => shares[k][i] * (logSum(i) - z[k][i]))));
  };
  // The scores are near 0.1, and each layer rounds them to about a thousandth.
  expectClose(
    read(planesOfTensor(canvas, runNetwork(kernels(), network, input).output, 3), 3 * pixels),
    scores().flat(),
    1e-3,
  );

  const transposed = allocateTransposed(architecture);
  for (const layer of architecture.layers) transposeLayer(kernels(), network, layer, transposed);
  const gradient = allocateZeros(Float32Array, architecture.weightCount);
  addLossGradient(canvas, network, input, shares.map(stored), { transposed, gradient: gradient.byteOffset });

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
    // Rounding and the rectifiers' kinks leave about 1%.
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
