import { InputError } from "../core/input-error.js";
import type { Kernels } from "../kernels/instance.js";
import { allocateArray, allocateCopy, isInKernelMemory, withScratch } from "../kernels/memory.js";
import { runTasks } from "../kernels/threads.js";
import { checkOption, checkShare } from "./checks.js";
import { allocateBlockScratch, type Design, describeDesign, splitRows } from "./design/design.js";
import { allocateEntries, copyRows, loadDesign } from "./design/load.js";
import { linearScores, prepareThreads, toKernelOrder } from "./design/products.js";
import { probabilityBetween } from "./likelihoods/ordinal.js";
import { loadOffsets } from "./load-problem.js";
import { checkShape, countEntries, explainNonFinite, isNested, isSparse, type Matrix } from "./matrix.js";
import type { Label, Model } from "./model.js";
import { addScaled, dot } from "./vectors.js";

type Coefficients = Pick<Model, "coefficients" | "intercepts" | "cutpoints">;

/** Two pieces of this size stay in the cache. */
const ENTRIES_A_PIECE = 65_536;
const ENTRIES_A_TASK = ENTRIES_A_PIECE / 4;
const MOST_TASKS = 32;

export interface ProbabilityOptions {
  /** A known part of each row's log-odds, as in `fit`. */
  readonly offsets?: ArrayLike<number>;
}

export interface PredictOptions extends ProbabilityOptions {
  /** With two classes, the second is predicted from this probability up. Default 0.5. */
  readonly threshold?: number;
}

/**
 * With two classes, the probability of the second, `model.classes[1]`, for each row. With more, the
 * probability of class k for row i is at `i * model.classes.length + k`.
 */
export function predictProba(model: Coefficients, X: Matrix, options: ProbabilityOptions = {}): Float64Array {
  const packed = packCoefficients(model);
  const { rows, columns } = checkShape(X);
  if (rows === 0) return new Float64Array(0);
  checkColumns(columns, model.coefficients[0].length);
  if (model.cutpoints) return ordinalProbabilities(packed, model.cutpoints, X, options);
  const outputs = model.coefficients.length;
  const result = new Float64Array(rows * outputs);
  prepareThreads(countEntries(X));
  withScratch(() => {
    const offsets = options.offsets && loadOffsets(options.offsets, rows, Math.max(2, outputs));
    const pieces = inPieces(X, rows, columns);
    const [{ design }] = pieces;
    const coefficients = toKernelOrder(design, allocateCopy(Float64Array, packed)).byteOffset;
    const probabilities = allocateArray(Float64Array, (design.rows + 1) * outputs);
    const written = probabilities.byteOffset;
    const tasks = Math.min(Math.round(design.data.length / ENTRIES_A_TASK), MOST_TASKS);
    pieces[0].load(0);
    // Only this thread can read X, so it copies the next piece while the others work on the present one.
    for (let from = 0, turn = 0; from < rows; from += design.rows, turn = 1 - turn) {
      const count = Math.min(design.rows, rows - from);
      const bounds = splitRows(count, tasks);
      const pieceOffsets = offsets ? offsets.byteOffset + 8 * from : 0;
      const { pointer } = pieces[turn].design;
      const describe = ({ classProbabilities }: Kernels, task: number) => {
        const [first, end] = bounds.slice(task);
        const scratch = allocateBlockScratch(design, outputs);
        classProbabilities(pointer, coefficients, outputs, pieceOffsets, first, end, scratch, written);
      };
      runTasks(bounds.length - 1, describe, () => from + count < rows && pieces[1 - turn].load(from + count));
      const piece = probabilities.subarray(0, count * outputs);
      if (Number.isNaN(dot(piece, piece))) throw explainNonFinite(X);
      result.set(piece, from * outputs);
    }
  });
  return result;
}

function ordinalProbabilities(
  packed: Float64Array,
  cutpoints: readonly number[],
  X: Matrix,
  { offsets }: ProbabilityOptions,
): Float64Array {
  const cuts = [Number.NEGATIVE_INFINITY, ...cutpoints, Number.POSITIVE_INFINITY];
  if (cutpoints.length === 0 || !cutpoints.every((cut, k) => Number.isFinite(cut) && cut >= cuts[k]))
    throw badModel();
  const first = cutpoints.length === 1 ? 1 : 0;
  return withScratch(() => {
    const design = loadDesign(X);
    const scores = linearScores(design, allocateCopy(Float64Array, packed));
    if (offsets) addScaled(scores, 1, loadOffsets(offsets, design.rows, 2));
    if (!scores.every(Number.isFinite)) throw explainNonFinite(X);
    const result = new Float64Array(design.rows * (cutpoints.length + 1 - first));
    for (let row = 0, at = 0; row < design.rows; row++) {
      for (let k = first; k <= cutpoints.length; k++)
        result[at++] = probabilityBetween(cuts[k] - scores[row], cuts[k + 1] - scores[row]);
    }
    return result;
  });
}

/** The likeliest class of each row, in the labels that the model was fitted with. */
export function predict<L extends Label>(
  model: Coefficients & Pick<Model<L>, "classes">,
  X: Matrix,
  options: PredictOptions = {},
): L[] {
  const { threshold = 0.5 } = options;
  checkShare("threshold", threshold);
  const probabilities = predictProba(model, X, options);
  const { classes, coefficients, cutpoints = [] } = model;
  const outputs = cutpoints.length > 1 ? cutpoints.length + 1 : coefficients.length;
  if (classes?.length !== Math.max(2, outputs)) throw badModel();
  const isApt = outputs === 1 || options.threshold === undefined;
  checkOption("threshold", threshold, isApt, "left out unless there are two classes");
  const labels = new Array<L>(probabilities.length / outputs);
  for (let row = 0, at = 0; row < labels.length; row++, at += outputs) {
    let best = outputs === 1 ? Number(probabilities[at] >= threshold) : 0;
    for (let k = 1; k < outputs; k++) if (probabilities[at + k] > probabilities[at + best]) best = k;
    labels[row] = classes[best];
  }
  return labels;
}

/** e^zₖ / Σ e^z, computed from z − max z so that nothing overflows. */
export function softmax(scores: ArrayLike<number>): number[] {
  const values = Array.from(scores);
  const greatest = values.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY);
  const terms = values.map((z) => (z === greatest ? 1 : Math.exp(z - greatest)));
  const sum = terms.reduce((a, b) => a + b, 0);
  return terms.map((term) => term / sum);
}

/** Designs that take turns to hold some rows of X, so that a dense X of any size needs little memory. */
function inPieces(X: Matrix, rows: number, columns: number): { design: Design; load(from: number): void }[] {
  if (isSparse(X) || (!isNested(X) && isInKernelMemory(X.data)))
    return [{ design: loadDesign(X), load: () => {} }];
  const pieceRows = Math.min(rows, Math.ceil(ENTRIES_A_PIECE / (columns + 1)));
  return Array.from({ length: pieceRows < rows ? 2 : 1 }, () => {
    const data = allocateEntries(X, pieceRows * columns);
    return {
      design: describeDesign({ rows: pieceRows, columns, data }),
      load: (from) => copyRows(X, from, Math.min(from + pieceRows, rows), data),
    };
  });
}

/** Checks a model, and lays it out as the kernels read it: each output's intercept, then its coefficients. */
export function packCoefficients(model: Coefficients): Float64Array {
  const { coefficients, intercepts } = model ?? {};
  const columns = coefficients?.[0]?.length;
  if (columns === undefined || intercepts?.length !== coefficients.length) throw badModel();
  const packed = new Float64Array(coefficients.length * (columns + 1));
  for (const [k, row] of coefficients.entries()) {
    if (row?.length !== columns || !row.every(Number.isFinite) || !Number.isFinite(intercepts[k]))
      throw badModel();
    packed[k * (columns + 1)] = intercepts[k];
    packed.set(row, k * (columns + 1) + 1);
  }
  return packed;
}

function badModel(): InputError {
  return new InputError("bad-model", {
    problem: "the model's classes, coefficients or intercepts are missing, not numbers, or of unequal sizes",
    remedy: "Pass what `fit` returned, or that saved as JSON and parsed again.",
  });
}

function checkColumns(columns: number, expected: number): void {
  if (columns === expected) return;
  throw new InputError("wrong-columns", {
    problem: `X has ${columns} columns, but the model was fitted on ${expected}`,
    remedy: "Give the same columns, in the same order.",
  });
}
