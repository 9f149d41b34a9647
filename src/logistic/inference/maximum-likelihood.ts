import { seededRandom, uniform } from "../../core/random.js";
import { readColumns } from "../design/copies.js";
import { loadDesign } from "../design/load.js";
import { toStoredCoefficients } from "../design/parameters.js";
import { linearScores } from "../design/products.js";
import { type FactoredHessian, factorHessian, heldParameters, lossHessian, solved } from "../hessian.js";
import { describeProblem, type Problem } from "../problem.js";
import { evaluatedAt, type Objective, type Point } from "../solver/minimize.js";
import { NO_PENALTY, penalisedLoss } from "../solver/objective.js";
import { factorUncertainRows } from "../solver/separation.js";
import { type Solution, solve } from "../solver/solve.js";
import { addScaled, largestMagnitude, zeros } from "../vectors.js";
import type { InferenceInput } from "./goodness.js";

/** The minimum of an objective in units of mean loss, with what is needed to explore around it. */
export interface Optimum {
  /** What the model is made from. */
  readonly solution: Solution;
  /** The problem that `objective` is of: under separation, the limit. */
  readonly problem: Problem;
  readonly objective: Objective;
  readonly point: Point;
  /** The mean loss there, without Firth's penalty. */
  readonly loss: number;
  readonly held: readonly boolean[];
  /** At the point itself, from all rows. */
  readonly hessian: FactoredHessian;
  /** The directions of θ that separation leaves undetermined. */
  readonly flat: readonly Float64Array[];
  /** If the objective may have several valleys: more points from which to look for the lowest. */
  readonly otherStarts?: readonly Float64Array[];
}

/** The maximum of the likelihood or, under separation, of its limit. */
export function maximumLikelihood(whole: Problem): Optimum {
  const solution = solve(whole, NO_PENALTY);
  // Of a softmax's classes, the first is the reference: its parameters are subtracted from every class's.
  const theta = solution.theta.map((value, at, all) =>
    whole.outputs > 1 ? value - all[at % whole.width] : value,
  );
  const { problem, held, flat } =
    solution.status === "separated"
      ? findLimit(whole, theta, solution.cutoff)
      : { problem: whole, held: heldParameters(whole), flat: [] };
  const objective = penalisedLoss(problem);
  const point = evaluatedAt(objective, theta);
  const hessian = factorHessian(lossHessian(problem), held);
  return { solution, problem, objective, point, loss: point.value, held, hessian, flat };
}

// Under separation the likelihood rises for ever along some directions, and in the limit certain classes
// become impossible for certain rows. What is left is an ordinary model, which says nothing about those
// directions. A coefficient that none of them changes has a finite limit, and its usual standard error, in that
// model (Geyer, "Likelihood inference in exponential families and directions of recession", 2009).

export interface Limit {
  /** The data, with the impossible classes of each row switched off. */
  readonly problem: Problem;
  /** The parameters held before, and one more for each flat direction. */
  readonly held: boolean[];
  /** A basis of the directions of θ that change no probability in the limit. */
  readonly flat: Float64Array[];
}

/** Relative to the largest of its kind, anything smaller than this is rounding error. */
const NOISE = 1e-7;
/** An offset that makes a probability 0, whatever the parameters do. */
const IMPOSSIBLE = -1e9;
const COLUMNS_A_READ = 32;

/** The limit that a fit which ended at θ was heading for. */
export function findLimit(problem: Problem, theta: Float64Array, cutoff: number): Limit {
  const size = theta.length;
  evaluatedAt(penalisedLoss(problem), theta);
  const uncertain = factorUncertainRows(problem, cutoff);
  // In the uncertain rows, an undetermined parameter does what a combination of the others can undo.
  const flat = uncertain.undetermined.map((j) => {
    const direction = solved(uncertain, uncertain.hessian.subarray(j * size, (j + 1) * size));
    direction[j] = -1;
    const noise = NOISE * largestMagnitude(direction);
    for (let i = 0; i < size; i++) if (Math.abs(direction[i]) < noise) direction[i] = 0;
    return direction;
  });
  return {
    // In a matched set it is choices that become impossible, not rows. They have next to no part in the Hessian as it is.
    problem: problem.likelihood.hasIndependentRows
      ? describeProblem({ ...problem, offsets: limitOffsets(problem, flat) })
      : problem,
    held: heldParameters(problem).map((isHeld, i) => isHeld || uncertain.undetermined.includes(i)),
    flat,
  };
}

/** Whether some flat direction changes the coefficient `direction`·θ, which then has no finite estimate. */
export function isChangedBy(flat: readonly Float64Array[], direction: Float64Array): boolean {
  const used = [...direction.keys()].filter((i) => direction[i] !== 0);
  return flat.some((way) => {
    const parts = used.map((i) => way[i] * direction[i]);
    const [change, size] = [parts, parts.map(Math.abs)].map((values) => values.reduce((a, b) => a + b));
    return Math.abs(change) > NOISE * size;
  });
}

/** Switches off each class whose log-odds against the row's own class change along a flat direction. */
function limitOffsets(problem: Problem, flat: readonly Float64Array[]): Float64Array {
  const { design, labels, outputs, weights } = problem;
  // A random mixture changes whatever any one of them does.
  const random = seededRandom(0);
  const mixture = zeros(outputs * problem.width);
  for (const direction of flat)
    addScaled(mixture, uniform(random, 1, 2) / largestMagnitude(direction), direction);
  const changes = linearScores(design, toStoredCoefficients(design, mixture));

  const offsets = zeros(changes.length);
  offsets.set(problem.offsets ?? []);
  for (let row = 0; row < design.rows; row++) {
    const own = outputs === 1 ? 0 : changes[labels[row] * weights.length + row];
    for (let at = row; at < changes.length; at += weights.length) {
      if (Math.abs(changes[at] - own) <= NOISE * Math.sqrt(design.norms[row])) continue;
      offsets[at] = outputs === 1 && labels[row] === 1 ? -IMPOSSIBLE : IMPOSSIBLE;
    }
  }
  return offsets;
}

/** The names of those `suspects` that separate the outcome alone: some value of theirs has the classes on different sides. */
export function separatingColumns(
  { X, y, termNames, loaded }: InferenceInput,
  suspects: readonly number[],
): string[] {
  const { design, classes, labels, weights, sourceRows, likelihood } = loaded;
  const original = loadDesign(X);
  const isOrdinal = likelihood.name === "ordinal";
  const rows = sourceRows ?? labels.subarray(0, design.rows).map((_, row) => row);
  const codes = isOrdinal ? rows.map((row) => classes.indexOf(y[row])) : labels;
  const isSeparating = (values: Float64Array) => {
    const lows = classes.map(() => Number.POSITIVE_INFINITY);
    const highs = classes.map(() => Number.NEGATIVE_INFINITY);
    for (let i = 0; i < rows.length; i++) {
      if (weights[i] === 0) continue;
      lows[codes[i]] = Math.min(lows[codes[i]], values[rows[i]]);
      highs[codes[i]] = Math.max(highs[codes[i]], values[rows[i]]);
    }
    if (Math.min(...lows) === Math.max(...highs)) return false;
    const isBelow = (k: number, l: number) => highs[k] <= lows[l];
    // Ordered classes share one slope, so they must all be apart. Otherwise one class apart from the rest is enough.
    return [isBelow, (k: number, l: number) => isBelow(l, k)].some((precedes) =>
      isOrdinal
        ? classes.every((_, k) => k === 0 || precedes(k - 1, k))
        : classes.some((_, k) => classes.every((_, l) => l === k || precedes(k, l))),
    );
  };
  // A sparse matrix is read whole for any number of columns, and each takes memory for all rows.
  const found: string[] = [];
  for (let from = 0; from < suspects.length; from += COLUMNS_A_READ) {
    const some = suspects.slice(from, from + COLUMNS_A_READ);
    for (const [i, values] of readColumns(original, some).entries())
      if (isSeparating(values)) found.push(termNames[some[i]]);
  }
  return found;
}
