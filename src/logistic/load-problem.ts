// From the caller's arrays to a checked, standardised problem in the kernels' memory.
import { InputError } from "../core/input-error.js";
import { allocateZeros } from "../kernels/memory.js";
import {
  checkLength,
  checkOption,
  checkRowValues,
  checkShape,
  countEntries,
  explainNonFinite,
  isSparse,
} from "./checks.js";
import { type PendingDesign, reserveDesign, reserveRoundedDesign } from "./design/load.js";
import { loadNonzeros } from "./design/nonzeros.js";
import { standardize } from "./design/standardize.js";
import { hessianFits } from "./hessian.js";
import { encodeLabels, renumber } from "./labels.js";
import type { Matrix } from "./matrix.js";
import type { Label } from "./model.js";
import { prepareThreads } from "./passes.js";
import { countOutputs, describeProblem, type Problem } from "./problem.js";
import { dot, paddedLength, rowArray } from "./vectors.js";
import { classTotals, rowWeights, type WeightOptions } from "./weights.js";

export interface RowOptions extends WeightOptions {
  /** A known part of each row's log-odds, which gets no coefficient. For two classes only. */
  readonly offsets?: ArrayLike<number>;
}

/** Whether float64 values are copied as they are or in float32: see solver/rounding.ts. */
export type Precision = "exact" | "rounded";

const MOST_CLASSES = 1000;

export function loadProblem<L extends Label>(
  X: Matrix,
  y: ArrayLike<L>,
  options: RowOptions = {},
  precision: Precision = "exact",
): Problem<L> {
  const { rows } = checkShape(X);
  checkLength("y", y, rows);
  prepareThreads(countEntries(X));
  const { classes, labels, weights, totals } = loadClasses(y, options);
  const offsets = options.offsets && loadOffsets(options.offsets, rows, classes.length);
  const pending = chooseCopy(X, countOutputs(classes), weights, precision);
  const norms = rowArray(rows);
  const problem = describeProblem(
    { design: pending.design, classes, labels, weights, offsets, norms, extremity: 1 },
    totals,
  );
  const extremity = standardize(pending, weights, norms);
  if (Number.isFinite(dot(norms, weights))) return { ...problem, extremity };
  // Values past the range of float32 are legal.
  if (precision === "rounded") return loadProblem(X, y, options);
  throw explainNonFinite(X);
}

/** Rows without weight count as absent, and so does a class that has no others. */
function loadClasses<L extends Label>(y: ArrayLike<L>, options: WeightOptions) {
  const labels = allocateZeros(Int32Array, paddedLength(y.length));
  const encoded = encodeLabels(y, labels.subarray(0, y.length));
  const weights = rowWeights(encoded, options);
  const totals = classTotals(encoded, weights);
  const classes = encoded.classes.filter((_, k) => totals[k] > 0);
  checkClasses(classes, y.length);
  if (classes.length < totals.length) {
    renumber(
      labels,
      Int32Array.from(encoded.classes, (label) => Math.max(0, classes.indexOf(label))),
    );
  }
  return { classes, labels, weights, totals: totals.filter((total) => total > 0) };
}

function chooseCopy(X: Matrix, outputs: number, weights: Float64Array, precision: Precision): PendingDesign {
  // Only a fit that has no Hessian takes enough passes to repay a search for zeros.
  const design =
    isSparse(X) || hessianFits({ outputs, width: checkShape(X).columns + 1 }) ? undefined : loadNonzeros(X);
  if (design) return { design };
  return precision === "exact" ? reserveDesign(X) : reserveRoundedDesign(X, weights);
}

export function loadOffsets(offsets: ArrayLike<number>, rows: number, classes: number): Float64Array {
  checkOption("offsets", `given for ${classes} classes`, classes === 2, "left out unless there are two");
  checkRowValues("offsets", offsets, rows, Number.NEGATIVE_INFINITY);
  const loaded = rowArray(rows);
  loaded.set(offsets);
  return loaded;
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
