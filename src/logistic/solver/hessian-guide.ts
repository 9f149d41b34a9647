import { allocateArray } from "../../kernels/memory.js";
import { factorCholesky, solveCholesky } from "../cholesky.js";
import { type HessianOptions, lossHessian, pinFreeDirections } from "../hessian.js";
import type { LogisticObjective } from "../objective.js";
import { lbfgs } from "./lbfgs.js";
import type { Guide } from "./minimize.js";
import { dependentColumns } from "./outliers.js";
import { proximalNewton } from "./proximal-newton.js";

export interface HessianGuide {
  readonly guide: Guide;
  /** Takes a new Hessian at the point last evaluated. False if float32 turned out too coarse for it. */
  refresh(options: HessianOptions): boolean;
}

/** In float32, a column must have this share of its own for the rounding of the others not to drown it. */
const LEAST_SHARE_IN_FLOAT32 = 1e-5;

/** Steps from a Hessian, usually of a sample of the rows, corrected by BFGS between one and the next. */
export function hessianGuide(objective: LogisticObjective): HessianGuide {
  const { problem, size, ridge, lasso } = objective;
  const hessian = allocateArray(Float64Array, size * size);
  const guide = lasso
    ? proximalNewton(hessian, lasso, dependentColumns(problem))
    : lbfgs(size, (vector) => solveCholesky(hessian, vector));

  function refresh(options: HessianOptions): boolean {
    lossHessian(problem, hessian, options);
    for (let j = 0; j < size; j++) hessian[j * size + j] += ridge[j];
    pinFreeDirections(problem, hessian, lasso ? 1 : problem.width);
    guide.forget();
    if (lasso) return true;
    const shares = factorCholesky(hessian, size, dependentColumns(problem));
    return !options.inFloat32 || shares.every((share) => share > LEAST_SHARE_IN_FLOAT32);
  }

  return { guide, refresh };
}
