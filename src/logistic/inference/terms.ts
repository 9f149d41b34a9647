import { toParameterGradient } from "../design/parameters.js";
import { solved } from "../hessian.js";
import type { Label, Model } from "../model.js";
import type { Problem } from "../problem.js";
import { dot, largestMagnitude, zeros } from "../vectors.js";
import { criticalZ, twoSidedP } from "./distributions.js";
import { isChangedBy } from "./limit.js";
import type { Optimum } from "./optimum.js";
import { profileInterval } from "./profile.js";
import type { Interval, IntervalMethod, Term } from "./result.js";

const INTERCEPT = "(intercept)";

/** A term's figures, without its name. */
export type Figures = Omit<Term, "name" | "class">;

/** One term's coefficient, as scale · (direction · θ). The scale is kept apart, since its square may overflow. */
export interface Contrast {
  readonly direction: Float64Array;
  readonly scale: number;
}

/** The contrast of a term, counted as in `Inference.terms`. The reference class's parameters must be 0. */
export function contrastOf({ design, outputs, width }: Problem, term: number): Contrast {
  const at = term + (outputs > 1 ? width : 0);
  const direction = toParameterGradient(design, zeros(outputs * width).fill(1, at, at + 1));
  const scale = largestMagnitude(direction);
  for (let j = 0; j < direction.length; j++) direction[j] /= scale || 1;
  return { direction, scale };
}

export interface Precision {
  readonly observations: number;
  readonly level: number;
  /** Null withholds everything but the estimates. */
  readonly intervalMethod: IntervalMethod | null;
}

/** Puts names on figures that are in the order of `Inference.terms`. */
export function nameTerms<L extends Label>(
  figures: Figures[],
  columns: readonly string[],
  classes: L[],
): Term<L>[] {
  const names = [INTERCEPT, ...columns];
  return figures.map((figure, term) => ({
    name: names[term % names.length],
    ...(classes.length > 2 && { class: classes[1 + Math.floor(term / names.length)] }),
    ...figure,
  }));
}

/** A model's coefficients in the order of `Inference.terms`: with several classes, less those of the first. */
export function modelEstimates({ coefficients, intercepts }: Model): number[] {
  const [first, ...others] = coefficients.map((row, k) => [intercepts[k], ...row]);
  return others.length === 0 ? first : others.flatMap((row) => row.map((value, j) => value - first[j]));
}

export function bareEstimate(estimate: number | null): Figures {
  return {
    estimate,
    standardError: null,
    z: null,
    p: null,
    interval: null,
    waldInterval: null,
    oddsRatio: estimate === null || !Number.isFinite(Math.exp(estimate)) ? null : Math.exp(estimate),
    oddsRatioInterval: null,
  };
}

/** A term's figures at the optimum. The covariance of θ is the inverse of the information, observations · H. */
export function measureTerm(optimum: Optimum, { direction, scale }: Contrast, precision: Precision): Figures {
  const { observations, level, intervalMethod } = precision;
  if (scale === 0 || isChangedBy(optimum.flat, direction)) return bareEstimate(null);
  // Adding 0 turns −0, which JSON cannot hold, into 0.
  const estimate = scale * dot(direction, optimum.point.position) + 0;
  if (!intervalMethod) return bareEstimate(estimate);

  const standardError = scale * Math.sqrt(dot(direction, solved(optimum.hessian, direction)) / observations);
  const around = ([low, high]: Interval): Interval => [
    estimate + low * standardError,
    estimate + high * standardError,
  ];
  const critical = criticalZ(level);
  const wald: Interval = [-critical, critical];
  const ends = intervalMethod === "wald" ? wald : profileInterval(optimum, observations, direction, critical);
  const interval = ends && around(ends);
  const z = estimate / standardError;
  return {
    ...bareEstimate(estimate),
    standardError,
    z,
    p: twoSidedP(z),
    interval,
    waldInterval: around(wald),
    oddsRatioInterval: interval && oddsRatios(interval),
  };
}

function oddsRatios([low, high]: Interval): Interval | null {
  return Number.isFinite(Math.exp(high)) ? [Math.exp(low), Math.exp(high)] : null;
}
