// Times thermologit on a saved task, in a fresh process, so that the first call and the peak memory are its own.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { reservedBytes } from "../../src/kernels/memory.js";
import { runTasks } from "../../src/kernels/threads.js";
import {
  type CrossValidation,
  crossValidate,
  type Fit,
  fit,
  type Model,
  predictProba,
} from "../../src/logistic/index.js";
import { loadProblem } from "../../src/logistic/load-problem.js";
import { zeros } from "../../src/logistic/vectors.js";
import { medianMilliseconds } from "../timing.js";
import { loadTask } from "./files.js";

export interface Measurements {
  readonly firstMilliseconds: number;
  readonly milliseconds: number;
  readonly passes: number;
  readonly passMilliseconds: number;
  readonly readMilliseconds: number;
  readonly peakBytes: number;
  /** The matrix and what the first call added to the peak, in matrices. */
  readonly peakMatrices: number;
  /** What the repeats added to the kernels' memory. */
  readonly growthBytes: number;
}

const folder = process.argv[2];
const { job, X, y, l1, l2 } = loadTask(folder);
const inheritedPeak = process.resourceUsage().maxRSS;

/** A process inherits its parent's peak. Below that, the present size stands in: the kernels' memory never shrinks. */
function peakBytes(): number {
  const { maxRSS } = process.resourceUsage();
  return maxRSS > inheritedPeak ? maxRSS * 1024 : process.memoryUsage.rss();
}

const coefficientsOf = ({ coefficients, intercepts }: Model) => ({ coefficients, intercepts });

let fitted: Fit | undefined;
let validation: CrossValidation | undefined;

function prepare(): () => unknown {
  if (job === "cross-validate") return () => (validation = crossValidate(X, y, { l1Ratio: 1 }));
  if (job === "fit") return () => (fitted = fit(X, y, { l1, l2 }));
  const few = { rows: 1000, columns: X.columns, data: X.data.subarray(0, 1000 * X.columns) };
  const model = fit(few, y.subarray(0, 1000), { l2 });
  return () => predictProba(model, X);
}

/** One pass over the copy that `fit` makes, and the limit for it: reading that once, on as many threads. */
async function timePass(): Promise<Pick<Measurements, "passMilliseconds" | "readMilliseconds">> {
  const problem = loadProblem(X, y);
  const [coefficients, gradient] = [0, 1].map(() => zeros(problem.outputs * problem.width).fill(1e-3));
  const { byteOffset, byteLength } = problem.design.data;
  const part = Math.floor(byteLength / 8 / 16);
  const read = () =>
    runTasks(16, ({ dotVectors }, task) =>
      dotVectors(byteOffset + 8 * task * part, byteOffset + 8 * task * part, part),
    );
  return {
    passMilliseconds: await medianMilliseconds(() =>
      problem.likelihood.loss(problem, coefficients, gradient),
    ),
    readMilliseconds: await medianMilliseconds(read),
  };
}

const work = prepare();
const before = process.memoryUsage.rss();
const firstMilliseconds = await medianMilliseconds(work, 1);
const [peak, reserved] = [peakBytes(), reservedBytes()];
const secondMilliseconds = await medianMilliseconds(work, 1);
const repeats = Math.min(501, Math.floor(900 / secondMilliseconds));
const milliseconds = repeats > 1 ? await medianMilliseconds(work, repeats) : secondMilliseconds;
const growthBytes = reservedBytes() - reserved;

const model = fitted ?? fit(X, y, { l1, l2 });
const optimum = fit(X, y, { l1, l2, tolerance: 1e-12, start: model });
const forPeers = {
  model: coefficientsOf(model),
  optimum: coefficientsOf(optimum),
  strengths: validation?.candidates.map((candidate) => candidate.l1),
  foldOfRow: validation?.foldOfRow,
};
writeFileSync(join(folder, "ours.json"), JSON.stringify(forPeers));

const matrixBytes = X.data.byteLength + ("indices" in X ? X.indices.byteLength + X.indptr.byteLength : 0);
const measurements: Measurements = {
  firstMilliseconds,
  milliseconds,
  passes: model.passes,
  peakBytes: peak,
  peakMatrices: 1 + (peak - before) / matrixBytes,
  growthBytes,
  ...(await timePass()),
};
console.log(JSON.stringify(measurements));
