// Firth's method ("Bias reduction of maximum likelihood estimates", 1993) maximises
//
//     log-likelihood + ½·log det I,      with the Fisher information I = Σᵢ wᵢ·pᵢ(1 − pᵢ)·zᵢzᵢᵀ.
//
// I vanishes as rows become certain, so the estimates are finite even under separation.

import { kernels } from "../../kernels/instance.js";
import { allocateArray, withScratch } from "../../kernels/memory.js";
import { weightedGram } from "../gram.js";
import { lossHessian } from "../hessian.js";
import { logisticObjective } from "../objective.js";
import { toCoefficients } from "../parameters.js";
import { linearScores } from "../passes.js";
import { describeProblem, type Problem } from "../problem.js";
import { lbfgs } from "../solver/lbfgs.js";
import { minimize, type Objective, type Point } from "../solver/minimize.js";
import { solve } from "../solver/solve.js";
import { nullParameters } from "../solver/start.js";
import { addScaled, rowArray, zeros } from "../vectors.js";
import { heldParameters } from "./contrasts.js";
import { type Curvature, curvatureHere, factorCurvature, solved } from "./curvature.js";
import { evaluatedAt, NO_PENALTY, type Optimum } from "./optimum.js";

const LIMITS = { tolerance: 1e-13, maxIterations: 1000 };
const FEW_ROWS_A_PARAMETER = 50;
/** Rows are multiplied by this many vectors while they are in the cache. */
const VECTORS_A_PASS = 16;

export function firthOptimum(problem: Problem, observations: number): Optimum {
  const held = heldParameters(problem);
  const objective = firthObjective(problem, held, observations);
  const isSmall = problem.design.rows <= FEW_ROWS_A_PARAMETER * problem.width;
  // With many rows the penalty changes little, and a few steps without it cost less than one with it.
  const guess = isSmall ? nullParameters(problem) : solve(problem, NO_PENALTY, { maxIterations: 6 }).theta;
  const guessed = evaluatedAt(objective, guess);
  const start = Number.isFinite(guessed.value) ? guessed : evaluatedAt(objective, nullParameters(problem));
  const guide = lbfgs(objective.size, (vector) => objective.curvature.solve(vector));
  const { position, converged, iterations } = minimize(objective, guide, start, LIMITS);
  const point = evaluatedAt(objective, position);
  const { loss, passes } = objective;
  const status = converged ? "converged" : "iteration-limit";
  const solution = { theta: position.slice(), status, objective: point.value, iterations, passes } as const;
  // The objective's own curvature is overwritten by each evaluation.
  const curvature = curvatureHere(problem, held);
  // The penalty is not convex: in a small table, a row of high leverage can make a second valley.
  const otherStarts = isSmall ? [point.position, nullParameters(problem)] : [];
  return { solution, problem, objective, point, loss, held, curvature, flat: [], otherStarts };
}

interface FirthObjective extends Objective {
  /** Both are of the point last evaluated. */
  curvature: Curvature;
  loss: number;
  passes: number;
}

/** The negative of that, for each observation, plus a constant that keeps it positive. */
function firthObjective(problem: Problem, held: readonly boolean[], observations: number): FirthObjective {
  const plain = logisticObjective(problem, NO_PENALTY);
  // Since p(1 − p) < 1, this bounds the information.
  const bound = factorCurvature(weightedGram(problem.design, problem.weights), held);
  const greatest = halfLogDeterminant(bound, held);
  const hessian = allocateArray(Float64Array, plain.size ** 2);

  function evaluate(point: Point): void {
    plain.evaluate(point);
    lossHessian(problem, hessian);
    const curvature = factorCurvature(hessian, held);
    Object.assign(objective, { curvature, loss: point.value, passes: plain.passes });
    if (curvature.undetermined.length > 0) {
      point.value = Number.POSITIVE_INFINITY;
      return;
    }
    point.value += (greatest - halfLogDeterminant(curvature, held)) / observations;
    withScratch(() => addPenaltyGradient(problem, point, leverages(problem, curvature), observations));
  }

  // A determinant loses the digits that its nearly dependent columns cancel.
  const roundingError = (point: Point) => plain.roundingError(point) + 1e-9 / observations;
  const objective = { size: plain.size, evaluate, roundingError, curvature: bound, loss: 0, passes: 0 };
  return objective;
}

/** ½·log det H = Σ log Lⱼⱼ */
function halfLogDeterminant({ factored }: Curvature, held: readonly boolean[]): number {
  return held.reduce((sum, isHeld, j) => (isHeld ? sum : sum + Math.log(factored[j * held.length + j])), 0);
}

/** hᵢ = wᵢ·pᵢ(1 − pᵢ)·zᵢᵀH⁻¹zᵢ, where zᵀH⁻¹z = Σₖ (z·vₖ)² over the columns vₖ = H⁻¹·L·eₖ of L⁻ᵀ. */
function leverages(problem: Problem, curvature: Curvature): Float64Array {
  const { design, width, pointer } = problem;
  const vectors = zeros(width * width);
  for (let k = 0; k < width; k++) {
    const column = Array.from({ length: width }, (_, i) => (i < k ? 0 : curvature.factored[i * width + k]));
    // A held parameter has an infinite pivot, and no part in the sum.
    if (Number.isFinite(column[k]))
      toCoefficients(design, solved(curvature, column), vectors.subarray(k * width));
  }
  const sums = rowArray(design.rows);
  const scores = zeros(Math.min(width, VECTORS_A_PASS) * sums.length);
  for (let k = 0; k < width; k += VECTORS_A_PASS) {
    const outputs = Math.min(VECTORS_A_PASS, width - k);
    linearScores({ ...problem, outputs }, vectors.subarray(k * width), scores);
    for (let start = 0; start < outputs * sums.length; start += sums.length) {
      for (let row = 0; row < design.rows; row++) sums[row] += scores[start + row] * scores[start + row];
    }
  }
  kernels().curvatureWeights(pointer, 0, 0, 0, sums.length, scores.byteOffset);
  for (let row = 0; row < design.rows; row++) sums[row] *= scores[row];
  return sums;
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
    const { gradient } = evaluatedAt(logisticObjective(added, NO_PENALTY), point.position);
    addScaled(point.gradient, total / 2 / observations, gradient);
  }
}
