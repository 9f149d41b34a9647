// Inference works on the solver's parameters θ, so that no column's unit or origin matters. Each coefficient that
// the user sees is a linear function of them.
import { toParameterGradient } from "../design/parameters.js";
import type { Label } from "../model.js";
import type { Problem } from "../problem.js";
import { largestMagnitude, zeros } from "../vectors.js";
import { criticalZ, twoSidedP } from "./distributions.js";
import type { Interval, Term } from "./result.js";

export const INTERCEPT = "(intercept)";

export interface TermDefinition<L extends Label = Label> extends Pick<Term<L>, "name" | "class"> {
  /** Absent for an intercept or a cut-point. */
  readonly column?: number;
  /** The term is Σ sign·coefficients[at], over the coefficients (b, w) of all outputs. */
  readonly parts: readonly (readonly [at: number, sign: number])[];
}

/** One term's coefficient, as scale · (direction · θ). The scale is kept apart, since its square may overflow. */
export interface Contrast {
  readonly direction: Float64Array;
  readonly scale: number;
}

/** A term's figures, without its name. */
export type Figures = Omit<Term, "name" | "class">;

/** The terms of a model, in the order of `Inference.terms`. */
export function defineTerms<L extends Label>(
  problem: Problem<L>,
  names: readonly string[],
): TermDefinition<L>[] {
  const { likelihood, design, classes, outputs, width } = problem;
  const slopes = names.map((name, column): TermDefinition<L> => ({ name, column, parts: [[column + 1, 1]] }));
  if (likelihood.name === "ordinal") {
    // A cut-point is minus the intercept, plus the gaps below it.
    const cutpoints = classes.slice(1).map((above, k): TermDefinition<L> => {
      const gaps = Array.from({ length: k }, (_, gap) => [names.length + 1 + gap, 1] as const);
      return { name: `${classes[k]}|${above}`, parts: [[0, -1], ...gaps] };
    });
    return [...slopes, ...cutpoints];
  }
  const terms: TermDefinition<L>[] = design.hasIntercept
    ? [{ name: INTERCEPT, parts: [[0, 1]] }, ...slopes]
    : slopes;
  if (outputs === 1) return terms;
  return classes.slice(1).flatMap((label, k) =>
    terms.map(
      ({ parts: [[at]], ...term }): TermDefinition<L> => ({
        ...term,
        class: label,
        parts: [
          [(k + 1) * width + at, 1],
          [at, -1],
        ],
      }),
    ),
  );
}

export function contrastOf({ design, outputs, width }: Problem, { parts }: TermDefinition): Contrast {
  const inCoefficients = zeros(outputs * width);
  for (const [at, sign] of parts) inCoefficients[at] = sign;
  const direction = toParameterGradient(design, inCoefficients);
  const scale = largestMagnitude(direction);
  for (let at = 0; at < direction.length; at++) direction[at] /= scale || 1;
  return { direction, scale };
}

export function withName<L extends Label>(term: TermDefinition<L>, figures: Figures): Term<L> {
  // A cut-point is no effect, so it has no odds ratio.
  const isCutpoint = term.column === undefined && term.parts[0][1] < 0;
  return {
    name: term.name,
    ...(term.class !== undefined && { class: term.class }),
    ...figures,
    ...(isCutpoint && { oddsRatio: null, oddsRatioInterval: null }),
  };
}

export function bareEstimate(estimate: number | null): Figures {
  return {
    // Adding 0 turns −0, which JSON cannot hold, into 0.
    estimate: estimate === null ? null : estimate + 0,
    standardError: null,
    z: null,
    p: null,
    interval: null,
    waldInterval: null,
    oddsRatio: estimate === null || !Number.isFinite(Math.exp(estimate)) ? null : Math.exp(estimate),
    oddsRatioInterval: null,
  };
}

/** `profile` finds the ends of the interval in standard errors from the estimate, given Wald's ±z. */
export function measuredEstimate(
  estimate: number,
  standardError: number,
  level: number,
  profile?: (z: number) => Interval | null,
): Figures {
  const around = ([low, high]: Interval): Interval => [
    estimate + low * standardError,
    estimate + high * standardError,
  ];
  const critical = criticalZ(level);
  const wald: Interval = [-critical, critical];
  const ends = profile ? profile(critical) : wald;
  const interval = ends && around(ends);
  const z = standardError > 0 ? estimate / standardError + 0 : null;
  const hasOdds = interval && Number.isFinite(Math.exp(interval[1]));
  return {
    ...bareEstimate(estimate),
    standardError,
    z,
    p: z === null ? null : twoSidedP(z),
    interval,
    waldInterval: around(wald),
    oddsRatioInterval: hasOdds ? [Math.exp(interval[0]), Math.exp(interval[1])] : null,
  };
}
