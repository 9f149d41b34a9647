import { describe, expect, test } from "vitest";
import { kernels } from "../../src/kernels/instance.js";
import { allocate, allocateCopy } from "../../src/kernels/memory.js";
import { canvasOf, newPlanes, planeAt } from "../../src/segment/image/canvas.js";
import { derivatives, dilate, erode, guided, smooth, softmax } from "../../src/segment/image/filters.js";
import { enlargeToFrame, sharesOf } from "../../src/segment/image/resample.js";
import { workingImageOf } from "../../src/segment/image/working-image.js";
import { applyRegression } from "../../src/segment/regression.js";
import { featureTable } from "../../src/segment/sources/feature.js";
import { expandHinges, unstandardised } from "../../src/segment/training/fit-regression.js";
import { expectClose, noise, pixelsOf, read, stored, tabulate } from "./planes.js";

const canvas = canvasOf(kernels(), { width: 20, height: 13 });
const values = noise(canvas.pixels, 1);
const at = pixelsOf(values, canvas);
const plane = stored(values);
const expectPlane = (result, formula, tolerance?) =>
  expectClose(read(result, canvas.pixels), tabulate(canvas, formula), tolerance);
const sum = (terms) => terms.reduce((a, b) => a + b);

describe.each([1, 3, 16])("with taps %i pixels apart", (step) => {
  test("smoothing is the binomial filter", () => {
    const taps = [1, 4, 6, 4, 1];
    expectPlane(smooth(canvas, plane, step), (x, y) =>
      sum(
        taps.flatMap((u, i) =>
          taps.map((v, j) => (u * v * at(x + (i - 2) * step, y + (j - 2) * step)) / 256),
        ),
      ),
    );
  });

  test("dilation and erosion take the extremes of nine taps", () => {
    const nine = (x, y) => [-step, 0, step].flatMap((i) => [-step, 0, step].map((j) => at(x + i, y + j)));
    expectPlane(dilate(canvas, plane, step), (x, y) => Math.max(...nine(x, y)));
    expectPlane(erode(canvas, plane, step), (x, y) => Math.min(...nine(x, y)));
  });

  test("derivatives are softened central differences", () => {
    const soft = (value) => (2 * value) / Math.sqrt(1 + Math.abs(2 * value));
    const dx = (x, y) => at(x + step, y) - at(x - step, y);
    const dy = (x, y) => at(x, y + step) - at(x, y - step);
    const eigenvalue = (x, y, sign) => {
      const xx = at(x + step, y) + at(x - step, y) - 2 * at(x, y);
      const yy = at(x, y + step) + at(x, y - step) - 2 * at(x, y);
      const xy = (dx(x, y + step) - dx(x, y - step)) / 4;
      return (xx + yy + sign * Math.sqrt((xx + yy) ** 2 - 4 * (xx * yy - xy * xy))) / 2;
    };
    const result = derivatives(canvas, plane, step, 2);
    expectPlane(result.dx, (x, y) => soft(dx(x, y)));
    expectPlane(result.dy, (x, y) => soft(dy(x, y)));
    expectPlane(result.slope, (x, y) => soft(Math.hypot(dx(x, y), dy(x, y))));
    expectPlane(result.valley, (x, y) => soft(eigenvalue(x, y, 1)));
    expectPlane(result.ridge, (x, y) => soft(eigenvalue(x, y, -1)));
  });

  test("guided smoothing averages within a surface and not across its edge", () => {
    const side = (x) => Number(x >= 9);
    const result = guided(canvas, plane, stored(tabulate(canvas, side)), 0.5, step);
    expectPlane(result, (x, y) => {
      const columns = [x - step, x, x + step].filter((other) => side(other) === side(x));
      return sum(columns.flatMap((i) => [y - step, y, y + step].map((j) => at(i, j)))) / (3 * columns.length);
    });
  });
});

test("softmax holds for scores of any size", () => {
  const scores = Array.from(noise(3 * canvas.pixels, 2), (value) => 12 * value - 900).map(Math.fround);
  const result = softmax(canvas, stored(scores), 3);
  const expected = scores.map(
    (score, i) =>
      1 / sum([0, 1, 2].map((k) => Math.exp(scores[(i % canvas.pixels) + k * canvas.pixels] - score))),
  );
  expectClose(read(result, scores.length), expected);
});

test("the soft IoU and the mean of a plane are their sums", () => {
  const probabilities = noise(8 * 3, 5);
  const mask = allocateCopy(
    Uint8Array,
    probabilities.map((_, i) => i % 3),
  );
  const total = (term) => probabilities.reduce((sum, p, i) => sum + term(p, mask[i] === 2), 0);
  expect(kernels().softIoU(mask.byteOffset, 2, stored(probabilities), 8, 3)).toBeCloseTo(
    (1 + total((p, inside) => (inside ? p : 0))) / (1 + total((p, inside) => (inside ? 1 : p))),
    6,
  );
  expect(kernels().planeMean(stored(probabilities), 8, 3)).toBeCloseTo(total((p) => p) / 24, 6);
});

test("at full size, a frame of any width comes back pixel for pixel", () => {
  const planes = noise(2 * 8 * 3, 6);
  const back = read(enlargeToFrame(stored(planes), 2, { width: 6, height: 3 }, 1), 2 * 20);
  for (const k of [0, 1])
    expect(back.slice(20 * k, 20 * k + 18)).toEqual(
      tabulate({ width: 6, height: 3 }, (x, y) => planes[24 * k + 8 * y + x]),
    );
});

test("a regression scores each pixel as its fit scores that pixel's row", () => {
  const features = [
    [plane, 0, 0],
    [plane, -7, 2],
    [stored(noise(canvas.pixels, 3)), 36, -36],
  ];
  const data = allocateCopy(Float32Array, new Array(canvas.pixels * 9).fill(0));
  const pixels = allocateCopy(Int32Array, Array.from(values.keys()));
  kernels().gatherFeatures(
    data.byteOffset,
    9,
    pixels.byteOffset,
    canvas.pixels,
    featureTable(features),
    3,
    20,
    13,
  );
  expect(data[9 * 45 + 1]).toBe(at(5 - 7, 2 + 2));

  const basis = expandHinges({ rows: canvas.pixels, columns: 9, data });
  const coefficients = [4, 5, 6].map((seed) =>
    Array.from(noise(9, seed), (value, j) => (j % 3 === 2 ? 0 : value)),
  );
  const intercepts = [0.5, -1, 2];
  const scores = newPlanes(canvas, 3);
  applyRegression(
    canvas,
    { knots: basis.knots, ...unstandardised({ coefficients, intercepts }, basis) },
    features,
    scores,
  );
  const linear = (k, row) =>
    intercepts[k] + sum(coefficients[k].map((weight, j) => weight * data[9 * row + j]));
  for (const k of [0, 1, 2])
    expectPlane(planeAt(canvas, scores, k), (x, y) => linear(k, 20 * y + x) - linear(0, 20 * y + x));
});

test("shrinking takes the mean of the area under a pixel, and a missing value counts as the coldest", () => {
  const size = { width: 30, height: 15 };
  const source = noise(450, 7).fill(0, 0, 1).fill(1, 1, 2).fill(NaN, 40, 42);
  const scene = workingImageOf(
    { ...size, values: source, unit: "relative" },
    { leastPixels: 72, mostPixels: 72, fence: null, extremes: true, leastRange: 0 },
  );
  const sourceAt = pixelsOf(source, size);
  // A working pixel is 2.5 wide, so it covers 5 × 5 half pixels.
  const halves = (start) => [0, 1, 2, 3, 4].map((half) => (5 * start + half) >> 1);
  const expected = tabulate(
    scene,
    (x, y) => sum(halves(x).flatMap((i) => halves(y).map((j) => sourceAt(i, j) || 0))) / 25,
  );
  expectClose(read(scene.level, 72), expected);
});

test("shares count each class's pixels and leave the unlabelled out", () => {
  const indexes = Uint8Array.of(0, 0, 1, 255, 1, 1, 255, 255, 0, 1, 1, 255, 1, 1, 255, 255);
  expect(read(sharesOf({ width: 8, height: 2, indexes }, 2, 2), 8)).toEqual([0.75, 0, 0, 0, 0.25, 0.5, 1, 0]);
});

test("enlarging and warping keep a linear ramp where it was", () => {
  const ramp = (x, y) => 0.1 * x - 0.2 * y;
  const source = stored(tabulate(canvas, ramp));
  const size = { width: 59, height: 39 };
  const inside = (value, side) => Math.max(0, Math.min(side - 1, (value + 0.5) / 3 - 0.5));
  expectClose(
    read(enlargeToFrame(source, 1, size, 3), 59 * 39),
    tabulate(size, (x, y) => ramp(inside(x, 20), inside(y, 13))),
  );

  const warped = allocate(16);
  kernels().warpPlane(warped, 4, stored([1.25, 18.5, -3, 4]), stored([2.5, 0, 4, 20]), source, 20, 13, 0);
  expectClose(read(warped, 4), [ramp(1.25, 2.5), ramp(18.5, 0), 0, 0]);
});
