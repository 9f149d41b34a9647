// From the caller's arrays to a checked, standardised problem in the kernels' memory.
import { InputError } from "../core/input-error.js";
import { allocateZeros } from "../kernels/memory.js";
import { checkLength, checkOption, checkRowValues } from "./checks.js";
import { loadNonzeros, type PendingDesign, reserveDesign } from "./design/load.js";
import { prepareThreads } from "./design/products.js";
import { standardize } from "./design/standardize.js";
import { hessianFits } from "./hessian.js";
import { encodeLabels, renumber } from "./labels.js";
import { CATEGORICAL } from "./likelihoods/categorical.js";
import { checkShape, countEntries, explainNonFinite, isSparse, type Matrix } from "./matrix.js";
import type { Label } from "./model.js";
import { describeProblem, type Problem } from "./problem.js";
import { dot, paddedLength, rowArray } from "./vectors.js";
import { classTotals, evenWeights, rowWeights, type WeightOptions } from "./weights.js";

export interface RowOptions extends WeightOptions {
  /** A known part of each row's log-odds, which gets no coefficient. For two classes only. */
  readonly offsets?: ArrayLike<number>;
}

const MOST_CLASSES = 1000;

export function loadProblem<L extends Label>(
  X: Matrix,
  y: ArrayLike<L>,
  options: RowOptions = {},
): Problem<L> {
  const { rows } = checkShape(X);
  checkLength("y", y, rows);
  prepareThreads(countEntries(X));
  const { classes, labels, weights } = loadClasses(y, options);
  const offsets = options.offsets && loadOffsets(options.offsets, rows, classes.length);
  const outputs = classes.length === 2 ? 1 : classes.length;
  const pending = chooseCopy(X, outputs);
  const problem = describeProblem({
    likelihood: CATEGORICAL,
    design: pending.design,
    classes,
    outputs,
    labels,
    weights,
    offsets,
  });
  const design = standardize(pending, evenWeights(weights), true);
  if (!Number.isFinite(dot(design.norms, weights))) throw explainNonFinite(X);
  return { ...problem, design };
}

/** Rows without weight count as absent, and so does a class that has no others. */
function loadClasses<L extends Label>(y: ArrayLike<L>, options: WeightOptions) {
  const labels = allocateZeros(Int32Array, paddedLength(y.length));
  const encoded = encodeLabels(y, labels.subarray(0, y.length));
  const weights = rowWeights(encoded, options);
  const totals = classTotals(labels, encoded.classes.length, weights);
  const classes = encoded.classes.filter((_, k) => totals[k] > 0);
  checkClasses(classes, y.length);
  if (classes.length < totals.length) {
    renumber(
      labels,
      Int32Array.from(encoded.classes, (label) => Math.max(0, classes.indexOf(label))),
    );
  }
  return { classes, labels, weights };
}

function chooseCopy(X: Matrix, outputs: number): PendingDesign {
  // Only a fit that has no Hessian takes enough passes to repay a search for zeros.
  const design =
    isSparse(X) || hessianFits({ outputs, width: checkShape(X).columns + 1 }) ? undefined : loadNonzeros(X);
  return design ? { design } : reserveDesign(X);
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
