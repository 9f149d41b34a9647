import { expect, test } from "vitest";
import { isFeatureless } from "../../src/segment/unsupervised/featureless.js";
import { frameOf } from "./scenes.js";

const rounded = (frame, step) => ({
  ...frame,
  values: frame.values.map((value) => Math.round(value / step) * step),
});

test.each([1e-6, 0.01, 0.04, 0.1, 0.2, 1])(
  "22 °C with 0.05 °C of noise, in steps of %f, is featureless",
  (step) => {
    for (const [seed, level] of [22, 22.03, 22.4].entries()) {
      expect(
        isFeatureless(
          rounded(
            frameOf(320, 240, () => level, { seed }),
            step,
          ),
        ),
      ).toBe(true);
    }
  },
);

test.each([0, 0.15, 0.3, 0.6, 2, 40])("counts with noise of %f are featureless", (noise) => {
  expect(
    isFeatureless(
      rounded(
        frameOf(320, 240, () => 8000, { noise, unit: "relative" }),
        1,
      ),
    ),
  ).toBe(true);
});

test.each([
  [640, 480],
  [8, 8],
  [1, 50],
  [1, 1],
])("noise of %i × %i is featureless, in any unit", (width, height) => {
  for (const unit of ["celsius", "relative"])
    expect(isFeatureless(frameOf(width, height, () => 22, { unit }))).toBe(true);
});

test("a sensor's faint stripes and a few pixels without a value are featureless", () => {
  const degrees = (x, y) => (x === y ? Number.NaN : 22 + 0.04 * Math.sin(x * x));
  expect(isFeatureless(frameOf(320, 240, degrees, { noise: 0.03 }))).toBe(true);
});

test.each([
  ["one warm pixel", (x, y) => (x === 319 && y === 239 ? 23 : 22), {}],
  ["one cold pixel", (x, y) => (x === 5 && y === 0 ? 21 : 22), {}],
  ["one pixel without any noise", (x, y) => (x === 99 && y === 99 ? 25 : 22), { noise: 0 }],
  [
    "a patch fainter than the noise's peaks",
    (x, y) => (x < 12 && y < 12 ? 106 : 100),
    { noise: 2, unit: "relative" },
  ],
  ["a slope", (x) => 22 + x / 200, {}],
  ["fine stripes", (x) => (x % 2 ? 30 : 20), {}],
])("%s is a feature", (_, degrees, options) => {
  expect(isFeatureless(frameOf(320, 240, degrees, options))).toBe(false);
});
