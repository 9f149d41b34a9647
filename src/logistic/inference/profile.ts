// The profile of a coefficient is the least objective with the coefficient held at each value. Its interval
// ends where the deviance has risen by z², that is, where the root r of the rise reaches z. In t, the
// distance from the estimate in standard errors, r is nearly t itself, so Newton's method needs few steps.
import { allocateCopy, withScratch } from "../../kernels/memory.js";
import { solveCholesky } from "../cholesky.js";
import { type FactoredHessian, factorHessian, lossHessian, solved } from "../hessian.js";
import { lbfgs } from "../solver/lbfgs.js";
import { evaluatedAt, minimize } from "../solver/minimize.js";
import { addScaled, combine, dot, zeros } from "../vectors.js";
import type { Optimum } from "./maximum-likelihood.js";
import type { Interval } from "./result.js";

/** Once r is this near z, one more Newton step leaves about the square of it. */
const NEAR_ENOUGH = 3e-3;
/** How exactly each held minimum is found, in log-likelihood. */
const LIKELIHOOD_GAP = 1e-6;
const MOST_STEPS = 60;
/** After this many steps of a held minimisation, the Hessian is out of date and is taken anew. */
const STEPS_A_HESSIAN = 12;
const MOST_HESSIANS = 40;
/** Far out, most rows are certain and the Hessian all but vanishes. This much keeps its inverse accurate. */
const DAMPING = 1e-10;

/** The way along which the held minima lie: θ(t) ≈ θ̂ + t·tangent + t²·bend. */
interface Trace {
  readonly optimum: Optimum;
  readonly observations: number;
  readonly direction: Float64Array;
  readonly tangent: Float64Array;
  /** From the latest held minimum. It gives each next one, on either side, a warm start. */
  readonly bend: Float64Array;
}

/** The ends of the profile interval of direction·θ, in standard errors from its estimate. Null if one is not found. */
export function profileInterval(
  optimum: Optimum,
  observations: number,
  direction: Float64Array,
  z: number,
): Interval | null {
  return withScratch(() => {
    const covariances = solved(optimum.hessian, direction);
    const tangent = zeros(direction.length);
    addScaled(tangent, 1 / Math.sqrt(observations * dot(covariances, direction)), covariances);
    const trace = { optimum, observations, direction, tangent, bend: zeros(direction.length) };
    const high = findEnd(trace, 1, z, z);
    // A slight skew shifts both ends alike. A strong one says nothing about the other side.
    const isSlight = Math.abs(high - z) < z / 4;
    if (!isSlight) trace.bend.fill(0);
    const low = findEnd(trace, -1, z, isSlight ? 2 * z - high : z);
    return Number.isNaN(low + high) ? null : [-low, high];
  });
}

/** Solves r(side·t) = z for t > 0, by Newton's method inside a bracket. NaN if that fails. */
function findEnd(trace: Trace, side: 1 | -1, z: number, guess: number): number {
  let [below, above] = [0, Number.POSITIVE_INFINITY];
  for (let step = 0, t = guess; step < MOST_STEPS; step++) {
    const { rise, slope } = withScratch(() => holdAt(trace, side * t));
    const r = Math.sqrt(2 * Math.max(rise, 0));
    const next = t + ((z - r) * r) / (side * slope);
    if (Math.abs(z - r) <= NEAR_ENOUGH * Math.min(z, 1) && Math.abs(next - t) <= t / 50) return next;
    if (r < z) below = t;
    else above = t;
    t = next > below && next < above ? Math.min(next, 3 * t) : Math.min((below + above) / 2, 2 * t);
  }
  return Number.NaN;
}

/** The fall of the log-likelihood with the coefficient held at t, and its derivative in t. */
function holdAt(trace: Trace, t: number): { rise: number; slope: number } {
  const { optimum, observations, direction, tangent, bend } = trace;
  const straight = zeros(tangent.length);
  combine(straight, optimum.point.position, t, tangent);
  const warm = allocateCopy(Float64Array, straight);
  addScaled(warm, t * t, bend);
  const cold = (optimum.otherStarts ?? []).map((theta) => {
    const start = allocateCopy(Float64Array, theta);
    addScaled(
      start,
      (dot(direction, straight) - dot(direction, start)) / dot(direction, direction),
      direction,
    );
    return start;
  });
  const [best] = [warm, ...cold]
    .flatMap((start) => minimizeHeld(trace, start) ?? [])
    .sort((a, b) => a.value - b.value);
  bend.fill(0);
  if (!best) return { rise: Number.NaN, slope: Number.NaN };
  addScaled(bend, 1 / (t * t), best.position);
  addScaled(bend, -1 / (t * t), straight);
  return { rise: observations * (best.value - optimum.point.value), slope: observations * best.slope };
}

/** The minimum among the points with the start's coefficient, and the objective's slope along the tangent there. */
function minimizeHeld({ optimum, observations, direction, tangent }: Trace, start: Float64Array) {
  const { objective } = optimum;
  let point = evaluatedAt(objective, start);
  for (let round = 0; round < MOST_HESSIANS && Number.isFinite(point.value); round++) {
    const hessian = round === 0 ? optimum.hessian : dampedHessian(optimum);
    const minimum = minimize(objective, lbfgs(objective.size, holding(direction, hessian)), point, {
      hasConverged: (at, decrease) =>
        decrease <= Math.max(LIKELIHOOD_GAP / observations, objective.roundingError(at)),
      maxIterations: STEPS_A_HESSIAN,
    });
    point = minimum.point;
    if (minimum.status === "converged") return { ...point, slope: dot(point.gradient, tangent) };
  }
  return undefined;
}

function dampedHessian({ problem, held, point }: Optimum): FactoredHessian {
  const hessian = lossHessian(problem);
  for (let at = 0; at < hessian.length; at += held.length + 1) hessian[at] += DAMPING * point.value;
  return factorHessian(hessian, held);
}

/** The inverse Hessian among the steps that leave a·θ as it is:  H⁻¹ − c·cᵀ/(a·c), with c = H⁻¹a. */
function holding(a: Float64Array, hessian: FactoredHessian): (vector: Float64Array) => void {
  const c = solved(hessian, a);
  const variance = dot(a, c);
  return (vector) => {
    solveCholesky(hessian.factored, vector);
    addScaled(vector, -dot(a, vector) / variance, c);
    // That cancels large numbers. A second time removes what rounding left, so the coefficient cannot drift.
    addScaled(vector, -dot(a, vector) / variance, c);
  };
}
