import { checkCount, checkOption } from "../checks.js";

/** What a hill shows at a point: which way is up, and a loss that falls as the climb succeeds. */
export type Hill = (theta: readonly number[]) => { slope: number[]; loss: number };

export interface ClimbOptions {
  readonly start: readonly number[];
  readonly learningRate: number;
  readonly steps: number;
  /** Stop early after a move of at most this, in every coordinate. */
  readonly tolerance?: number;
}

export interface Climb {
  /** Where the climb ended: the last point that was finite. */
  readonly theta: number[];
  /** The loss at the start, and after each step. */
  readonly losses: number[];
  readonly status: "converged" | "iteration-limit" | "diverged";
}

/** The one update loop, θ ← θ + rate · slope(θ). To descend a loss is to climb its negative. */
export function climb(hill: Hill, { start, learningRate, steps, tolerance = -1 }: ClimbOptions): Climb {
  const isRate = Number.isFinite(learningRate) && learningRate > 0;
  checkOption("learningRate", learningRate, isRate, "a number above 0");
  checkCount("epochs or maxSteps", steps, 0);
  checkOption("start", start, start.every(Number.isFinite), "finite numbers");

  let theta = [...start];
  let here = hill(theta);
  const losses = [here.loss];
  for (let step = 0; step < steps; step++) {
    const next = theta.map((value, j) => value + learningRate * here.slope[j]);
    if (!next.every(Number.isFinite)) return { theta, losses, status: "diverged" };
    const hasSettled = next.every((value, j) => Math.abs(value - theta[j]) <= tolerance);
    theta = next;
    here = hill(theta);
    losses.push(here.loss);
    if (hasSettled) return { theta, losses, status: "converged" };
  }
  return { theta, losses, status: isRising(losses) ? "diverged" : "iteration-limit" };
}

/** A rate that is too large overshoots again and again, so the loss still rises near the end. */
function isRising(losses: readonly number[]): boolean {
  const end = losses.slice(-Math.ceil(losses.length / 10) - 1);
  const rounding = 1e-9 * losses[0];
  return end.some((loss, i) => i > 0 && loss > end[i - 1] + rounding);
}
