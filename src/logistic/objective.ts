import { toCoefficients } from "./parameters.js";
import { lossAndGradient } from "./passes.js";
import type { Problem } from "./problem.js";
import type { Objective, Point } from "./solver/minimize.js";
import { dot, zeros } from "./vectors.js";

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
const FLOAT32_EPSILON = 2 ** -24;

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

  // Only a ridge undoes what a rough gradient does to redundant columns.
  const mayBeRough = l2 > 0 && !design.indptr && design.data instanceof Float32Array;

  function evaluate(point: Point, slack = 0): void {
    const { position, gradient } = point;
    toCoefficients(design, position, coefficients);
    const errorInFloat32 = mayBeRough ? FLOAT32_EPSILON * scoreTerms(position) : Number.NaN;
    const inFloat32 = errorInFloat32 <= slack;
    const loss = lossAndGradient(problem, coefficients, gradient, inFloat32);
    point.value = loss + addPenalty(position, ridge, lasso, gradient);
    point.roughness = inFloat32 ? errorInFloat32 * point.value : 0;
    objective.passes++;
    // Coefficients may be past the range of float32.
    if (inFloat32 && !Number.isFinite(point.value + dot(gradient, gradient))) evaluate(point);
  }

  /** A score is a sum of terms that may cancel, and the loss inherits their rounding. This is their size. */
  function scoreTerms(position: Float64Array): number {
    let terms = 4;
    for (let at = 0; at < size; at++) {
      const j = (at % width) - 1;
      terms += Math.abs(position[at]) * (j < 0 ? 1 : 1 + Math.abs(design.centres[j]) * design.factors[j]);
    }
    return terms;
  }

  const roundingError = ({ position, value }: Point) => 2 * Number.EPSILON * scoreTerms(position) * value;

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
