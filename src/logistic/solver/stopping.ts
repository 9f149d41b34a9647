// The stopping test is Newton's decrement (Boyd and Vandenberghe, Convex Optimization, section 9.5):
//
//     gap = gᵀH⁻¹g / 2  ≤  tolerance · objective
//
// with the gradient g of all rows, at the point itself and in float64. No column's unit or origin changes it.
//
// Leaving rows out of H only makes the gap larger, so a large table is judged on the safe side by a sample. Rows
// of negligible curvature are always left out. One huge outlier can supply nearly all of H along its column although
// its loss is already nothing, and would hide what the other rows have still to gain.
import { withScratch } from "../../kernels/memory.js";
import { hessianFits } from "../hessian.js";
import { zeros } from "../vectors.js";
import { diagonalDirection } from "./diagonal.js";
import type { Point } from "./minimize.js";
import { affordableRows, newtonDirection } from "./newton.js";
import type { PenalisedLoss } from "./objective.js";

export interface StoppingTest {
  hasConverged(point: Point, decrease: number): boolean;
  /** The test once more, with the Hessian of all rows. A gap that is lost in the rounding of the objective passes. */
  passesOnAllRows(point: Point): boolean;
  /** As it was last measured. */
  gap: number;
}

/** Newton's step cannot move the log-odds of a row by more than ½ if its curvature is this many times the gap. */
export const NEGLIGIBLE_CURVATURE = 8;
/** A test costs about a pass, so it waits until the predicted decrease is up to this many times below the goal. */
const MOST_MARGIN = 100;
/** A tenth of the rows makes the gap ten times too large. The test takes this many times the rows that should do. */
const SAFETY = 1.5;

export function stoppingTest(objective: PenalisedLoss, tolerance: number): StoppingTest {
  const { problem, penalty, size } = objective;
  const { rows } = problem.design;
  // A ridge makes H invertible however few the rows are.
  let sampleRows = affordableRows(problem, penalty.l2 > 0 ? 0 : undefined);
  /** How many times below the goal the predicted decrease must be. Short of that, a step costs less than the test. */
  let margin = hessianFits(problem) ? (SAFETY * rows) / sampleRows / 2 : 1;
  /** The objective at each step, and the decrease predicted at the last. */
  const values: number[] = [];
  let predicted = Number.POSITIVE_INFINITY;

  /** Without a Hessian, L-BFGS's prediction stands in. It falls short, so the last eighth of the steps' gain is added. */
  const estimatedGap = ({ value }: Point) =>
    predicted + (values[values.length - 1 - (values.length >> 3)] - value);

  function measureGap(point: Point, goal: number): number {
    const cutoff = Math.min(NEGLIGIBLE_CURVATURE * goal, point.value / rows / 100);
    return withScratch(() => {
      if (!hessianFits(problem))
        return Math.max(
          estimatedGap(point),
          diagonalDirection(objective, cutoff).compute(point, zeros(size)),
        );
      const newton = newtonDirection(objective);
      newton.refresh({ kind: "lower-bound", sampleRows, cutoff });
      return Math.abs(newton.compute(point, zeros(size)));
    });
  }

  const test: StoppingTest = {
    gap: Number.POSITIVE_INFINITY,
    hasConverged(point, decrease) {
      const goal = tolerance * point.value;
      values.push(point.value);
      predicted = decrease;
      const expected = hessianFits(problem) ? decrease : estimatedGap(point);
      if (!(expected * Math.min(Math.max(margin, 1), MOST_MARGIN) <= goal)) return false;
      sampleRows = Math.max(sampleRows, (SAFETY * rows * expected) / goal);
      test.gap = measureGap(point, goal);
      sampleRows *= 4;
      margin = test.gap / expected / 4;
      return test.gap <= goal;
    },
    passesOnAllRows(point) {
      const goal = Math.max(tolerance * point.value, objective.roundingError(point));
      sampleRows = rows;
      test.gap = measureGap(point, goal);
      return test.gap <= goal;
    },
  };
  return test;
}
