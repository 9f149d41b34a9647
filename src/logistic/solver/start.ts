import { kernels } from "../../kernels/instance.js";
import { allocateArray, allocateCopy, allocateZeros, withScratch } from "../../kernels/memory.js";
import { selectRows } from "../design/copies.js";
import { passCost } from "../design/products.js";
import { describeProblem, nullLoss, nullParameters, type Problem } from "../problem.js";
import { paddedLength, rowArray } from "../vectors.js";
import { minimize, newPoint, type Point } from "./minimize.js";
import { quasiNewton } from "./newton.js";
import { centreOverClasses, type PenalisedLoss, type Penalty, penalisedLoss } from "./objective.js";

const SAMPLE_SHARE = 1 / 12;
const LEAST_ROWS_A_PARAMETER = 15;
const MOST_ROWS_A_PARAMETER = 800;
/** Below this, a pass is too short for a sample to save anything. */
const LEAST_PASS_COST = 1e7;
const MOST_SAMPLE_ITERATIONS = 20;

/** An evaluated point to start from: the guess, or else a fit to a sample, unless the null model is better. */
export function startingPoint(objective: PenalisedLoss, guess?: Float64Array): Point {
  const { problem, penalty, size } = objective;
  const point = newPoint(size);
  const moveTo = (theta: Float64Array) => {
    point.position.set(theta);
    centreOverClasses(objective, point.position);
    objective.evaluate(point);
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
  const { design, outputs, width, likelihood } = problem;
  const parameters = outputs * width;
  const wanted = Math.floor(Math.min(SAMPLE_SHARE * design.rows, MOST_ROWS_A_PARAMETER * parameters));
  const isWorthwhile =
    wanted >= LEAST_ROWS_A_PARAMETER * parameters && passCost(design, outputs) >= LEAST_PASS_COST;
  if (!isWorthwhile || !likelihood.hasIndependentRows) return undefined;
  return withScratch(() => {
    const sample = sampleProblem(problem, wanted);
    if (sample.shares.includes(0)) return undefined;
    const objective = penalisedLoss(sample, penalty);
    // A sample's optimum is off by about parameters/rows anyway, so a tenth of that is near enough to it.
    const tolerance = parameters / wanted / 10;
    return minimize(objective, quasiNewton(objective, tolerance), startingPoint(objective), {
      hasConverged: ({ value }, decrease) => decrease <= tolerance * value,
      maxIterations: MOST_SAMPLE_ITERATIONS,
    }).point.position.slice();
  });
}

/** At most `wanted` rows from all over the table, with weights that undo a preference for rare classes and unusual rows. */
function sampleProblem(problem: Problem, wanted: number): Problem {
  const { design, labels, offsets, shares, pointer } = problem;
  const { norms } = design;
  const rarity = allocateCopy(
    Float64Array,
    shares.map((share) => 1 / Math.sqrt(share)),
  );
  const [numbers, weights] = [allocateArray(Int32Array, wanted), rowArray(wanted)];
  const count = kernels().drawRows(
    pointer,
    norms.byteOffset,
    rarity.byteOffset,
    wanted,
    numbers.byteOffset,
    weights.byteOffset,
  );
  const chosen = numbers.subarray(0, count);
  const pick = <T extends Float64Array | Int32Array>(source: T, target: T): T => {
    for (let i = 0; i < count; i++) target[i] = source[chosen[i]];
    return target;
  };
  return describeProblem({
    ...problem,
    design: { ...selectRows(design, chosen), norms: pick(norms, rowArray(count)) },
    labels: pick(labels, allocateZeros(Int32Array, paddedLength(count))),
    weights: weights.subarray(0, paddedLength(count)),
    offsets: offsets && pick(offsets, rowArray(count)),
  });
}
