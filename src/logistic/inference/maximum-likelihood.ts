import { logisticObjective } from "../objective.js";
import type { Problem } from "../problem.js";
import { solve } from "../solver/solve.js";
import { addScaled, largestMagnitude } from "../vectors.js";
import { againstReference, heldParameters } from "./contrasts.js";
import { curvatureHere, solved } from "./curvature.js";
import { findLimit } from "./limit.js";
import { evaluatedAt, NO_PENALTY, type Optimum } from "./optimum.js";

/** At a true optimum Newton's next step is far shorter. Along a separating direction it never shortens. */
const SETTLED_STEP = 1e-5;

/** The maximum of the likelihood or, under separation, of its limit. */
export function maximumLikelihood(problem: Problem): Optimum {
  const solution = solve(problem, NO_PENALTY, {});
  const theta = againstReference(problem, solution.theta);
  const held = heldParameters(problem);
  const whole = () => examine(problem, theta, held);
  const ordinary = solution.status === "separated" ? undefined : whole();
  const isSettled = ordinary?.curvature.undetermined.length === 0 && ordinary.stepLength <= SETTLED_STEP;
  if (ordinary && (isSettled || solution.status === "iteration-limit"))
    return { ...ordinary, solution, flat: [] };

  const limit = findLimit(problem, evaluatedAt(logisticObjective(problem, NO_PENALTY), theta), held);
  if (!limit) return { ...(ordinary ?? whole()), solution: { ...solution, status: "converged" }, flat: [] };
  return {
    ...examine(limit.problem, theta, limit.held),
    solution: { ...solution, status: "separated" },
    flat: limit.flat,
  };
}

/** Takes the exact Hessian at the solver's answer, and with it one more Newton step, which costs no pass. */
function examine(problem: Problem, theta: Float64Array, held: readonly boolean[]) {
  const objective = logisticObjective(problem, NO_PENALTY);
  const point = evaluatedAt(objective, theta);
  const curvature = curvatureHere(problem, held);
  const step = solved(curvature, point.gradient);
  addScaled(point.position, -1, step);
  return {
    problem,
    objective,
    point,
    loss: point.value,
    held,
    curvature,
    stepLength: largestMagnitude(step),
  };
}
