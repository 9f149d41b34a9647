import { withScratch } from "../../kernels/memory.js";
import { type LogisticObjective, logisticObjective, type Penalty } from "../objective.js";
import { centreOverClasses } from "../parameters.js";
import { passCost } from "../passes.js";
import type { Problem } from "../problem.js";
import { dot } from "../vectors.js";
import { adaptiveGuide } from "./adaptive-guide.js";
import { minimize, newPoint, type Point, SLACK } from "./minimize.js";
import { sampleProblem } from "./sample.js";

const SAMPLE_SHARE = 1 / 12;
const LEAST_ROWS_A_PARAMETER = 15;
const MOST_ROWS_A_PARAMETER = 800;
/** Below this, a pass is too short for a sample to save anything. */
const LEAST_PASS_COST = 1e7;
/** A sample's optimum is off by about parameters/rows anyway, so a share of that is near enough to it. */
const SHARE_OF_SAMPLING_ERROR = 0.1;
const MOST_SAMPLE_ITERATIONS = 20;
/** A start that is not the caller's is far from the optimum. */
const SLACK_AT_START = 1e-4;

/** The loss of the best model that has intercepts only, offsets aside: the entropy of the classes. */
export function nullLoss({ shares }: Problem): number {
  return shares.reduce((sum, share) => sum - share * Math.log(share), 0);
}

/** The parameters of that model. Offsets are cancelled on average. */
export function nullParameters({ shares, outputs, width, offsets, weights }: Problem): Float64Array {
  const theta = new Float64Array(outputs * width);
  if (outputs === 1) theta[0] = Math.log(shares[1] / shares[0]) - (offsets ? dot(offsets, weights) : 0);
  else for (let k = 0; k < outputs; k++) theta[k * width] = Math.log(shares[k]);
  return theta;
}

/** An evaluated point to start from: the guess, or else a fit to a sample, unless the null model is better. */
export function startingPoint(
  objective: LogisticObjective,
  penalty: Penalty,
  tolerance: number,
  guess?: Float64Array,
): Point {
  const { problem, size, lasso } = objective;
  const point = newPoint(size);
  const moveTo = (theta: Float64Array) => {
    point.position.set(theta);
    centreOverClasses(point.position, problem.width, lasso ? 1 : problem.width);
    objective.evaluate(point, guess ? SLACK * tolerance : SLACK_AT_START);
    return point;
  };
  const theta = guess ?? fitSample(problem, penalty);
  const guessed = theta ? moveTo(theta).value : Number.NaN;
  if (guessed <= nullLoss(problem)) return point;
  moveTo(nullParameters(problem));
  return theta && guessed < point.value ? moveTo(theta) : point;
}

/** The first steps, which are far from the optimum, need no precision: they are made on a part of the rows. */
function fitSample(problem: Problem, penalty: Penalty): Float64Array | undefined {
  const parameters = problem.outputs * problem.width;
  const wanted = Math.min(SAMPLE_SHARE * problem.design.rows, MOST_ROWS_A_PARAMETER * parameters);
  const isWorthwhile = wanted >= LEAST_ROWS_A_PARAMETER * parameters && passCost(problem) >= LEAST_PASS_COST;
  if (!isWorthwhile) return undefined;
  return withScratch(() => {
    const sample = sampleProblem(problem, Math.floor(wanted));
    if (sample.shares.includes(0)) return undefined;
    const objective = logisticObjective(sample, penalty);
    // A sample may be separated although the whole is not.
    for (let j = 0; j < objective.size; j++) if (j % sample.width > 0) objective.ridge[j] += 0.1 / wanted;
    const tolerance = (SHARE_OF_SAMPLING_ERROR * parameters) / wanted;
    const start = startingPoint(objective, penalty, tolerance);
    const limits = { tolerance, maxIterations: MOST_SAMPLE_ITERATIONS };
    return minimize(objective, adaptiveGuide(objective, tolerance), start, limits).position.slice();
  });
}
