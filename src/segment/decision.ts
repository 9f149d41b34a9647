import { type Canvas, newPlanes, type Plane } from "./features/canvas.js";

/**
 * The last logistic regression. A class's score is w₀·(the cascade's probability) + w₁·(the networks' mean
 * probability). Probabilities are bounded, so neither part can outvote the other by being rash; all classes
 * share the weights, so a few held-out images are enough to fit them.
 */
export type Decision = readonly [fixed: number, learned: number];

/** The mean of several opinions, each a plane of probabilities for every class. */
export function meanOpinion(canvas: Canvas, classes: number, [first, ...others]: readonly Plane[]): Plane {
  return others.reduce(
    (mean, opinion, index) =>
      weighed(canvas, classes, mean, opinion, [(index + 1) / (index + 2), 1 / (index + 2)]),
    first,
  );
}

/** u·a + v·b, for every class. */
export function weighed(canvas: Canvas, classes: number, a: Plane, b: Plane, [u, v]: Decision): Plane {
  const result = newPlanes(canvas, classes);
  canvas.kernels.mixPlanes(result, canvas.pixels * classes, a, u, b, v, 0);
  return result;
}
