// Firth's method ("Bias reduction of maximum likelihood estimates", 1993) maximises
//
//     log-likelihood + ½·log det I,      with the Fisher information I = Σᵢ wᵢ·pᵢ(1 − pᵢ)·zᵢzᵢᵀ.
//
// I vanishes as rows become certain, so the estimates are finite even under separation.

import { allocateArray, withScratch } from "../../kernels/memory.js";
import { solveCholesky } from "../cholesky.js";
import { weightedGram } from "../design/gram.js";
import { type FactoredHessian, factorHessian, heldParameters, lossHessian } from "../hessian.js";
import { describeProblem, nullParameters, type Problem } from "../problem.js";
import { lbfgs, type Precondition } from "../solver/lbfgs.js";
import { evaluatedAt, minimize, type Objective, type Point } from "../solver/minimize.js";
import { NO_PENALTY, penalisedLoss } from "../solver/objective.js";
import { solve } from "../solver/solve.js";
import { addScaled } from "../vectors.js";
import { leverages } from "./leverage.js";
import type { Optimum } from "./maximum-likelihood.js";

const TOLERANCE = 1e-13;
const FEW_ROWS_A_PARAMETER = 50;

export function firthOptimum(problem: Problem, observations: number): Optimum {
  const held = heldParameters(problem);
  const objective = firthObjective(problem, held, observations);
  const isSmall = problem.design.rows <= FEW_ROWS_A_PARAMETER * problem.width;
  // With many rows the penalty changes little, and a few steps without it cost less than one with it.
  const guess = isSmall ? nullParameters(problem) : solve(problem, NO_PENALTY, { maxIterations: 6 }).theta;
  const guessed = evaluatedAt(objective, guess);
  const start = Number.isFinite(guessed.value) ? guessed : evaluatedAt(objective, nullParameters(problem));
  const { point, converged, iterations } = descend(objective, start, (vector) =>
    solveCholesky(objective.hessian.factored, vector),
  );
  const { loss, passes } = objective;
  const status = converged ? "converged" : "iteration-limit";
  const solution = {
    theta: point.position.slice(),
    status,
    objective: point.value,
    iterations,
    passes,
    cutoff: 0,
  } as const;
  // The objective's own Hessian is overwritten by each evaluation.
  const hessian = factorHessian(lossHessian(problem), held);
  // The penalty is not convex: in a small table, a row of high leverage can make a second valley.
  const otherStarts = isSmall ? [point.position, nullParameters(problem)] : [];
  return { solution, problem, objective, point, loss, held, hessian, flat: [], otherStarts };
}

/** As in the R package logistf: the fall of the objective from its least value with every slope held at 0. */
export function firthStatistic({ problem, objective, point }: Optimum, observations: number): number {
  const curvature = problem.shares[0] * problem.shares[1];
  const least = descend(objective, evaluatedAt(objective, nullParameters(problem)), (vector) => {
    vector.fill(0, 1);
    vector[0] /= curvature;
  });
  return 2 * observations * (least.point.value - point.value);
}

/** L-BFGS, preconditioned by the information of all rows, so that its predicted decrease is Newton's decrement. */
function descend(objective: Objective, start: Point, precondition: Precondition) {
  let gap = Number.POSITIVE_INFINITY;
  const { point, iterations, status } = minimize(objective, lbfgs(objective.size, precondition), start, {
    hasConverged({ value }, decrease) {
      gap = decrease;
      return gap <= TOLERANCE * value;
    },
    maxIterations: 1000,
    takesLastStep: true,
  });
  return { point, iterations, converged: status === "converged" || gap <= objective.roundingError(point) };
}

interface FirthObjective extends Objective {
  /** Both are of the point last evaluated. */
  hessian: FactoredHessian;
  loss: number;
  passes: number;
}

/** The negative of that, for each observation, plus a constant that keeps it positive. */
function firthObjective(problem: Problem, held: readonly boolean[], observations: number): FirthObjective {
  const plain = penalisedLoss(problem);
  // Since p(1 − p) < 1, this bounds the information.
  const bound = factorHessian(weightedGram(problem.design, problem.weights), held);
  const greatest = halfLogDeterminant(bound, held);
  const information = allocateArray(Float64Array, plain.size ** 2);

  function evaluate(point: Point): void {
    plain.evaluate(point);
    plain.hessian(information, {});
    const hessian = factorHessian(information, held);
    Object.assign(objective, { hessian, loss: point.value, passes: plain.passes });
    if (hessian.undetermined.length > 0) {
      point.value = Number.POSITIVE_INFINITY;
      return;
    }
    point.value += (greatest - halfLogDeterminant(hessian, held)) / observations;
    withScratch(() => addPenaltyGradient(problem, point, leverages(problem, hessian), observations));
  }

  // A determinant loses the digits that its nearly dependent columns cancel.
  const roundingError = (point: Point) => plain.roundingError(point) + 1e-9 / observations;
  const objective = { size: plain.size, evaluate, roundingError, hessian: bound, loss: 0, passes: 0 };
  return objective;
}

/** ½·log det H = Σ log Lⱼⱼ */
function halfLogDeterminant({ factored }: FactoredHessian, held: readonly boolean[]): number {
  return held.reduce((sum, isHeld, j) => (isHeld ? sum : sum + Math.log(factored[j * held.length + j])), 0);
}

/** The gradient of −½·log det I, Σᵢ hᵢ·(pᵢ − ½)·zᵢ, is that of hᵢ/2 more rows of each class. */
function addPenaltyGradient(
  problem: Problem,
  point: Point,
  leverage: Float64Array,
  observations: number,
): void {
  const total = leverage.reduce((sum, value) => sum + value);
  for (const label of [0, 1]) {
    const labels = allocateArray(Int32Array, leverage.length).fill(label);
    const added = describeProblem({ ...problem, labels, weights: leverage });
    const { gradient } = evaluatedAt(penalisedLoss(added), point.position);
    addScaled(point.gradient, total / 2 / observations, gradient);
  }
}
