import { expect } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { allocateCopy, view } from "../../src/kernels/memory.js";

export function noise(length, seed) {
  const random = seededRandom(seed);
  return Float32Array.from({ length }, () => random());
}

export const stored = (values) => allocateCopy(Float32Array, values).byteOffset;
export const read = (plane, length) => Array.from(view(Float32Array, plane, length));

/** A plane as a function of x and y, whose edge repeats. */
export function pixelsOf(values, { width, height }) {
  const clamp = (index, count) => Math.max(0, Math.min(index, count - 1));
  return (x, y) => values[clamp(y, height) * width + clamp(x, width)];
}

export function tabulate({ width, height }, formula) {
  return Array.from({ length: width * height }, (_, i) => formula(i % width, Math.floor(i / width)));
}

/** The default allows for a few float32 roundings of values near 1. */
export function expectClose(actual, expected, tolerance = 1e-5) {
  expect(actual.length).toBe(expected.length);
  expect(Math.max(...expected.map((value, i) => Math.abs(actual[i] - value)))).toBeLessThan(tolerance);
}
