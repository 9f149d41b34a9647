// A large matrix is kept in float32, which halves its memory and the time to read it, while the last steps
// are still computed in float64. So the solver finds the optimum of X + E, where E are the errors of rounding. This file
// says how far from the optimum of X that can be, so that `fit` can go on with the exact values if it matters.
import { seededRandom } from "../../core/random.js";
import { isInKernelMemory } from "../../kernels/memory.js";
import { checkShape, countEntries, isNested } from "../checks.js";
import type { Matrix } from "../matrix.js";
import type { Penalty } from "../objective.js";
import type { Problem } from "../problem.js";
import { zeros } from "../vectors.js";
import type { Guide, Minimum } from "./minimize.js";

/** A smaller matrix stays in the cache as it is. */
const LEAST_ENTRIES = 2_000_000;
const LEAST_TOLERANCE = 1e-9;
const SIGN_SEARCHES = 3;

/** Without a ridge, rounding could hide separation or make redundant columns look independent. */
export function isWorthRounding(X: Matrix, { l1, l2 }: Penalty, tolerance = LEAST_TOLERANCE): boolean {
  checkShape(X);
  if (l1 > 0 || l2 === 0 || tolerance < LEAST_TOLERANCE || countEntries(X) < LEAST_ENTRIES) return false;
  return isNested(X) || !(X.data instanceof Float32Array || isInKernelMemory(X.data));
}

/**
 * How much rounding may have added to the objective at the minimum found. With residuals r, curvatures h and
 * changes δ = E·w in the scores, the gradient is wrong by mean(r·E) + mean(h·δ·x). An error e in it costs
 * eᵀH⁻¹e/2, and two cost at most twice the sum of their costs. As r² ≤ loss, entry j of the first error is at
 * most √loss·rms(Eⱼ), even if all its terms have one sign. The second costs at most mean(δ²)/4.
 */
export function costOfRounding(
  { design, outputs, width }: Problem,
  l2: number,
  guide: Guide,
  { position, value }: Minimum,
): number {
  const { columns, factors, roundingErrors } = design;
  if (!roundingErrors?.some((error) => error > 0)) return 0;
  const bounds = zeros(outputs * width);
  let [inConstants, scoreVariance] = [0, 0];
  for (let k = 0; k < outputs; k++) {
    for (let j = 0, at = k * width + 1; j < columns; j++, at++) {
      const bound = Math.sqrt(value * roundingErrors[j]);
      bounds[at] = bound * factors[j];
      // The solver leaves out a column that looks constant. The ridge limits what that loses.
      if (factors[j] === 0) inConstants += bound ** 2 / (2 * l2);
      scoreVariance += roundingErrors[j] * (factors[j] * position[at]) ** 2;
    }
  }
  return 2 * (greatestCost(guide, bounds) + inConstants + (columns * scoreVariance) / 4);
}

/**
 * The greatest eᵀH⁻¹e/2 with eⱼ = ±boundsⱼ, for the H by which the guide judged convergence. Each choice of signs
 * follows the step that the last one caused (Hager, "Condition estimates", 1984).
 */
function greatestCost(guide: Guide, bounds: Float64Array): number {
  const random = seededRandom(1);
  const [gradient, step] = [zeros(bounds.length), zeros(bounds.length)];
  step.set(bounds.map(() => random() - 0.5));
  let greatest = 0;
  for (let search = 0; search < SIGN_SEARCHES; search++) {
    for (let j = 0; j < bounds.length; j++) gradient[j] = step[j] < 0 ? bounds[j] : -bounds[j];
    greatest = Math.max(greatest, guide.propose({ position: step, gradient, value: 0 }, step));
  }
  return greatest;
}
