// Which curvature to steer by is a matter of cost. Each step takes a pass over the data; a Hessian saves
// steps but takes time too. One is built when the steps already spent have cost a fair part of it and those
// still to come would cost more, so a wrong guess wastes at most a small multiple of the best choice.
import { gramRowCost } from "../gram.js";
import { hessianCost, hessianFits, pairCount } from "../hessian.js";
import type { LogisticObjective } from "../objective.js";
import { passCost } from "../passes.js";
import type { Problem } from "../problem.js";
import { addScaled } from "../vectors.js";
import { diagonalGuide } from "./diagonal-guide.js";
import { type HessianGuide, hessianGuide } from "./hessian-guide.js";
import type { Guide, Point } from "./minimize.js";

/** A Hessian this cheap (tens of microseconds) is taken from all rows at every step: Newton's method. */
const TRIVIAL_COST = 200_000;
/** A first Hessian is built at once if it costs no more than this many passes, or a few milliseconds. */
const AFFORDABLE_PASSES = 12;
const AFFORDABLE_COST = 3e7;
/** From m rows and q columns, a step leaves about q/m of the way, so only this range of m/q is worth having. */
const LEAST_ROWS_A_COLUMN = 12;
const MOST_ROWS_A_COLUMN = 600;
/** The share of the way that a step is expected to leave after a new Hessian. */
const RATE_WHEN_FRESH = 0.03;
/** As R² nears 1, the classes are seldom normal. */
const MOST_STRETCH = 2;

export interface AdaptiveGuide extends Guide {
  /** The guide that it follows at present. */
  current(): Guide;
}

export function adaptiveGuide(objective: LogisticObjective, tolerance: number): AdaptiveGuide {
  const { problem, lasso } = objective;
  const { design } = problem;
  const pass = passCost(problem);
  const isTrivial = hessianCost(problem, {}) <= TRIVIAL_COST;
  const inFloat32 = !isTrivial && !lasso;
  const options = {
    inFloat32,
    sampleRows: isTrivial ? design.rows : firstSampleRows(problem, inFloat32),
    seed: 0,
  };
  const passesAHessian = () =>
    hessianFits(problem) ? hessianCost(problem, options) / pass : Number.POSITIVE_INFINITY;

  let hessian: HessianGuide | undefined;
  let diagonal: Guide | undefined;
  let valueAtRefresh = Number.POSITIVE_INFINITY;
  let mustRefresh = passesAHessian() <= Math.max(AFFORDABLE_PASSES, AFFORDABLE_COST / pass);
  let isFirst = true;
  /** What each proposal since the last Hessian promised. */
  let decreases: number[] = [];

  function current(): Guide {
    if (hessian) return hessian.guide;
    diagonal ??= diagonalGuide(objective);
    return diagonal;
  }

  function refresh({ value }: Point): void {
    // If the point has hardly moved, the last Hessian was not out of date but from too few rows.
    if (value > 0.98 * valueAtRefresh) options.sampleRows *= 2;
    valueAtRefresh = value;
    options.seed++;
    hessian ??= hessianGuide(objective);
    while (!hessian.refresh(options)) options.inFloat32 = false;
    mustRefresh = false;
    decreases = [];
  }

  function wouldRefreshPay(decrease: number, goal: number): boolean {
    if (decrease <= goal || decreases.length === 0 || decreases.length < passesAHessian() / 3) return false;
    const span = Math.ceil(decreases.length / 2);
    const rate = (decrease / decreases[decreases.length - span]) ** (1 / span);
    const stepsAt = (share: number) => Math.log(goal / decrease) / Math.log(share);
    return rate >= 1 || stepsAt(rate) > passesAHessian() + stepsAt(RATE_WHEN_FRESH);
  }

  return {
    current,
    get age() {
      return current().age;
    },
    propose(point: Point, step: Float64Array): number {
      if (mustRefresh || isTrivial) refresh(point);
      let decrease = current().propose(point, step);
      if (wouldRefreshPay(decrease, tolerance * point.value)) {
        refresh(point);
        decrease = current().propose(point, step);
      }
      const stretch = isFirst && hessian ? stretchFromNull(objective, point, decrease) : 1;
      isFirst = false;
      if (stretch > 1) addScaled(step, stretch - 1, step);
      decreases.push(stretch * decrease);
      return stretch * decrease;
    },
    learn: (from, to) => current().learn(from, to),
    constrain: (from, position) => current().constrain?.(from, position),
    recover(): boolean {
      if (!hessian) return current().recover?.() ?? false;
      mustRefresh = hessian.guide.age > 0 || options.inFloat32 || options.sampleRows < design.rows;
      options.inFloat32 = false;
      options.sampleRows *= 4;
      return mustRefresh;
    },
  };
}

/** As many rows for each pair of classes as make a Hessian cost about a pass. A class is in K − 1 pairs. */
function firstSampleRows(problem: Problem, inFloat32: boolean): number {
  const { design, width, classes } = problem;
  const worthAPass = passCost(problem) / (pairCount(problem) * gramRowCost(design, inFloat32));
  const columns = (2 * width) / classes.length;
  const rows = Math.max(LEAST_ROWS_A_COLUMN * columns, Math.min(worthAPass, MOST_ROWS_A_COLUMN * columns));
  return rows > design.rows / 2 ? design.rows : rows;
}

/**
 * With two classes and no slopes yet, Newton's step is that of least squares, and promises R²/2. It falls short:
 * the slopes of discriminant analysis, which are right for normal classes, are 1/(1 − R²) times as large.
 */
function stretchFromNull(
  { problem, lasso }: LogisticObjective,
  { position }: Point,
  decrease: number,
): number {
  if (problem.outputs > 1 || lasso || position.some((value, j) => j > 0 && value !== 0)) return 1;
  return 1 / Math.max(1 - 2 * decrease, 1 / MOST_STRETCH);
}
