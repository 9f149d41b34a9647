/**
 * The logistic function, which turns log-odds z into a probability:
 *
 *     σ(z) = 1 / (1 + e^−z) = e^z / (1 + e^z)
 *
 * Each form is used where its exponent is negative, so that nothing overflows.
 */
export function sigmoid(z: number): number {
  return z >= 0 ? 1 / (1 + Math.exp(-z)) : Math.exp(z) / (1 + Math.exp(z));
}
