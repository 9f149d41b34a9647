// Search directions for problems that are too wide for a Hessian.
import { sum } from "../../core/sum.js";
import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { passCost } from "../design/products.js";
import { columnMoments } from "../design/standardize.js";
import { LEAST_SHARE } from "../hessian.js";
import { combine, dot, rowArray, zeros } from "../vectors.js";
import { lbfgs } from "./lbfgs.js";
import type { Direction, Point } from "./minimize.js";
import { centreOverClasses, type PenalisedLoss } from "./objective.js";

/** Keeps a step from sending a column far away when all its rows have become certain. */
const LEAST_VARIANCE = 1e-6;
/**
 * With more parameters than half the rows, most directions have no curvature but the ridge's, which is the same
 * for all columns in their own units. Giving each this many times the median variance keeps those directions
 * alike, and halves the steps on raw pixels.
 */
const SHARED_VARIANCE = 5;

/**
 * L-BFGS, preconditioned by what the Hessian would be if the centred columns were uncorrelated. That costs a
 * pass, and is renewed after 3, 9, 27… steps. The stopping test gives a `cutoff`, as for a Hessian.
 */
export function diagonalDirection(objective: PenalisedLoss, cutoff = 0): Direction {
  const { problem, size, ridge, lasso, penalty } = objective;
  const { design, outputs, width } = problem;
  const means = zeros(size);
  const inverses = zeros(size);
  /** With L1, 1 for the parameters that may move and 0 for those held at 0. */
  const free = lasso && zeros(size);
  const isRuledByRidge = !lasso && penalty.l2 > 0 && size > design.rows / 2;

  function refresh(): void {
    const curvatures = Array.from({ length: outputs }, (_, k) => {
      const curvature = rowArray(design.rows);
      kernels().curvatureWeights(problem.pointer, k, k, cutoff, 0, curvature.length, curvature.byteOffset);
      return curvature;
    });
    if (isRuledByRidge && outputs > 1) {
      // Where rows are few, a class's curvature may rest on a handful, and the mean of all classes steadies it.
      const mean = rowArray(design.rows);
      for (const curvature of curvatures) combine(mean, mean, 1 / outputs, curvature);
      for (const curvature of curvatures) curvature.set(curvature.map((own, row) => (own + mean[row]) / 2));
    }
    for (const [k, curvature] of curvatures.entries()) withScratch(() => refreshOutput(k, curvature));
  }

  function refreshOutput(k: number, curvature: Float64Array): void {
    const total = Math.max(sum(curvature), 1e-100);
    const { sums, squares } = columnMoments({ design }, curvature);
    if (!design.hasIntercept) sums.fill(0);
    const variances = squares.map((square, j) => square - sums[j] ** 2 / total);
    const shared = isRuledByRidge ? SHARED_VARIANCE * medianInColumnUnits(variances, design.factors) : 0;
    inverses[k * width] = 1 / total;
    for (let j = 0, at = k * width + 1; j < design.columns; j++, at++) {
      const added = ridge[at] + (shared && shared * design.factors[j] ** 2);
      const least = cutoff > 0 ? LEAST_SHARE * (squares[j] || total) : LEAST_VARIANCE * total;
      means[at] = sums[j] / total;
      inverses[at] = design.factors[j] === 0 ? 0 : 1 / (Math.max(variances[j], least) + added);
    }
  }

  function precondition(vector: Float64Array): void {
    for (let start = 0; start < size; start += width) {
      const inIntercept = vector[start];
      let shift = 0;
      for (let at = start + 1; at < start + width; at++) {
        vector[at] = (vector[at] - means[at] * inIntercept) * inverses[at] * (free ? free[at] : 1);
        shift += means[at] * vector[at];
      }
      vector[start] = inIntercept * inverses[start] - shift;
    }
    centreOverClasses(objective, vector);
  }

  // A longer history saves steps, so it may take a tenth of the time of a pass, and up to half in a long descent.
  const inATenth = passCost(design, outputs) / (300 * size);
  const historySize = () => Math.min(Math.max(8, inATenth, Math.min(steps - 12, 5 * inATenth)), 50);
  const smooth = lbfgs(size, precondition, historySize);
  const inner = lasso && free ? orthantWise(smooth, lasso, free) : smooth;
  let steps = 0;
  let nextRefresh = 0;
  return {
    ...inner,
    compute(point, step) {
      if (steps >= nextRefresh) {
        withScratch(refresh);
        nextRefresh = Math.max(3, 3 * steps);
      }
      steps++;
      return inner.compute(point, step);
    },
    restart() {
      steps = nextRefresh = 0;
      return smooth.restart();
    },
  };
}

function medianInColumnUnits(variances: Float64Array, factors: Float64Array): number {
  const inUnits = variances.map((variance, j) => variance / factors[j] ** 2).filter(Number.isFinite);
  return inUnits.sort()[inUnits.length >> 1] ?? 0;
}

/**
 * L-BFGS for an objective with an L1 penalty, which is smooth as long as no parameter changes sign (after
 * Andrew and Gao, 2007). A parameter that would cross 0 stops there. `free` gets 1 for those that may move.
 */
function orthantWise(smooth: Direction, lasso: Float64Array, free: Float64Array): Direction {
  const size = lasso.length;
  /** The gradient on the side to which each parameter can descend: 0 if it is best left at 0. */
  const slope = zeros(size);
  const masked = zeros(size);

  return {
    restart: smooth.restart,
    compute({ position, gradient }: Point, step: Float64Array): number {
      for (let j = 0; j < size; j++) {
        const isHeld = position[j] === 0 && lasso[j] > 0 && Math.abs(gradient[j]) <= lasso[j];
        free[j] = isHeld ? 0 : 1;
        slope[j] = isHeld ? 0 : gradient[j] + lasso[j] * Math.sign(position[j] || -gradient[j]);
      }
      smooth.compute({ position, gradient: slope, value: 0 }, step);
      for (let j = 0; j < size; j++)
        if (position[j] === 0 && lasso[j] > 0 && step[j] * slope[j] >= 0) step[j] = 0;
      return -dot(slope, step) / 2;
    },
    project({ position: from }: Point, position: Float64Array): void {
      for (let j = 0; j < size; j++) if (lasso[j] > 0 && position[j] * from[j] < 0) position[j] = 0;
    },
    /** Only the curvature among the free parameters is of use. */
    update(from: Point, to: Point, length: number): void {
      for (let j = 0; j < size; j++) masked[j] = free[j] ? to.gradient[j] : from.gradient[j];
      smooth.update(from, { ...to, gradient: masked }, length);
    },
  };
}
