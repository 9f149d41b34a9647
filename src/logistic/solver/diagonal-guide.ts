import { sum } from "../../core/sum.js";
import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { columnMoments } from "../design/moments.js";
import type { LogisticObjective } from "../objective.js";
import { centreOverClasses } from "../parameters.js";
import { passCost } from "../passes.js";
import { addScaled, rowArray, zeros } from "../vectors.js";
import { lbfgs } from "./lbfgs.js";
import type { Guide, Point } from "./minimize.js";
import { orthantWise } from "./orthant-wise.js";

/** Keeps a column whose rows have all become certain from being sent far away. */
const LEAST_VARIANCE = 1e-6;
/**
 * With more parameters than half the rows, most directions have no curvature but the ridge's, which is the same
 * for all columns in their own units. Giving each this many times the median variance keeps those directions
 * alike, and halves the steps on raw pixels.
 */
const SHARED_VARIANCE = 5;

/**
 * L-BFGS for problems too wide for a Hessian. The preconditioner is what the Hessian would be if the columns
 * were uncorrelated once centred, with rows weighted by their curvature h = w·p(1 − p). It costs a pass and
 * is renewed after 3, 9, 27… steps.
 */
export function diagonalGuide(objective: LogisticObjective): Guide {
  const { problem, size, ridge, lasso } = objective;
  const { design, outputs, width } = problem;
  const [means, inverses] = [zeros(size), zeros(size)];
  /** With L1, 1 for the parameters that may move and 0 for those held at 0. */
  const free = lasso && zeros(size);

  const isRuledByRidge = !lasso && size > design.rows / 2 && ridge.some((strength) => strength > 0);

  function curvatureOf(k: number): Float64Array {
    const curvature = rowArray(design.rows);
    kernels().curvatureWeights(problem.pointer, k, k, 0, curvature.length, curvature.byteOffset);
    return curvature;
  }

  /** Where rows are few, a class's curvature may rest on a handful, and the mean of all classes steadies it. */
  function refresh(): void {
    const mean = isRuledByRidge && outputs > 1 ? rowArray(design.rows) : undefined;
    for (let k = 0; mean && k < outputs; k++) withScratch(() => addScaled(mean, 1 / outputs, curvatureOf(k)));
    for (let k = 0; k < outputs; k++) {
      withScratch(() => {
        const curvature = curvatureOf(k);
        if (mean) {
          addScaled(curvature, -0.5, curvature);
          addScaled(curvature, 0.5, mean);
        }
        refreshOutput(k, curvature);
      });
    }
  }

  function refreshOutput(k: number, curvature: Float64Array): void {
    const total = Math.max(sum(curvature), 1e-100);
    const moments = columnMoments({ design }, curvature);
    const variances = moments.squares.map((square, j) =>
      Math.max(square - moments.sums[j] ** 2 / total, LEAST_VARIANCE * total),
    );
    const shared = isRuledByRidge ? SHARED_VARIANCE * medianInColumnUnits(variances, design.factors) : 0;
    inverses[k * width] = 1 / total;
    for (let j = 0, at = k * width + 1; j < design.columns; j++, at++) {
      means[at] = moments.sums[j] / total;
      inverses[at] = 1 / (variances[j] + ridge[at] + (shared && shared * design.factors[j] ** 2));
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

  const smooth = lbfgs(size, precondition, (age) => lessonsWorthKeeping(objective, age));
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
        withScratch(refresh);
        nextRefresh = Math.max(3, 3 * smooth.age);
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

/** More lessons save steps, so they may take a tenth of the time of a pass, and up to half in a long descent. */
function lessonsWorthKeeping({ problem, size }: LogisticObjective, age: number): number {
  const inATenth = passCost(problem) / (300 * size);
  return Math.floor(Math.min(Math.max(8, inATenth, Math.min(age - 12, 5 * inATenth)), 50));
}

function medianInColumnUnits(variances: Float64Array, factors: Float64Array): number {
  const inUnits = variances.map((variance, j) => variance / factors[j] ** 2).filter(Number.isFinite);
  return inUnits.sort()[inUnits.length >> 1] ?? 0;
}
