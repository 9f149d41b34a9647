import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import type { LogisticObjective } from "../objective.js";
import { centreOverClasses } from "../parameters.js";
import { rowArray } from "../problem.js";
import { columnMoments } from "../standardize.js";
import { dot, zeros } from "../vectors.js";
import { lbfgs } from "./lbfgs.js";
import type { Guide, Point } from "./minimize.js";
import { orthantWise } from "./orthant-wise.js";

/** Keeps a column whose rows have all become certain from being sent far away. */
const LEAST_VARIANCE = 1e-6;

/**
 * L-BFGS for problems too wide for a Hessian. The preconditioner is what the Hessian would be if the columns
 * were uncorrelated once centred, with rows weighted by their curvature h = w·p(1 − p). It costs a pass and
 * is renewed after 2, 4, 8… steps.
 */
export function diagonalGuide(objective: LogisticObjective): Guide {
  const { problem, size, ridge, lasso } = objective;
  const { design, outputs, width } = problem;
  const [means, inverses] = [zeros(size), zeros(size)];
  /** With L1, 1 for the parameters that may move and 0 for those held at 0. */
  const free = lasso && zeros(size);

  function refresh(k: number): void {
    const curvature = rowArray(design.rows);
    kernels().curvatureWeights(problem.pointer, k, k, 0, curvature.length, curvature.byteOffset);
    const total = Math.max(dot(curvature, zeros(curvature.length).fill(1)), 1e-100);
    const moments = { sums: zeros(design.columns), squares: zeros(design.columns) };
    columnMoments(design, curvature, moments);
    inverses[k * width] = 1 / total;
    for (let j = 0, at = k * width + 1; j < design.columns; j++, at++) {
      means[at] = moments.sums[j] / total;
      const variance = Math.max(moments.squares[j] - means[at] * moments.sums[j], LEAST_VARIANCE * total);
      inverses[at] = 1 / (variance + ridge[at]);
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
    centreOverClasses(vector, width, lasso ? 1 : width);
  }

  const smooth = lbfgs(size, precondition);
  const inner = lasso && free ? orthantWise(smooth, lasso, free) : smooth;
  let nextRefresh = 0;
  return {
    learn: inner.learn,
    constrain: inner.constrain,
    get age() {
      return smooth.age;
    },
    propose(point: Point, step: Float64Array): number {
      if (smooth.age >= nextRefresh) {
        for (let k = 0; k < outputs; k++) withScratch(() => refresh(k));
        nextRefresh = Math.max(2, 2 * smooth.age);
      }
      return inner.propose(point, step);
    },
    recover(): boolean {
      const hadLessons = smooth.age > 0;
      smooth.forget();
      nextRefresh = 0;
      return hadLessons;
    },
  };
}
