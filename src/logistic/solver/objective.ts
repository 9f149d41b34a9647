import { withScratch } from "../../kernels/memory.js";
import { toCoefficients, toParameterGradient } from "../design/parameters.js";
import { recodeColumns } from "../design/recode.js";
import type { Label } from "../model.js";
import type { HessianRows, Problem } from "../problem.js";
import { zeros } from "../vectors.js";
import { evenWeights } from "../weights.js";
import type { Objective, Point } from "./minimize.js";

export interface Penalty {
  readonly l1: number;
  readonly l2: number;
}

export interface PenalisedLoss extends Objective {
  readonly problem: Problem;
  readonly penalty: Penalty;
  /** The curvature that the L2 penalty gives each parameter. */
  readonly ridge: Float64Array;
  /** The L1 penalty is Σ lassoⱼ·|θⱼ|. */
  readonly lasso?: Float64Array;
  /** Writes the Hessian of the smooth part, at the point last evaluated. */
  hessian(result: Float64Array, rows: HessianRows): void;
  /** How often it has been evaluated. */
  passes: number;
}

export const NO_PENALTY: Penalty = { l1: 0, l2: 0 };
/** A penalty this strong holds a parameter at 0 already, and a stronger one could overflow. */
const STRONGEST = 1e250;
/** No greater share of the objective is ever put down to rounding. */
const MOST_ROUNDING = 1e-8;

/** The problem on columns that suit the solver. An L1 penalty needs the caller's own, since its zeros are theirs. */
export function recode<L extends Label>(problem: Problem<L>, { l1, l2 }: Penalty): Problem<L> {
  return l1 > 0
    ? problem
    : { ...problem, design: recodeColumns(problem.design, evenWeights(problem.weights), l2) };
}

/**
 * What `fit` minimises, as a function of the parameters θ of ../design/parameters.ts:
 *
 *     Σᵢ weightᵢ·lossᵢ + l2/2·‖w‖² + l1·‖w‖₁
 */
export function penalisedLoss(problem: Problem, penalty = NO_PENALTY): PenalisedLoss {
  const { design, outputs, width, likelihood } = problem;
  const { l1, l2 } = penalty;
  const size = outputs * width;
  const ridge = perSlope(problem, (factor) => l2 * factor * factor);
  const lasso = l1 > 0 ? perSlope(problem, (factor) => l1 * factor) : undefined;

  // A remainder's parameter is part of several of the caller's coefficients, so its ridge is not diagonal.
  const coupled = l2 > 0 ? design.remainders.map(({ term }) => term) : [];
  const ridgeGradient = (theta: Float64Array) =>
    toParameterGradient(
      design,
      toCoefficients(design, theta).map((w, at) => (ridge[at] > 0 ? l2 * w : 0)),
    );
  const couplings = coupled.map((term) => ridgeGradient(zeros(width).fill(1, term, term + 1)));
  for (const [i, term] of coupled.entries())
    for (let at = term; at < size; at += width) ridge[at] = couplings[i][term];

  function evaluate(point: Point): void {
    const { position, gradient } = point;
    objective.passes++;
    point.value = likelihood.loss(problem, position, gradient);
    if (l1 === 0 && l2 === 0) return;
    const pulls = coupled.length > 0 ? withScratch(() => ridgeGradient(position).slice()) : undefined;
    let total = 0;
    for (let j = 0; j < size; j++) {
      const pull = pulls ? pulls[j] : ridge[j] * position[j];
      gradient[j] += pull;
      total += (pull * position[j]) / 2 + (lasso ? lasso[j] * Math.abs(position[j]) : 0);
    }
    point.value += total;
  }

  function hessian(result: Float64Array, rows: HessianRows): void {
    likelihood.hessian(problem, result, rows);
    for (let j = 0; j < size; j++) result[j * size + j] += ridge[j];
    for (const [i, term] of coupled.entries()) {
      for (let at = 0; at < size; at++) {
        const j = at % width;
        if (j !== term) result[(at - j + term) * size + at] += couplings[i][j];
        if (!coupled.includes(j)) result[at * size + at - j + term] += couplings[i][j];
      }
    }
    if (outputs > 1) pinClassShifts(objective, result);
  }

  /** A score is a sum of terms that may cancel, and the loss inherits their rounding. */
  function roundingError({ position, value }: Point): number {
    let terms = 4;
    for (let at = 0; at < size; at++) {
      const j = (at % width) - 1;
      terms += Math.abs(position[at]) * (j < 0 ? 1 : 1 + Math.abs(design.centres[j]) * design.factors[j]);
    }
    return Math.min(2 * Number.EPSILON * terms, MOST_ROUNDING) * value;
  }

  const objective = { problem, penalty, size, ridge, lasso, evaluate, hessian, roundingError, passes: 0 };
  return objective;
}

/** A strength for each parameter, from its column's factor. Intercepts and cut-points get 0. */
function perSlope(
  { design, columns, outputs, width }: Problem,
  strength: (factor: number) => number,
): Float64Array {
  const strengths = zeros(outputs * width);
  for (let j = 1; j <= columns; j++) strengths[j] = Math.min(strength(design.factors[j - 1]), STRONGEST);
  for (let k = 1; k < outputs; k++) strengths.copyWithin(k * width, 0, width);
  return strengths;
}

// A softmax is unchanged when one number is added to a parameter of every class. The solver keeps to the version
// that sums to 0 over the classes, which is the one that L2 prefers. L1 has its own preference, but for intercepts.
const shiftedTerms = ({ problem, lasso }: PenalisedLoss) => (lasso ? 1 : problem.width);

export function centreOverClasses(objective: PenalisedLoss, theta: Float64Array): void {
  const { outputs, width } = objective.problem;
  for (let j = 0, count = outputs > 1 ? shiftedTerms(objective) : 0; j < count; j++) {
    let sum = 0;
    for (let at = j; at < theta.length; at += width) sum += theta[at];
    for (let at = j; at < theta.length; at += width) theta[at] -= sum / outputs;
  }
}

/** Gives those shifts curvature, so that the Hessian can be factored. The gradient has no part in them. */
function pinClassShifts(objective: PenalisedLoss, hessian: Float64Array): void {
  const { outputs, width } = objective.problem;
  const { size } = objective;
  for (let j = 0; j < shiftedTerms(objective); j++) {
    let trace = 0;
    for (let at = j; at < size; at += width) trace += hessian[at * size + at];
    for (let row = j; row < size; row += width) {
      for (let column = j; column < size; column += width)
        hessian[row * size + column] += trace / outputs ** 2;
    }
  }
}
