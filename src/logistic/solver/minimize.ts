import { combine, largestMagnitude, zeros } from "../vectors.js";

/** A position, with the objective's value there and the gradient of its smooth part. */
export interface Point {
  readonly position: Float64Array;
  readonly gradient: Float64Array;
  value: number;
  /** How far the value may be off because of the slack that its evaluation was given. */
  roughness?: number;
}

/** A convex, positive function: a smooth part plus Σ lassoⱼ·|θⱼ|. */
export interface Objective {
  readonly size: number;
  readonly lasso?: Float64Array;
  /** Sets the point's value and gradient from its position. The value may be off by the share `slack` of itself. */
  evaluate(point: Point, slack?: number): void;
  /** How far rounding may have moved the point's value. */
  roundingError(point: Point): number;
}

/** Proposes steps from a quadratic model of the objective. */
export interface Guide {
  /** Writes the step to the model's minimum, and returns how much lower the model is there. */
  propose(point: Point, step: Float64Array): number;
  /** Takes in a step that was made. */
  learn(from: Point, to: Point): void;
  /** Moves a trial position to where the model holds. */
  constrain?(from: Point, position: Float64Array): void;
  /** Starts afresh at the point last evaluated, after a useless step. False if that cannot help. */
  recover?(): boolean;
  /** Steps made since the model last saw the true curvature. */
  readonly age: number;
}

export interface Limits {
  /** Stop when the value is estimated to be within this share of the minimum. */
  readonly tolerance: number;
  readonly maxIterations: number;
  /** Stop when the value is this low. */
  readonly floor?: number;
}

export interface Minimum {
  readonly position: Float64Array;
  readonly value: number;
  readonly iterations: number;
  readonly converged: boolean;
}

const SUFFICIENT_DECREASE = 1e-4;
const MOST_BACKTRACKS = 30;
const MOST_IDLE_STEPS = 5;
/** A step that gains this share of what its slope promised has met next to no curvature. */
const NEARLY_STRAIGHT = 0.95;
/** Where the loss is nearly straight, a Newton step is absurdly long. No trial multiplies the position by more. */
const MOST_GROWTH = 10;
/** A step this short stays where the model is accurate. */
const SHORT_STEP = 0.01;
/** An evaluation may be off by this share of the change that it is to show. */
export const SLACK = 0.1;
/** A stall proves nothing if rounding blurs more than this share of the value. */
const MOST_ROUNDING = 1e-5;
const RATE_SAFETY = 3;
const LEAST_SHARE_LEFT = 0.03;

export function newPoint(size: number): Point {
  return { position: zeros(size), gradient: zeros(size), value: Number.NaN };
}

/**
 * Descends from an evaluated point, which it overwrites, by the guide's steps and a line search
 * (Nocedal and Wright, Numerical Optimization, 2nd edition, chapter 3).
 */
export function minimize(objective: Objective, guide: Guide, start: Point, limits: Limits): Minimum {
  const { tolerance, maxIterations, floor = 0 } = limits;
  let [point, trial] = [start, newPoint(objective.size)];
  const step = zeros(objective.size);
  const values = [point.value];
  let [lowest, idleSteps] = [Number.POSITIVE_INFINITY, 0];
  const stop = (converged: boolean): Minimum => {
    return { position: point.position, value: point.value, iterations: values.length - 1, converged };
  };

  while (point.value > floor) {
    // Rounding can spoil a model so far that it promises a rise, which must not pass for convergence.
    const decrease = Math.abs(guide.propose(point, step));
    // A model that has long been learning from steps alone underrates the way left, which is then judged by
    // the progress of the last eighth of those steps.
    const recent = values[Math.max(0, values.length - 1 - (guide.age >> 3))] - point.value;
    const isShort = largestMagnitude(step) <= SHORT_STEP;
    const left = isShort ? decrease * shareLeft(values, decrease) : decrease;
    if (left + recent + (point.roughness ?? 0) <= tolerance * point.value) {
      if (!isShort) return stop(true);
      // The last step is taken on trust, which gains digits without another pass over the data.
      combine(trial.position, point.position, 1, step);
      guide.constrain?.(point, trial.position);
      point = { ...trial, value: point.value - decrease };
      return stop(true);
    }
    if (values.length > maxIterations) return stop(false);
    if (idleSteps >= MOST_IDLE_STEPS) return stop(isLostInRounding(objective, point, decrease));
    const slack = slackForStep(values, decrease, tolerance);
    if (searchLine(objective, guide, point, { step, decrease, slack }, trial)) {
      guide.learn(point, trial);
      [point, trial] = [trial, point];
      values.push(point.value);
      idleSteps = point.value < lowest ? 0 : idleSteps + 1;
      lowest = Math.min(lowest, point.value + (point.roughness ?? 0));
    } else {
      const wasRough = Boolean(point.roughness);
      objective.evaluate(point);
      if (!wasRough && !guide.recover?.()) return stop(isLostInRounding(objective, point, decrease));
    }
  }
  return stop(true);
}

/** A step may be evaluated roughly, unless at the present rate it could be the last. */
function slackForStep(values: readonly number[], decrease: number, tolerance: number): number {
  const value = values[values.length - 1];
  const rate = values.length < 2 ? 1 : decrease / (values[values.length - 2] - value);
  const mayBeLast = LEAST_SHARE_LEFT * rate * decrease <= RATE_SAFETY * tolerance * value;
  return SLACK * (mayBeLast ? tolerance : Math.max(decrease / value, tolerance));
}

/** Whether a descent that has stalled is as near the minimum as rounding lets it come, and that is near. */
function isLostInRounding(objective: Objective, point: Point, decrease: number): boolean {
  const error = objective.roundingError(point);
  return decrease <= error && error <= MOST_ROUNDING * point.value;
}

/** The share of the way that the next step will leave, judged warily by the slower of the last two. */
function shareLeft(values: readonly number[], decrease: number): number {
  if (values.length < 3) return 1;
  const [first, second, third] = values.slice(-3);
  const rate = Math.max((second - third) / (first - second), decrease / (second - third));
  return rate > 0 ? Math.min(1, Math.max(RATE_SAFETY * rate, LEAST_SHARE_LEFT)) : 1;
}

/** Finds a length of step by which the value falls enough (Armijo's condition), and leaves that point in `trial`. */
function searchLine(
  objective: Objective,
  guide: Guide,
  point: Point,
  { step, decrease, slack }: { step: Float64Array; decrease: number; slack: number },
  trial: Point,
): boolean {
  const slope = -2 * decrease;
  const changeAt = (length: number) => {
    combine(trial.position, point.position, length, step);
    guide.constrain?.(point, trial.position);
    objective.evaluate(trial, slack * Math.min(1, length));
    return trial.value - point.value;
  };
  const longest = (MOST_GROWTH * (1 + largestMagnitude(point.position))) / largestMagnitude(step);
  let length = Math.min(1, longest);
  let change = changeAt(length);
  while (change < NEARLY_STRAIGHT * length * slope && change < 0 && 4 * length <= longest) {
    length *= 4;
    change = changeAt(length);
  }
  for (let attempt = 0; attempt < MOST_BACKTRACKS; attempt++) {
    if (change <= SUFFICIENT_DECREASE * length * slope) return true;
    // Values that differ only by rounding cannot judge a step, but the gradient that proposed it still can.
    if (Math.max(change, length * decrease) <= objective.roundingError(point) + (point.roughness ?? 0))
      return attempt === 0;
    const parabolaMinimum = (-slope * length ** 2) / (2 * (change - slope * length));
    length = Math.min(length / 2, Math.max(length / 10, parabolaMinimum || 0));
    change = changeAt(length);
  }
  return false;
}
