import { dotFourRows } from "./four-rows";
import { at, combineVectors, dotVectors } from "./vectors";

/** target += factor·block, for a square block inside a matrix whose rows are `stride` apart. */
export function addMatrixBlock(target: usize, stride: i32, factor: f64, block: usize, size: i32): void {
  for (let i = 0; i < size; i++) {
    combineVectors(at(target, i * stride), at(target, i * stride), factor, at(block, i * size), size);
  }
}

/**
 * Replaces the lower triangle of a by L, with L·Lᵀ = a:
 *
 *     Lᵢⱼ = (aᵢⱼ − Σₖ Lᵢₖ·Lⱼₖ)/Lⱼⱼ     Lᵢᵢ² = aᵢᵢ − Σₖ Lᵢₖ²
 *
 * shares[i] gets Lᵢᵢ²/aᵢᵢ, the share of column i that the earlier ones do not explain. At or below
 * `tolerance` it is rounding error: it is recorded as 0, and Lᵢᵢ² becomes `substitute`·aᵢᵢ.
 * `shares` has four spare entries.
 */
export function factorCholesky(a: usize, size: i32, tolerance: f64, substitute: f64, shares: usize): void {
  const sums = at(shares, size);
  const stride = at(0, size);
  for (let top = 0; top < size; top += 4) {
    const bottom = min(top + 4, size);
    const last = at(a, (bottom - 1) * size);
    for (let j = 0; j < bottom; j++) {
      const pivot = at(a, j * size + j);
      inline.always(dotFourRows<f64>(at(a, top * size), stride, last, j, at(a, j * size), sums, false, 0, 0));
      if (j >= top) {
        const whole = load<f64>(pivot);
        const left = whole - load<f64>(at(sums, j - top));
        const isIndependent = left > tolerance * whole;
        store<f64>(at(shares, j), isIndependent ? left / whole : 0);
        store<f64>(pivot, Math.sqrt(isIndependent ? left : substitute * (whole > 0 ? whole : 1)));
      }
      const inverse = load<f64>(at(shares, j)) > 0 ? 1 / load<f64>(pivot) : 0;
      for (let i = max(top, j + 1); i < bottom; i++) {
        const cell = at(a, i * size + j);
        store<f64>(cell, (load<f64>(cell) - load<f64>(at(sums, i - top))) * inverse);
      }
    }
  }
}

/** b ← L⁻¹·b */
export function substituteForwards(lower: usize, size: i32, b: usize): void {
  for (let i = 0; i < size; i++) {
    const row = at(lower, i * size);
    store<f64>(at(b, i), (load<f64>(at(b, i)) - dotVectors(row, b, i)) / load<f64>(at(row, i)));
  }
}

/** b ← L⁻ᵀ·b */
export function substituteBackwards(lower: usize, size: i32, b: usize): void {
  for (let i = size - 1; i >= 0; i--) {
    const row = at(lower, i * size);
    const x = load<f64>(at(b, i)) / load<f64>(at(row, i));
    store<f64>(at(b, i), x);
    combineVectors(b, b, -x, row, i);
  }
}
