import { dot, zeros } from "../vectors.js";
import type { Lbfgs } from "./lbfgs.js";
import type { Guide, Point } from "./minimize.js";

/**
 * L-BFGS for an objective with an L1 penalty, which is smooth as long as no parameter changes sign (after
 * Andrew and Gao, 2007). A parameter that would cross 0 stops there. `free` gets 1 for those that may move.
 */
export function orthantWise(smooth: Lbfgs, lasso: Float64Array, free: Float64Array): Omit<Guide, "age"> {
  const size = lasso.length;
  /** The gradient on the side to which each parameter can descend: 0 if it is best left at 0. */
  const slope = zeros(size);
  const masked = zeros(size);

  return {
    propose({ position, gradient }: Point, step: Float64Array): number {
      for (let j = 0; j < size; j++) {
        const isHeld = position[j] === 0 && lasso[j] > 0 && Math.abs(gradient[j]) <= lasso[j];
        free[j] = isHeld ? 0 : 1;
        slope[j] = isHeld ? 0 : gradient[j] + lasso[j] * Math.sign(position[j] || -gradient[j]);
      }
      smooth.descend(slope, step);
      for (let j = 0; j < size; j++)
        if (position[j] === 0 && lasso[j] > 0 && step[j] * slope[j] >= 0) step[j] = 0;
      return -dot(slope, step) / 2;
    },
    constrain({ position: from }: Point, position: Float64Array): void {
      for (let j = 0; j < size; j++) if (lasso[j] > 0 && position[j] * from[j] < 0) position[j] = 0;
    },
    /** Only the curvature among the free parameters is of use. */
    learn(from: Point, to: Point): void {
      for (let j = 0; j < size; j++) masked[j] = free[j] ? to.gradient[j] : from.gradient[j];
      smooth.learn(from, { ...to, gradient: masked });
    },
  };
}
