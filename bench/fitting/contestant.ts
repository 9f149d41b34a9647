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
  withMatrix,
} from "../../src/logistic/index.js";
import { loadProblem } from "../../src/logistic/load-problem.js";
import { zeros } from "../../src/logistic/vectors.js";
import { medianMilliseconds } from "../timing.js";
import { loadTask } from "./files.js";
import type { Data } from "./problems.js";

export interface Measurements {
  readonly firstMilliseconds: number;
  /** The best of the first four calls. */
  readonly earlyMilliseconds: number;
  readonly milliseconds: number;
  /** Of a dense matrix that `withMatrix` lent. */
  readonly inPlaceMilliseconds?: number;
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

function prepare(X: Data["X"]): () => unknown {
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

function timeInPlace(): number {
  return withMatrix(X.rows, X.columns, (lent) => {
    lent.data.set(X.data);
    return medianOf(timeCalls(prepare(lent), repeats));
  });
}

function timeCalls(work: () => unknown, count: number): number[] {
  return Array.from({ length: count }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
}

const medianOf = (times: number[]) => times.sort((a, b) => a - b)[times.length >> 1];

const work = prepare(X);
const before = process.memoryUsage.rss();
const [firstMilliseconds] = timeCalls(work, 1);
const [peak, reserved] = [peakBytes(), reservedBytes()];
const earlyMilliseconds = Math.min(firstMilliseconds, ...timeCalls(work, firstMilliseconds < 600 ? 3 : 1));
const repeats = Math.min(501, Math.ceil(500 / earlyMilliseconds));
const milliseconds = medianOf(timeCalls(work, repeats));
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
  earlyMilliseconds,
  milliseconds,
  inPlaceMilliseconds: "indptr" in X || job === "cross-validate" ? undefined : timeInPlace(),
  passes: model.passes,
  peakBytes: peak,
  peakMatrices: 1 + (peak - before) / matrixBytes,
  growthBytes,
  ...(await timePass()),
};
console.log(JSON.stringify(measurements));
