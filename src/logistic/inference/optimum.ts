import { withScratch } from "../../kernels/memory.js";
import type { Problem } from "../problem.js";
import { lbfgs } from "../solver/lbfgs.js";
import { minimize, newPoint, type Objective, type Point } from "../solver/minimize.js";
import type { Solution } from "../solver/solve.js";
import { nullParameters } from "../solver/start.js";
import type { Curvature } from "./curvature.js";

/** The minimum of an objective in units of mean loss, with what is needed to explore around it. */
export interface Optimum {
  /** What the model is made from. */
  readonly solution: Solution;
  /** The problem that `objective` is of: under separation, the limit. */
  readonly problem: Problem;
  readonly objective: Objective;
  readonly point: Point;
  /** The mean loss there, without Firth's penalty. */
  readonly loss: number;
  readonly held: readonly boolean[];
  readonly curvature: Curvature;
  /** The directions of θ that separation leaves undetermined. */
  readonly flat: readonly Float64Array[];
  /** If the objective may have several valleys: more points from which to look for the lowest. */
  readonly otherStarts?: readonly Float64Array[];
}

export const NO_PENALTY = { l1: 0, l2: 0 };
const PRECISE = { tolerance: 1e-15, maxIterations: 1000 };

export function evaluatedAt(objective: Objective, theta: ArrayLike<number>): Point {
  const point = newPoint(objective.size);
  point.position.set(theta);
  objective.evaluate(point);
  return point;
}

/** The least value of an objective of two classes with every slope at 0. */
export function interceptOnlyMinimum(problem: Problem, objective: Objective): number {
  const curvature = problem.shares[0] * problem.shares[1];
  return withScratch(() => {
    const guide = lbfgs(objective.size, (vector) => {
      vector.fill(0, 1);
      vector[0] /= curvature;
    });
    return minimize(objective, guide, evaluatedAt(objective, nullParameters(problem)), PRECISE).value;
  });
}
