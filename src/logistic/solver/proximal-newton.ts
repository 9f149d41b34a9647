import { allocateArray, withScratch } from "../../kernels/memory.js";
import { type CholeskyOptions, factorCholesky, solveCholesky } from "../cholesky.js";
import { addScaled, combine, copy, dot, rowsOf, zeros } from "../vectors.js";
import type { Direction, Point } from "./minimize.js";

const SWEEPS_A_ROUND = 8;
const SUBSPACE_STEPS_A_ROUND = 8;
const MOST_ROUNDS = 30;
/** The model is solved once a round adds only this share to its decrease, or a sweep the square of it. */
const NEGLIGIBLE_GAIN = 1e-4;

/**
 * Steps for an objective with an L1 penalty: each goes to the minimum of the model
 *
 *     gᵀd + dᵀHd/2 + Σ lassoⱼ·|θⱼ + dⱼ|
 *
 * (Lee, Sun and Saunders, 2014), which has exact zeros. Between Hessians, H is updated in place by BFGS.
 */
export function proximalNewton(
  hessian: Float64Array,
  lasso: Float64Array,
  dependent: CholeskyOptions,
): Direction {
  const size = lasso.length;
  const rows = rowsOf(hessian, size);
  /** θ + d, and the gradient g + Hd of the model's smooth part there. */
  const [target, slope] = [zeros(size), zeros(size)];
  const [s, y, hs] = [zeros(size), zeros(size), zeros(size)];

  function move(j: number, to: number): void {
    addScaled(slope, to - target[j], rows[j]);
    target[j] = to;
  }

  /** Minimises over each coordinate in turn, by soft thresholding. Returns a lower bound on the gain. */
  function sweep(): number {
    let gain = 0;
    for (let j = 0; j < size; j++) {
      const curvature = Math.max(rows[j][j], 1e-30);
      const free = target[j] - slope[j] / curvature;
      const shrunk = Math.abs(free) - lasso[j] / curvature;
      const best = shrunk > 0 ? Math.sign(free) * shrunk : 0;
      if (best === target[j]) continue;
      gain += (curvature * (best - target[j]) ** 2) / 2;
      move(j, best);
    }
    return gain;
  }

  /**
   * Sweeps find the zeros quickly, but crawl when columns are correlated. While signs hold the model is
   * quadratic, so this goes straight towards its minimum, as far as the first change of sign.
   * True if it arrived.
   */
  function subspaceStep(): boolean {
    const active = Array.from(target.keys()).filter((j) => target[j] !== 0 || lasso[j] === 0);
    const count = active.length;
    const block = allocateArray(Float64Array, count * count);
    const direction = zeros(count);
    for (const [a, j] of active.entries()) {
      for (let b = 0; b <= a; b++) block[a * count + b] = rows[j][active[b]];
      direction[a] = -slope[j] - lasso[j] * Math.sign(target[j]);
    }
    factorCholesky(block, count, dependent);
    solveCholesky(block, direction);
    const reach = active.map((j, a) =>
      lasso[j] > 0 && target[j] * direction[a] < 0 ? -target[j] / direction[a] : 2,
    );
    const length = Math.min(1, ...reach);
    for (const [a, j] of active.entries())
      move(j, reach[a] === length ? 0 : target[j] + length * direction[a]);
    return length === 1;
  }

  function compute({ position, gradient }: Point, step: Float64Array): number {
    copy(target, position);
    copy(slope, gradient);
    let decrease = 0;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      for (let i = 0; i < SWEEPS_A_ROUND; i++) sweep();
      for (let i = 0; i < SUBSPACE_STEPS_A_ROUND; i++) if (withScratch(subspaceStep)) break;
      const gainLeft = sweep();
      const before = decrease;
      combine(step, target, -1, position);
      decrease = -(dot(gradient, step) + dot(slope, step)) / 2;
      for (let j = 0; j < size; j++) decrease -= lasso[j] * (Math.abs(target[j]) - Math.abs(position[j]));
      if (gainLeft <= NEGLIGIBLE_GAIN ** 2 * decrease || decrease - before <= NEGLIGIBLE_GAIN * decrease)
        break;
    }
    return decrease;
  }

  /** H ← H + yyᵀ/(yᵀs) − (Hs)(Hs)ᵀ/(sᵀHs) */
  function update(from: Point, to: Point): void {
    combine(s, to.position, -1, from.position);
    combine(y, to.gradient, -1, from.gradient);
    for (let j = 0; j < size; j++) hs[j] = dot(rows[j], s);
    const [sy, shs] = [dot(s, y), dot(s, hs)];
    if (!(sy > 0 && shs > 0)) return;
    for (let j = 0; j < size; j++) {
      addScaled(rows[j], y[j] / sy, y);
      addScaled(rows[j], -hs[j] / shs, hs);
    }
  }

  return { compute, update };
}
