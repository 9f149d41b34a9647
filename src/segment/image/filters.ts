import { type Canvas, eachPlane, newLines, newPlanes, type Plane } from "./canvas.js";

// Each function returns new planes. The formulas are with the kernels.

function filled(canvas: Canvas, fill: (target: Plane) => void): Plane {
  const target = newPlanes(canvas);
  fill(target);
  return target;
}

/** A pass for each step, each on the result of the one before. */
function inPasses(
  canvas: Canvas,
  source: Plane,
  steps: readonly number[],
  pass: (target: Plane, plane: Plane, step: number) => void,
): Plane {
  return steps.reduce((plane, step) => filled(canvas, (target) => pass(target, plane, step)), source);
}

/** One smoothing pass for each step. Their variances add: σ² = Σ step². */
export function smooth(canvas: Canvas, source: Plane, ...steps: number[]): Plane {
  const { kernels, width, height } = canvas;
  return inPasses(canvas, source, steps, (target, plane, step) =>
    kernels.smoothPlane(target, plane, width, height, step, newLines(canvas)),
  );
}

/** The source smoothed ever more: entry i has σ ≈ 1.15 · 2ⁱ. */
export function scaleSpace(canvas: Canvas, source: Plane, levels: number): Plane[] {
  const planes = [smooth(canvas, source, 1)];
  for (let level = 1; level < levels; level++) planes.push(smooth(canvas, planes[level - 1], 2 ** level));
  return planes;
}

/** The largest value in a square whose radius is the sum of the steps. */
export function dilate(canvas: Canvas, source: Plane, ...steps: number[]): Plane {
  return extreme(canvas, source, 1, steps);
}

/** The smallest value in a square whose radius is the sum of the steps. */
export function erode(canvas: Canvas, source: Plane, ...steps: number[]): Plane {
  return extreme(canvas, source, -1, steps);
}

function extreme(canvas: Canvas, source: Plane, sign: 1 | -1, steps: readonly number[]): Plane {
  const { kernels, width, height } = canvas;
  return inPasses(canvas, source, steps, (target, plane, step) =>
    kernels.extremePlane(target, plane, width, height, step, sign, newLines(canvas)),
  );
}

export function derivatives(canvas: Canvas, source: Plane, step: number, gain: number) {
  const first = newPlanes(canvas, 5);
  canvas.kernels.derivativePlanes(first, source, canvas.width, canvas.height, step, gain, newLines(canvas));
  const [dx, dy, slope, valley, ridge] = eachPlane(canvas, first, 5);
  return { dx, dy, slope, valley, ridge };
}

/** Smoothing that does not cross an edge of `guide` that is `reach` high. */
export function guided(
  canvas: Canvas,
  source: Plane,
  guide: Plane,
  reach: number,
  ...steps: number[]
): Plane {
  const { kernels, width, height } = canvas;
  return inPasses(canvas, source, steps, (target, plane, step) =>
    kernels.guidedPlane(target, plane, guide, width, height, step, reach, newLines(canvas)),
  );
}

/** u·a + v·b + c */
export function mix(canvas: Canvas, a: Plane, u: number, b: Plane, v: number, c = 0): Plane {
  return filled(canvas, (target) => canvas.kernels.mixPlanes(target, canvas.pixels, a, u, b, v, c));
}

export function product(canvas: Canvas, a: Plane, b: Plane): Plane {
  return filled(canvas, (target) => canvas.kernels.multiplyPlanes(target, canvas.pixels, a, b));
}

export function ratio(canvas: Canvas, a: Plane, b: Plane, floor: number): Plane {
  return filled(canvas, (target) => canvas.kernels.dividePlanes(target, canvas.pixels, a, b, floor));
}

export function distance(canvas: Canvas, a: Plane, b: Plane): Plane {
  return filled(canvas, (target) => canvas.kernels.distancePlane(target, canvas.pixels, a, b));
}

export function contrast(canvas: Canvas, a: Plane, b: Plane, gain: number): Plane {
  return filled(canvas, (target) => canvas.kernels.contrastPlane(target, canvas.pixels, a, b, gain));
}

export function ramp(canvas: Canvas, start: number, perColumn: number, perRow: number): Plane {
  const { kernels, width, height } = canvas;
  return filled(canvas, (target) => kernels.rampPlane(target, width, height, start, perColumn, perRow));
}

export function constant(canvas: Canvas, value: number): Plane {
  return ramp(canvas, value, 0, 0);
}

export function softmax(canvas: Canvas, scores: Plane, classes: number): Plane {
  const probabilities = newPlanes(canvas, classes);
  canvas.kernels.softmaxPlanes(probabilities, scores, canvas.pixels, classes);
  return probabilities;
}

/** The mean of several stacks of `count` planes. */
export function meanOf(canvas: Canvas, [first, ...others]: readonly Plane[], count: number): Plane {
  return others.reduce((mean, stack, index) => {
    const target = newPlanes(canvas, count);
    const share = 1 / (index + 2);
    canvas.kernels.mixPlanes(target, canvas.pixels * count, mean, 1 - share, stack, share, 0);
    return target;
  }, first);
}
