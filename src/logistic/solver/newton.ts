// Newton's method takes the fewest steps, but the Hessian of a large table costs many passes over it. So the
// Hessian is taken from a sample of the rows, BFGS corrects it from step to step, and a new one is taken only when
// that will save more time than it costs. The gradient is always that of all rows, so the minimum is too.
import { allocateArray } from "../../kernels/memory.js";
import { factorCholesky, solveCholesky } from "../cholesky.js";
import { gramRowCost, rowsToSample } from "../design/gram.js";
import { passCost } from "../design/products.js";
import { hessianCost, hessianFits, LEAST_SHARE, pairCount } from "../hessian.js";
import type { HessianRows, Problem } from "../problem.js";
import { addScaled, largestMagnitude } from "../vectors.js";
import { diagonalDirection } from "./diagonal.js";
import { lbfgs } from "./lbfgs.js";
import type { Direction, Point } from "./minimize.js";
import type { PenalisedLoss } from "./objective.js";
import { proximalNewton } from "./proximal-newton.js";

/** A Hessian this cheap (tens of microseconds) is taken from all rows at every step. */
const TRIVIAL_COST = 400_000;
/** A first Hessian is taken at once if it costs no more than this many passes, or a few milliseconds. */
const AFFORDABLE_PASSES = 12;
const AFFORDABLE_COST = 3e7;
/** From m rows and q columns, a step leaves about q/m of the way, so only this range of m/q is worth having. */
const LEAST_ROWS_A_COLUMN = 12;
const MOST_ROWS_A_COLUMN = 600;
/** The share of the way that a step is expected to leave after a new Hessian. */
const RATE_WHEN_FRESH = 0.03;
/** A step that the line search cut to this share of its length shows that the Hessian misleads. */
const SHORT_STEP = 0.01;

/** Directions from a Hessian, which `refresh` takes at the point last evaluated, adding `shift` to its diagonal. */
export function newtonDirection(
  objective: PenalisedLoss,
): Direction & { refresh(rows: HessianRows, shift?: number): void } {
  const { problem, size, lasso } = objective;
  const hessian = allocateArray(Float64Array, size * size);
  // A column that depends on the others in these rows may not in all, so it is given a little curvature.
  const dependent = { tolerance: LEAST_SHARE, substitute: LEAST_SHARE };
  const direction: Direction = lasso
    ? proximalNewton(hessian, lasso, dependent)
    : lbfgs(size, (vector) => solveCholesky(hessian, vector));
  return {
    ...direction,
    refresh(rows, shift = 0) {
      const isEstimate = !rows.kind && (rows.sampleRows ?? problem.design.rows) < problem.design.rows;
      dependent.substitute = isEstimate ? Math.sqrt(LEAST_SHARE) : LEAST_SHARE;
      objective.hessian(hessian, rows);
      for (let j = 0; j < size; j++) hessian[j * size + j] += shift;
      direction.restart?.();
      if (!lasso) factorCholesky(hessian, size, dependent);
    },
  };
}

/** Directions from the Hessian's diagonal until the whole will pay, and then from that. */
export function quasiNewton(objective: PenalisedLoss, tolerance: number): Direction {
  const { problem } = objective;
  const pass = passCost(problem.design, problem.outputs);
  const isExact = hessianCost(problem) <= TRIVIAL_COST || !problem.likelihood.hasIndependentRows;
  const rows = { sampleRows: affordableRows(problem, 2 * LEAST_ROWS_A_COLUMN), seed: 0 };
  const passesAHessian = () =>
    hessianFits(problem) ? hessianCost(problem, rows.sampleRows) / pass : Number.POSITIVE_INFINITY;

  let newton: ReturnType<typeof newtonDirection> | undefined;
  let diagonal: Direction | undefined;
  let mustRefresh = passesAHessian() <= Math.max(AFFORDABLE_PASSES, AFFORDABLE_COST / pass);
  let valueAtRefresh = Number.POSITIVE_INFINITY;
  /** The decrease predicted at each step since the last Hessian. */
  let decreases: number[] = [];
  /**
   * Where rows are fitted with certainty the Hessian all but vanishes, and its steps are useless. Once the line search
   * has cut one short, it is damped (Levenberg and Marquardt), so that a step is at most about ‖θ‖/damping long.
   */
  let damping = 0;

  function current(): Direction {
    if (newton) return newton;
    diagonal ??= diagonalDirection(objective);
    return diagonal;
  }

  function refresh({ value, position, gradient }: Point): void {
    // If the point has hardly moved, the last Hessian was not out of date but from too few rows.
    if (value > 0.98 * valueAtRefresh) rows.sampleRows *= 2;
    valueAtRefresh = value;
    rows.seed++;
    newton ??= newtonDirection(objective);
    newton.refresh(rows, (damping * largestMagnitude(gradient)) / (1 + largestMagnitude(position)));
    mustRefresh = false;
    decreases = [];
  }

  /** Whether the steps so far have cost a fair part of a Hessian, and at their rate those to come would cost more. */
  function wouldRefreshPay(decrease: number, goal: number): boolean {
    if (decreases.length < Math.max(1, passesAHessian() / 3)) return false;
    const span = Math.ceil(decreases.length / 2);
    const rate = (decrease / decreases[decreases.length - span]) ** (1 / span);
    const stepsAt = (share: number) =>
      Math.log(RATE_WHEN_FRESH * Math.min(goal / decrease, 1)) / Math.log(share);
    return rate >= 1 || stepsAt(rate) > passesAHessian() + stepsAt(RATE_WHEN_FRESH);
  }

  return {
    compute(point, step) {
      if (mustRefresh || isExact) refresh(point);
      let decrease = current().compute(point, step);
      if (wouldRefreshPay(decrease, tolerance * point.value)) {
        refresh(point);
        decrease = current().compute(point, step);
      }
      const stretch = newton && objective.passes === 1 ? stretchFromNull(objective, point, decrease) : 1;
      addScaled(step, stretch - 1, step);
      decreases.push(stretch * decrease);
      return stretch * decrease;
    },
    update(from, to, length) {
      if (!isExact) current().update(from, to, length);
      const wasDamped = damping > 0;
      damping = length < SHORT_STEP ? 1 + 10 * damping : damping > 1e-3 ? damping / 10 : 0;
      mustRefresh = newton !== undefined && (wasDamped || damping > 0);
    },
    project: (from, position) => current().project?.(from, position),
    restart() {
      if (!hessianFits(problem)) return current().restart?.() ?? false;
      mustRefresh = !newton || decreases.length > 1 || rows.sampleRows < problem.design.rows || damping === 0;
      damping = 1 + 10 * damping;
      rows.sampleRows *= 4;
      return mustRefresh;
    },
  };
}

/**
 * With two classes and no slopes yet, Newton's step is that of least squares, and predicts a decrease of R²/2. It falls
 * short: the slopes of discriminant analysis are 1/(1 − R²) times as large. Going up to twice as far saves a step or two.
 */
function stretchFromNull({ problem, lasso }: PenalisedLoss, { position }: Point, decrease: number): number {
  const isNull = problem.outputs === 1 && !lasso && position.every((value, j) => j === 0 || value === 0);
  return isNull ? 1 / Math.max(1 - 2 * decrease, 0.5) : 1;
}

/** How many rows for each pair of classes make a Hessian cost about a pass. A class is in K − 1 pairs. */
export function affordableRows(problem: Problem, leastAColumn = LEAST_ROWS_A_COLUMN): number {
  const { design, outputs, width, likelihood } = problem;
  if (hessianCost(problem) <= TRIVIAL_COST || !likelihood.hasIndependentRows) return design.rows;
  const worthAPass = passCost(design, outputs) / (pairCount(problem) * gramRowCost(design));
  const columns = (2 * width) / Math.max(2, outputs);
  return rowsToSample(
    design,
    Math.max(leastAColumn * columns, Math.min(worthAPass, MOST_ROWS_A_COLUMN * columns)),
  );
}
