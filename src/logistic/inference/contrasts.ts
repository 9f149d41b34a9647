// Inference works on the solver's standardised parameters θ (../parameters.ts), so that no column's unit or
// origin matters. Each coefficient that the user sees is a linear function of them.

import { toParameterGradient } from "../parameters.js";
import type { Problem } from "../problem.js";
import { largestMagnitude, zeros } from "../vectors.js";
import { originalTerm, type Recoding } from "./recoding.js";

/** One term's coefficient, as scale · (direction · θ). The scale is kept apart, since its square may overflow. */
export interface Contrast {
  readonly direction: Float64Array;
  readonly scale: number;
}

/** Where the parameters of the first class that has terms begin. Of several classes, the first is the reference. */
function firstFreeParameter({ outputs, width }: Problem): number {
  return outputs > 1 ? width : 0;
}

/** The contrast of a term, counted as in `Inference.terms`. The reference class's parameters must be 0. */
export function contrastOf(recoding: Recoding, term: number): Contrast {
  const { problem } = recoding;
  const { design, outputs, width } = problem;
  const direction = zeros(outputs * width);
  const ownClass = direction.subarray(firstFreeParameter(problem) + term - (term % width));
  toParameterGradient(design, originalTerm(recoding, term % width), ownClass);
  const scale = largestMagnitude(direction);
  for (let at = 0; at < direction.length; at++) direction[at] /= scale || 1;
  return { direction, scale };
}

/** The same model, with the reference class's parameters subtracted from every class's. */
export function againstReference({ outputs, width }: Problem, theta: Float64Array): Float64Array {
  return theta.map((value, at) => (outputs > 1 ? value - theta[at % width] : value));
}

/** Which parameters are held at 0: the reference class's, and those of columns that were set aside. */
export function heldParameters(problem: Problem): boolean[] {
  const { design, outputs, width } = problem;
  return Array.from(
    { length: outputs * width },
    (_, at) => at < firstFreeParameter(problem) || design.factors[(at % width) - 1] === 0,
  );
}
