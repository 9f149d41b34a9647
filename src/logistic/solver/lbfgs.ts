import { addScaled, combine, copy, dot, zeros } from "../vectors.js";
import type { Direction, Point } from "./minimize.js";

/** Multiplies a vector, in place, by an approximate inverse of the Hessian. */
export type Precondition = (vector: Float64Array) => void;

/** A step s, and the change y that it made in the gradient. */
interface CorrectionPair {
  readonly s: Float64Array;
  readonly y: Float64Array;
  readonly sy: number;
}

/**
 * Limited-memory BFGS (Nocedal and Wright, algorithm 7.4), starting from a preconditioner in place of the
 * identity. With no history and the true Hessian, it is Newton's method.
 */
export function lbfgs(size: number, precondition: Precondition, historySize = () => 20) {
  const history: CorrectionPair[] = [];
  const unused: CorrectionPair[] = [];
  const spare = zeros(size);

  function compute({ gradient }: Point, step: Float64Array): number {
    combine(step, gradient, -2, gradient);
    const alphas = history.map(() => 0);
    for (let i = history.length - 1; i >= 0; i--) {
      const { s, y, sy } = history[i];
      alphas[i] = dot(s, step) / sy;
      addScaled(step, -alphas[i], y);
    }
    precondition(step);
    addScaled(step, latestScale() - 1, step);
    for (let i = 0; i < history.length; i++) {
      const { s, y, sy } = history[i];
      addScaled(step, alphas[i] - dot(y, step) / sy, s);
    }
    return -dot(gradient, step) / 2;
  }

  /** The factor that makes the preconditioner agree with the latest step (their equation 7.20). */
  function latestScale(): number {
    const latest = history.at(-1);
    if (!latest) return 1;
    copy(spare, latest.y);
    precondition(spare);
    const scale = latest.sy / dot(latest.y, spare);
    return scale > 0 && Number.isFinite(scale) ? scale : 1;
  }

  function update(from: Point, to: Point): void {
    const recycled = history.length + 1 > historySize() ? history.shift() : unused.pop();
    const { s, y } = recycled ?? { s: zeros(size), y: zeros(size) };
    combine(s, to.position, -1, from.position);
    combine(y, to.gradient, -1, from.gradient);
    const sy = dot(s, y);
    (sy > 0 ? history : unused).push({ s, y, sy });
  }

  function restart(): boolean {
    const dropped = history.splice(0);
    unused.push(...dropped);
    return dropped.length > 0;
  }

  return { compute, update, restart } satisfies Direction;
}
