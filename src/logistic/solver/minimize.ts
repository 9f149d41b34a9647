// A line search method (Nocedal and Wright, Numerical Optimization, 2nd edition, chapter 3): from each point, find
// a search direction, and go along it as far as the objective falls enough.
import { combine, largestMagnitude, zeros } from "../vectors.js";

/** A position, with the objective's value there and the gradient of its smooth part. */
export interface Point {
  readonly position: Float64Array;
  readonly gradient: Float64Array;
  value: number;
}

export interface Objective {
  readonly size: number;
  /** Sets the point's value and gradient from its position. */
  evaluate(point: Point): void;
  /** How far rounding may have moved the point's value. */
  roundingError(point: Point): number;
}

/** Search directions, from a quadratic model of the objective. */
export interface Direction {
  /** Writes the step to the model's minimum, and returns the decrease that the model predicts for it. */
  compute(point: Point, step: Float64Array): number;
  /** Corrects the model by a step that was made, which was `length` times the one computed. */
  update(from: Point, to: Point, length: number): void;
  /** Moves a trial position to where the model holds. */
  project?(from: Point, position: Float64Array): void;
  /** Starts afresh at the point last evaluated, when steps have stopped gaining. False if that cannot help. */
  restart?(): boolean;
}

export interface Limits {
  /** The stopping test. It is given the point last evaluated, and the decrease predicted for the next step. */
  hasConverged(point: Point, decrease: number): boolean;
  readonly maxIterations: number;
  /** Whether that next step is still made, and checked like any other. Near a minimum it doubles the digits. */
  readonly takesLastStep?: boolean;
}

export interface Minimum {
  /** The point last evaluated. */
  readonly point: Point;
  readonly iterations: number;
  /** `stalled`: rounding keeps the steps from gaining any more. */
  readonly status: "converged" | "stalled" | "iteration-limit";
}

/** c₁ of Armijo's condition. */
const SUFFICIENT_DECREASE = 1e-4;
const MOST_BACKTRACKS = 30;
const MOST_IDLE_STEPS = 5;
/** A step that gains this share of what its slope promised has met next to no curvature, and is lengthened. */
const NEARLY_STRAIGHT = 0.95;
/** Where the loss is nearly straight, a Newton step is absurdly long. No trial multiplies the position by more. */
const MOST_GROWTH = 10;

export function newPoint(size: number): Point {
  return { position: zeros(size), gradient: zeros(size), value: Number.NaN };
}

export function evaluatedAt(objective: Objective, position: ArrayLike<number>): Point {
  const point = newPoint(objective.size);
  point.position.set(position);
  objective.evaluate(point);
  return point;
}

/** Descends from the point last evaluated, which it overwrites. */
export function minimize(objective: Objective, direction: Direction, start: Point, limits: Limits): Minimum {
  let point = start;
  let trial = newPoint(objective.size);
  const step = zeros(objective.size);
  const least = { value: point.value, decrease: Number.POSITIVE_INFINITY };
  let iterations = 0;
  let idleSteps = 0;
  for (;;) {
    // Rounding can spoil a model so far that it predicts a rise, which must not pass for convergence.
    const decrease = Math.abs(direction.compute(point, step));
    const isConverged = limits.hasConverged(point, decrease);
    const isOutOfSteps = iterations >= limits.maxIterations;
    if (isConverged && (isOutOfSteps || !limits.takesLastStep))
      return { point, iterations, status: "converged" };
    if (isOutOfSteps) return { point, iterations, status: "iteration-limit" };

    const length = searchLine(objective, direction, point, step, decrease, trial);
    if (length > 0) {
      direction.update(point, trial, length);
      [point, trial] = [trial, point];
      iterations++;
    } else {
      objective.evaluate(point);
    }
    if (isConverged) return { point, iterations, status: "converged" };

    // Once the values differ only by rounding, a shrinking prediction still shows progress.
    const hasGained = point.value < least.value || decrease < least.decrease / 2;
    least.value = Math.min(least.value, point.value);
    if (hasGained) least.decrease = Math.min(least.decrease, decrease);
    idleSteps = hasGained ? 0 : idleSteps + 1;
    if (length > 0 && (idleSteps === 0 || idleSteps % MOST_IDLE_STEPS > 0)) continue;
    if (idleSteps > 2 * MOST_IDLE_STEPS || !direction.restart?.())
      return { point, iterations, status: "stalled" };
  }
}

/** A length of step by which the value falls enough (Armijo's condition), or 0. It leaves that point in `trial`. */
function searchLine(
  objective: Objective,
  direction: Direction,
  point: Point,
  step: Float64Array,
  decrease: number,
  trial: Point,
): number {
  const slope = -2 * decrease;
  const changeAt = (length: number) => {
    combine(trial.position, point.position, length, step);
    direction.project?.(point, trial.position);
    objective.evaluate(trial);
    return trial.value - point.value;
  };
  const rounding = objective.roundingError(point);
  const longest = (MOST_GROWTH * (1 + largestMagnitude(point.position))) / largestMagnitude(step);
  let length = Math.min(1, longest);
  let change = changeAt(length);
  while (change < NEARLY_STRAIGHT * length * slope && change < -rounding && 4 * length <= longest) {
    length *= 4;
    change = changeAt(length);
  }
  for (let attempt = 0; attempt < MOST_BACKTRACKS; attempt++) {
    if (change <= SUFFICIENT_DECREASE * length * slope) return length;
    // Values that differ only by rounding cannot judge a step, but the gradient that it came from still can.
    if (Math.max(change, length * decrease) <= rounding) return attempt === 0 ? length : 0;
    const parabolaMinimum = (-slope * length ** 2) / (2 * (change - slope * length));
    length = Math.min(length / 2, Math.max(length / 10, parabolaMinimum || 0));
    change = changeAt(length);
  }
  return 0;
}
