// The solver's parameters θ are, for each output, an intercept and the slopes on the standardised columns:
//
//     θ₀ + Σⱼ θⱼ·(xⱼ − cⱼ)·fⱼ  =  b + Σⱼ wⱼ·xⱼ     with  wⱼ = θⱼ·fⱼ  and  b = θ₀ − Σⱼ wⱼ·cⱼ
//
// Coefficients (b, w) are laid out in the same way.
import type { Design } from "./design/design.js";

export function toCoefficients(
  { columns, centres, factors }: Design,
  theta: Float64Array,
  result: Float64Array,
): void {
  for (let start = 0; start < theta.length; start += columns + 1) {
    let shift = 0;
    for (let j = 0; j < columns; j++) {
      const slope = theta[start + 1 + j] * factors[j];
      result[start + 1 + j] = slope;
      shift += slope * centres[j];
    }
    result[start] = theta[start] - shift;
  }
}

/** The inverse, in place. The term of a constant column goes into the intercept. */
export function toParameters({ columns, centres, factors }: Design, values: Float64Array): void {
  for (let start = 0; start < values.length; start += columns + 1) {
    for (let j = 0; j < columns; j++) {
      const slope = values[start + 1 + j];
      values[start] += slope * centres[j];
      values[start + 1 + j] = factors[j] === 0 ? 0 : slope / factors[j];
    }
  }
}

/** The chain rule: from a gradient in (b, w) to the gradient in θ. */
export function toParameterGradient(design: Design, gradient: Float64Array, result: Float64Array): void {
  const { columns, centres, factors } = design;
  for (let start = 0; start < gradient.length; start += columns + 1) {
    const inIntercept = gradient[start];
    result[start] = inIntercept;
    for (let j = 0; j < columns; j++) {
      result[start + 1 + j] = (gradient[start + 1 + j] - centres[j] * inIntercept) * factors[j];
    }
  }
}

/**
 * A softmax is unchanged when one number is added to a parameter of every class. This picks the version that
 * sums to 0 over the classes, which is the one that L2 prefers, for the first `count` parameters of each.
 */
export function centreOverClasses(theta: Float64Array, width: number, count = width): void {
  const classes = theta.length / width;
  if (classes === 1) return;
  for (let j = 0; j < count; j++) {
    let sum = 0;
    for (let at = j; at < theta.length; at += width) sum += theta[at];
    for (let at = j; at < theta.length; at += width) theta[at] -= sum / classes;
  }
}
