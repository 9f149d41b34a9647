import { addScaled, combine, copy, dot, zeros } from "../vectors.js";
import type { Guide, Point } from "./minimize.js";

/** Multiplies a vector, in place, by an approximate inverse of the Hessian. */
export type Precondition = (vector: Float64Array) => void;

export interface Lbfgs extends Guide {
  /** Drops what the steps have taught, for when the preconditioner knows better. */
  forget(): void;
  /** Writes −H⁻¹·gradient. */
  descend(gradient: Float64Array, step: Float64Array): void;
}

/** A step s, and the change y that it made in the gradient. */
interface Lesson {
  readonly s: Float64Array;
  readonly y: Float64Array;
  readonly sy: number;
}

/**
 * Limited-memory BFGS (Nocedal and Wright, algorithm 7.4), starting from a preconditioner in place of the
 * identity. With no lessons and the true Hessian, it is Newton's method.
 */
export function lbfgs(size: number, precondition: Precondition, lessonsKept = (_age: number) => 20): Lbfgs {
  const lessons: Lesson[] = [];
  const unused: Lesson[] = [];
  const spare = zeros(size);

  function descend(gradient: Float64Array, step: Float64Array): void {
    combine(step, gradient, -2, gradient);
    const alphas = lessons.map(() => 0);
    for (let i = lessons.length - 1; i >= 0; i--) {
      const { s, y, sy } = lessons[i];
      alphas[i] = dot(s, step) / sy;
      addScaled(step, -alphas[i], y);
    }
    precondition(step);
    addScaled(step, latestScale() - 1, step);
    for (let i = 0; i < lessons.length; i++) {
      const { s, y, sy } = lessons[i];
      addScaled(step, alphas[i] - dot(y, step) / sy, s);
    }
  }

  /** The factor that makes the preconditioner agree with the latest step (their equation 7.20). */
  function latestScale(): number {
    const latest = lessons.at(-1);
    if (!latest) return 1;
    copy(spare, latest.y);
    precondition(spare);
    const scale = latest.sy / dot(latest.y, spare);
    return scale > 0 && Number.isFinite(scale) ? scale : 1;
  }

  function learn(from: Point, to: Point): void {
    const recycled = lessons.length >= lessonsKept(guide.age) ? lessons.shift() : unused.pop();
    const { s, y } = recycled ?? { s: zeros(size), y: zeros(size) };
    combine(s, to.position, -1, from.position);
    combine(y, to.gradient, -1, from.gradient);
    const sy = dot(s, y);
    (sy > 0 ? lessons : unused).push({ s, y, sy });
    guide.age++;
  }

  const guide = {
    age: 0,
    descend,
    learn,
    propose({ gradient }: Point, step: Float64Array): number {
      descend(gradient, step);
      return -dot(gradient, step) / 2;
    },
    forget(): void {
      unused.push(...lessons.splice(0));
      guide.age = 0;
    },
  };
  return guide;
}
