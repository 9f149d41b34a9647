import { allocateArray, withScratch } from "../kernels/memory.js";
import { runTasks } from "../kernels/threads.js";
import { allocateBlockScratch, splitRows } from "./design.js";
import { fromKernelOrder, toKernelOrder } from "./interleave.js";
import { toCoefficients, toParameterGradient } from "./parameters.js";
import type { Problem } from "./problem.js";
import type { Objective, Point } from "./solver/minimize.js";
import { addScaled, zeros } from "./vectors.js";

export interface Penalty {
  readonly l1: number;
  readonly l2: number;
}

export interface LogisticObjective extends Objective {
  readonly problem: Problem;
  /** The penalty is Σ ridgeⱼ·θⱼ²/2 + Σ lassoⱼ·|θⱼ|. */
  readonly ridge: Float64Array;
  /** How often it has been evaluated. */
  passes: number;
}

/** A penalty this strong holds a parameter at 0 already, and a stronger one could overflow. */
const STRONGEST = 1e250;
/** About 50 µs, which is many times what it takes to hand a task to a thread. */
const COST_OF_A_TASK = 400_000;
const MOST_TASKS = 32;
const OVERHEAD_OF_A_STEP = 150_000;

/**
 * What `fit` minimises, as a function of the parameters θ of ./parameters.ts:
 *
 *     Σᵢ weightᵢ·lossᵢ + l2/2·‖w‖² + l1·‖w‖₁
 *
 * Each evaluation leaves the rows' probabilities in the problem, where a Hessian finds them.
 */
export function logisticObjective(problem: Problem, { l1, l2 }: Penalty): LogisticObjective {
  const { design, outputs, width } = problem;
  const size = outputs * width;
  const ridge = perSlope(problem, (factor) => l2 * factor * factor);
  const lasso = l1 > 0 ? perSlope(problem, (factor) => l1 * factor) : undefined;
  const coefficients = zeros(size);

  function evaluate(point: Point): void {
    const { position, gradient } = point;
    toCoefficients(design, position, coefficients);
    const loss = lossAndGradient(problem, coefficients, gradient);
    point.value = loss + addPenalty(position, ridge, lasso, gradient);
    objective.passes++;
  }

  /** A score is a sum of terms that may cancel, and the loss inherits their rounding. */
  function roundingError({ position, value }: Point): number {
    let terms = 4;
    for (let at = 0; at < size; at++) {
      const j = (at % width) - 1;
      terms += Math.abs(position[at]) * (j < 0 ? 1 : 1 + Math.abs(design.centres[j]) * design.factors[j]);
    }
    return 2 * Number.EPSILON * terms * value;
  }

  const objective: LogisticObjective = { problem, size, ridge, lasso, evaluate, roundingError, passes: 0 };
  return objective;
}

/** A strength for each parameter, from its column's factor. Intercepts get 0. */
function perSlope({ design, outputs, width }: Problem, strength: (factor: number) => number): Float64Array {
  const strengths = zeros(outputs * width);
  for (let j = 1; j < width; j++) strengths[j] = Math.min(strength(design.factors[j - 1]), STRONGEST);
  for (let k = 1; k < outputs; k++) strengths.copyWithin(k * width, 0, width);
  return strengths;
}

/** Returns the penalty, and adds the gradient of its smooth part. */
function addPenalty(
  theta: Float64Array,
  ridge: Float64Array,
  lasso: Float64Array | undefined,
  gradient: Float64Array,
): number {
  let penalty = 0;
  for (let j = 0; j < theta.length; j++) {
    const pull = ridge[j] * theta[j];
    gradient[j] += pull;
    penalty += (pull * theta[j]) / 2 + (lasso ? lasso[j] * Math.abs(theta[j]) : 0);
  }
  return penalty;
}

/** One pass over the data: returns the mean loss at the coefficients (b, w), and writes its gradient in θ. */
export function lossAndGradient(
  problem: Problem,
  coefficients: Float64Array,
  gradient: Float64Array,
): number {
  const { nonzeros: design = problem.design, outputs, pointer } = problem;
  const bounds = splitPass(problem);
  return withScratch(() => {
    const ordered = toKernelOrder(design, coefficients);
    const parts = bounds.slice(1).map(() => allocateArray(Float64Array, 2 + ordered.length));
    runTasks(parts.length, (kernels, task) => {
      const scratch = allocateBlockScratch(design, outputs);
      kernels.clearBytes(parts[task].byteOffset, parts[task].byteLength);
      kernels.lossAndGradient(
        design.pointer,
        pointer,
        ordered.byteOffset,
        bounds[task],
        bounds[task + 1],
        scratch,
        parts[task].byteOffset,
      );
    });
    const [total, ...others] = parts;
    for (const part of others) addScaled(total, 1, part);
    toParameterGradient(problem.design, fromKernelOrder(design, outputs, total.subarray(2)), gradient);
    return total[0];
  });
}

/** Writes b + X·w: for each output, as many numbers as the problem's `weights` has. */
export function linearScores(problem: Problem, coefficients: Float64Array, scores: Float64Array): void {
  const { design, outputs, weights } = problem;
  const bounds = splitPass(problem);
  withScratch(() => {
    const ordered = toKernelOrder(design, coefficients.subarray(0, outputs * problem.width));
    runTasks(bounds.length - 1, (kernels, task) => {
      const scratch = allocateBlockScratch(design, outputs);
      kernels.linearScores(
        design.pointer,
        ordered.byteOffset,
        outputs,
        bounds[task],
        bounds[task + 1],
        scratch,
        weights.length,
        scores.byteOffset,
      );
    });
  });
}

function splitPass(problem: Problem): number[] {
  // Each task has a gradient of its own, which must stay small beside its share of the work.
  const taskCost = Math.max(COST_OF_A_TASK, 200 * problem.outputs * problem.width);
  const tasks = 2 ** Math.floor(Math.log2(passCost(problem) / taskCost));
  return splitRows(problem.design.rows, Math.min(tasks, MOST_TASKS));
}

/** The time of a pass, counted in the multiplications that a Gram matrix does meanwhile in float64. */
export function passCost(problem: Problem): number {
  const { nonzeros: design = problem.design, outputs } = problem;
  const perEntry = design.indptr ? 9 + 3 * outputs : 2 + 3 * outputs;
  return design.data.length * perEntry + design.rows * outputs * 60 + OVERHEAD_OF_A_STEP;
}
