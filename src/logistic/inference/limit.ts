// Under separation the likelihood rises for ever along some directions, and in the limit certain classes
// become impossible for certain rows. What is left is an ordinary model, which says nothing about those
// directions. A coefficient that none of them changes has a finite limit, and its usual standard error, in that
// model (Geyer, "Likelihood inference in exponential families and directions of recession", 2009).
import { seededRandom, uniform } from "../../core/random.js";
import { allocateArray, allocateCopy } from "../../kernels/memory.js";
import { lossHessian } from "../hessian.js";
import { logisticObjective } from "../objective.js";
import { toCoefficients } from "../parameters.js";
import { linearScores } from "../passes.js";
import { describeProblem, type Problem } from "../problem.js";
import type { Point } from "../solver/minimize.js";
import { nullLoss } from "../solver/start.js";
import { addScaled, largestMagnitude, zeros } from "../vectors.js";
import { factorCurvature, solved } from "./curvature.js";
import { evaluatedAt, NO_PENALTY } from "./optimum.js";

export interface Limit {
  /** The data, with the impossible classes of each row switched off. */
  readonly problem: Problem;
  /** The parameters held before, and one more for each flat direction. */
  readonly held: boolean[];
  /** A basis of the directions of θ that change no probability in the limit. */
  readonly flat: Float64Array[];
}

/** A fit ends within 1e-10 of the least loss, so a row that it drove to certainty has less curvature than this. */
const CERTAIN_CURVATURE = 1e-9;
const FLAT_SHARE = 1e-11;
/** Relative to the largest of its kind, anything smaller than this is rounding error. */
const NOISE = 1e-7;
/** An offset that makes a probability 0, whatever the parameters do. */
const IMPOSSIBLE = -1e9;

/** The limit that a precise fit, last evaluated at `point`, was heading for. Undefined if it is a true optimum. */
export function findLimit(problem: Problem, point: Point, held: readonly boolean[]): Limit | undefined {
  const size = held.length;
  const scale = Math.max(point.value, nullLoss(problem));
  const uncertain = allocateArray(Float64Array, size * size);
  lossHessian(problem, uncertain, { cutoff: CERTAIN_CURVATURE * scale });
  const curvature = factorCurvature(allocateCopy(Float64Array, uncertain), held, { tolerance: FLAT_SHARE });
  if (curvature.undetermined.length === 0) return undefined;

  // In the uncertain rows, an undetermined parameter does what a combination of the others can undo.
  const flat = curvature.undetermined.map((j) => {
    const direction = solved(curvature, uncertain.subarray(j * size, (j + 1) * size));
    direction[j] = -1;
    const noise = NOISE * largestMagnitude(direction);
    for (let i = 0; i < size; i++) if (Math.abs(direction[i]) < noise) direction[i] = 0;
    return direction;
  });
  const limit = describeProblem({ ...problem, offsets: limitOffsets(problem, flat) });
  // Rows that are certain but wrong have no curvature either. They hold the optimum in place, however loosely.
  const removedLoss = point.value - evaluatedAt(logisticObjective(limit, NO_PENALTY), point.position).value;
  if (removedLoss > NOISE * scale) return undefined;
  return {
    problem: limit,
    held: held.map((isHeld, i) => isHeld || curvature.undetermined.includes(i)),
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
  const { design, labels, outputs, weights, norms } = problem;
  // A random mixture changes whatever any one of them does.
  const random = seededRandom(0);
  const mixture = zeros(flat[0].length);
  for (const direction of flat)
    addScaled(mixture, uniform(random, 1, 2) / largestMagnitude(direction), direction);
  const [coefficients, changes] = [zeros(mixture.length), zeros(outputs * weights.length)];
  toCoefficients(design, mixture, coefficients);
  linearScores(problem, coefficients, changes);

  const offsets = zeros(changes.length);
  offsets.set(problem.offsets ?? []);
  for (let row = 0; row < design.rows; row++) {
    const own = outputs === 1 ? 0 : changes[labels[row] * weights.length + row];
    for (let at = row; at < changes.length; at += weights.length) {
      if (Math.abs(changes[at] - own) <= NOISE * Math.sqrt(norms[row])) continue;
      offsets[at] = outputs === 1 && labels[row] === 1 ? -IMPOSSIBLE : IMPOSSIBLE;
    }
  }
  return offsets;
}
