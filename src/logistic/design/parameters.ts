// The solver's parameters θ are, for each output, an intercept and the slopes on the standardised columns:
//
//     θ₀ + Σⱼ θⱼ·(xⱼ − cⱼ)·fⱼ  =  b + Σⱼ wⱼ·xⱼ     with  wⱼ = θⱼ·fⱼ  and  b = θ₀ − Σⱼ wⱼ·cⱼ
//
// Coefficients (b, w) are laid out in the same way. The kernels take those of the stored columns. These are the
// caller's own, but for the few that were shifted or replaced by remainders. All results are in the kernels' memory.
import { allocateCopy } from "../../kernels/memory.js";
import { addScaled, dot, rowsOf, zeros } from "../vectors.js";
import type { Design } from "./design.js";

export function toStoredCoefficients(
  { columns, centres, factors }: Design,
  theta: Float64Array,
): Float64Array {
  const result = zeros(theta.length);
  for (let start = 0; start < theta.length; start += columns + 1) {
    let shift = 0;
    for (let j = 0; j < columns; j++) {
      const slope = theta[start + 1 + j] * factors[j];
      result[start + 1 + j] = slope;
      shift += slope * centres[j];
    }
    result[start] = theta[start] - shift;
  }
  return result;
}

/** The chain rule: from a gradient in the stored columns' coefficients to the gradient in θ, which may overwrite it. */
export function fromStoredGradient(design: Design, gradient: Float64Array, result: Float64Array): void {
  const { columns, centres, factors, hasIntercept } = design;
  for (let start = 0; start < gradient.length; start += columns + 1) {
    const inIntercept = gradient[start];
    result[start] = hasIntercept ? inIntercept : 0;
    for (let j = 0; j < columns; j++) {
      result[start + 1 + j] = (gradient[start + 1 + j] - centres[j] * inIntercept) * factors[j];
    }
  }
}

/** The coefficients of the caller's columns. */
export function toCoefficients(design: Design, theta: Float64Array): Float64Array {
  const { columns, origins, remainders } = design;
  const result = toStoredCoefficients(design, theta);
  for (const row of rowsOf(result, columns + 1)) {
    for (const { term, multiples } of remainders.toReversed()) addScaled(row, row[term], multiples);
    for (let j = 0; j < columns; j++) row[0] -= row[j + 1] * origins[j];
  }
  return result;
}

/** The inverse. The term of a column that is left out goes into the intercept. */
export function toParameters(design: Design, coefficients: ArrayLike<number>): Float64Array {
  const { columns, origins, remainders, centres, factors, hasIntercept } = design;
  const result = allocateCopy(Float64Array, coefficients);
  for (const row of rowsOf(result, columns + 1)) {
    for (let j = 0; j < columns; j++) row[0] += row[j + 1] * origins[j];
    for (const { term, multiples } of remainders) addScaled(row, -row[term], multiples);
    for (let j = 0; j < columns; j++) {
      row[0] += row[j + 1] * centres[j];
      row[j + 1] = factors[j] === 0 ? 0 : row[j + 1] / factors[j];
    }
    if (!hasIntercept) row[0] = 0;
  }
  return result;
}

/** The chain rule, from a gradient in the caller's coefficients. It also turns a·(b, w) into a linear function of θ. */
export function toParameterGradient(design: Design, gradient: ArrayLike<number>): Float64Array {
  const { columns, origins, remainders } = design;
  const result = allocateCopy(Float64Array, gradient);
  for (const row of rowsOf(result, columns + 1)) {
    for (let j = 0; j < columns; j++) row[j + 1] -= row[0] * origins[j];
    for (const { term, multiples } of remainders) row[term] += dot(multiples, row);
  }
  fromStoredGradient(design, result, result);
  return result;
}
