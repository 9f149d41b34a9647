import { InputError } from "../core/input-error.js";
import { sum } from "../core/sum.js";
import { kernels } from "../kernels/instance.js";
import { allocateArray, allocateCopy, allocateZeros, type Pointer } from "../kernels/memory.js";
import {
  checkLength,
  checkOption,
  checkRowValues,
  checkShape,
  countEntries,
  explainNonFinite,
  isSparse,
} from "./checks.js";
import type { Design } from "./design.js";
import { hessianFits } from "./hessian.js";
import { encodeLabels, renumber } from "./labels.js";
import { reserveDesign, reserveRoundedDesign } from "./load-design.js";
import type { Matrix } from "./matrix.js";
import type { Label } from "./model.js";
import { loadNonzeros } from "./nonzeros.js";
import { prepareThreads } from "./passes.js";
import { standardize } from "./standardize.js";
import { dot, paddedLength, rowArray } from "./vectors.js";
import { classTotals, rowWeights, type WeightOptions } from "./weights.js";

export interface RowOptions extends WeightOptions {
  /** A known part of each row's log-odds, which gets no coefficient. For two classes only. */
  readonly offsets?: ArrayLike<number>;
}

/** Whether a dense matrix is copied as it is or in float32: see solver/rounding.ts. */
export type Precision = "exact" | "rounded";

/** What is known of each row, in the kernels' memory. Each array comes from `rowArray`. */
interface Observations<L extends Label> {
  readonly design: Design;
  readonly classes: L[];
  /** Class numbers. */
  readonly labels: Int32Array;
  readonly weights: Float64Array;
  readonly offsets?: Float64Array;
  /** 1 + ‖z‖² of each standardised row. */
  readonly norms: Float64Array;
  /** At most about how many times as far from its column's centre an entry lies as the typical one does. */
  readonly extremity: number;
}

/** The data of a fit. Its weights sum to 1. It lasts until the enclosing `withScratch` returns. */
export interface Problem<L extends Label = Label> extends Observations<L> {
  /** Rows of coefficients: 1 for two classes, else one a class. */
  readonly outputs: number;
  /** Parameters an output: the intercept, then one a column. */
  readonly width: number;
  /** Each class's share of the weight. */
  readonly shares: Float64Array;
  /** The same facts, as the kernels' class `Rows`. */
  readonly pointer: Pointer;
}

const MOST_CLASSES = 1000;

/** Checks the caller's data, copies them into the kernels' memory and standardises the columns. */
export function loadProblem<L extends Label>(
  X: Matrix,
  y: ArrayLike<L>,
  options: RowOptions = {},
  precision: Precision = "exact",
): Problem<L> {
  const { rows, columns } = checkShape(X);
  checkLength("y", y, rows);
  prepareThreads(countEntries(X));
  const labels = allocateZeros(Int32Array, paddedLength(rows));
  const encoded = encodeLabels(y, labels.subarray(0, rows));
  const weights = rowWeights(encoded, options);
  const totals = classTotals(encoded, weights);
  const classes = encoded.classes.filter((_, k) => totals[k] > 0);
  checkClasses(classes, rows);
  if (classes.length < totals.length) {
    // Rows without weight count as absent, and so does a class that has no others.
    renumber(
      labels,
      Int32Array.from(encoded.classes, (label) => Math.max(0, classes.indexOf(label))),
    );
  }
  const offsets = options.offsets && loadOffsets(options.offsets, rows, classes.length);

  // Only a fit that has no Hessian takes enough passes to repay a search for zeros.
  const isWide = !hessianFits({ outputs: countOutputs(classes), width: columns + 1 });
  const nonzeros = isWide && !isSparse(X) ? loadNonzeros(X) : undefined;
  const reserve = () => (precision === "exact" ? reserveDesign(X) : reserveRoundedDesign(X, weights));
  const pending = nonzeros ? { design: nonzeros } : reserve();
  const { design } = pending;
  const problem = describeProblem(
    { design, classes, labels, weights, offsets, norms: rowArray(rows), extremity: 1 },
    totals.filter((total) => total > 0),
  );
  const extremity = standardize(pending, weights, problem.norms);
  if (!Number.isFinite(dot(problem.norms, weights))) {
    // Values past the range of float32 are legal.
    if (precision === "rounded") return loadProblem(X, y, options);
    throw explainNonFinite(X);
  }
  return { ...problem, extremity };
}

export function loadOffsets(offsets: ArrayLike<number>, rows: number, classes: number): Float64Array {
  checkOption("offsets", `given for ${classes} classes`, classes === 2, "left out unless there are two");
  checkRowValues("offsets", offsets, rows, Number.NEGATIVE_INFINITY);
  const loaded = rowArray(rows);
  loaded.set(offsets);
  return loaded;
}

/** Completes a problem, and scales its weights, in place, to a sum of 1. */
export function describeProblem<L extends Label>(
  observations: Observations<L>,
  totals = classTotals({ classes: observations.classes, codes: observations.labels }, observations.weights),
): Problem<L> {
  const { design, classes, labels, weights, offsets, norms, extremity } = observations;
  const total = sum(totals);
  checkOption("weights", total, Number.isFinite(total), "small enough to have a finite sum");
  kernels().divideVector(weights.byteOffset, total, weights.length);
  const outputs = countOutputs(classes);
  const probabilities = allocateArray(Float64Array, outputs * weights.length);
  const arrays = [labels, weights, offsets, probabilities].map((array) => array?.byteOffset ?? 0);
  const pointer = allocateCopy(Uint32Array, [outputs, weights.length, ...arrays]).byteOffset;
  const shares = totals.map((value) => value / total);
  return {
    design,
    classes,
    labels,
    weights,
    offsets,
    norms,
    extremity,
    outputs,
    width: design.columns + 1,
    shares,
    pointer,
  };
}

function countOutputs(classes: readonly Label[]): number {
  return classes.length === 2 ? 1 : classes.length;
}

function checkClasses(classes: readonly Label[], rows: number): void {
  if (classes.length === 0) {
    throw new InputError("no-rows", {
      problem: rows === 0 ? "there are no rows to fit" : "every row has weight 0",
      remedy: "Give rows of at least two classes.",
    });
  }
  if (classes.length === 1) {
    throw new InputError("one-class", {
      problem: `every row that counts has the label ${JSON.stringify(classes[0])}`,
      remedy: "Give rows of at least two classes.",
    });
  }
  if (classes.length > MOST_CLASSES) {
    throw new InputError("too-many-classes", {
      problem: `y has ${classes.length} different labels, and the limit is ${MOST_CLASSES}`,
      remedy: "Logistic regression predicts a class. If y is a quantity, cut it into ranges first.",
    });
  }
}
