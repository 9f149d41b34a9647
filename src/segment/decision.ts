import { type Canvas, newPlanes, type Plane } from "./features/canvas.js";
import { softmax } from "./features/filters.js";

/**
 * The last logistic regression. A class's score is w₀·(the cascade's probability) + w₁·(the networks' mean
 * probability). Probabilities are bounded, so neither part can outvote the other by being rash; all classes
 * share the weights, so a few held-out images are enough to fit them.
 */
export type Decision = readonly [fixed: number, learned: number];

/** The decision's two features, each a plane for every class. `opinions` are log-odds, the cascade's first. */
export function decisionFeatures(
  canvas: Canvas,
  classes: number,
  [fixed, ...learned]: readonly Plane[],
): [Plane, Plane] {
  const length = canvas.pixels * classes;
  const mean = newPlanes(canvas, classes);
  canvas.kernels.clearBytes(mean, 4 * length);
  for (const scores of learned)
    canvas.kernels.mixPlanes(mean, length, mean, 1, softmax(canvas, scores, classes), 1 / learned.length, 0);
  return [softmax(canvas, fixed, classes), mean];
}

export function decide(
  canvas: Canvas,
  classes: number,
  opinions: readonly Plane[],
  decision: Decision,
): Plane {
  const [fixed, learned] = decisionFeatures(canvas, classes, opinions);
  canvas.kernels.mixPlanes(fixed, canvas.pixels * classes, fixed, decision[0], learned, decision[1], 0);
  return fixed;
}
