// From the caller's arrays to a checked, standardised problem in the kernels' memory.
import { InputError } from "../core/input-error.js";
import { allocateZeros } from "../kernels/memory.js";
import { checkLength, checkOption, checkRowValues } from "./checks.js";
import { takeRows } from "./design/copies.js";
import { loadNonzeros, type PendingDesign, reserveDesign } from "./design/load.js";
import { prepareThreads } from "./design/products.js";
import { standardize } from "./design/standardize.js";
import { hessianFits } from "./hessian.js";
import { encodeLabels, renumber } from "./labels.js";
import { casesOfTrials } from "./likelihoods/binomial.js";
import { CATEGORICAL } from "./likelihoods/categorical.js";
import { matchSets } from "./likelihoods/conditional.js";
import { expandOrdinal } from "./likelihoods/ordinal.js";
import { checkShape, countEntries, explainNonFinite, isSparse, type Matrix } from "./matrix.js";
import type { Label } from "./model.js";
import { findConflict } from "./option-conflicts.js";
import { describeProblem, type Likelihood, type Problem } from "./problem.js";
import { dot, paddedLength, rowArray } from "./vectors.js";
import { classTotals, evenWeights, rowWeights, type WeightOptions } from "./weights.js";

export interface RowOptions extends WeightOptions {
  /** A known part of each row's log-odds, which gets no coefficient. Not for a softmax. */
  readonly offsets?: ArrayLike<number>;
  /** `false` holds the intercept at 0. */
  readonly intercept?: boolean;
}

/** Each chooses another likelihood. */
export interface ModelOptions extends RowOptions {
  /** Makes y a count of successes, out of so many trials. */
  readonly trials?: ArrayLike<number>;
  /** The classes from low to high, for a proportional-odds model. */
  readonly ordinal?: readonly Label[];
  /** The matched set of each row, for conditional logistic regression. */
  readonly strata?: ArrayLike<Label>;
}

export const ROW_OPTIONS = ["weights", "classWeights", "offsets", "intercept"];
export const MODEL_OPTIONS = [...ROW_OPTIONS, "trials", "ordinal", "strata"];

/** The rows that a likelihood is computed from, where those are not the caller's own. */
interface LikelihoodRows {
  readonly X: Matrix;
  readonly y: ArrayLike<Label>;
  readonly likelihood: Likelihood;
  /** The caller's row that each one came from. */
  readonly rows?: Int32Array;
  readonly weights?: ArrayLike<number>;
  /** The model's, if they are not those of this y. */
  readonly classes?: Label[];
}

const MOST_CLASSES = 1000;

export function loadProblem<L extends Label>(
  X: Matrix,
  y: ArrayLike<L>,
  options: ModelOptions = {},
): Problem<L> {
  const { rows, columns } = checkShape(X);
  const { intercept = !options.strata, classWeights } = options;
  checkLength("y", y, rows);
  const conflict = findConflict(options);
  if (conflict) throw new InputError("bad-option", { problem: conflict, remedy: "Leave one of them out." });
  checkOption("intercept", intercept, typeof intercept === "boolean", "true or false");
  if (options.weights) checkRowValues("weights", options.weights, rows, 0);
  if (options.offsets) checkRowValues("offsets", options.offsets, rows, Number.NEGATIVE_INFINITY);
  prepareThreads(countEntries(X));

  const source = chooseLikelihood(X, y, options);
  const follow = (values?: ArrayLike<number>) =>
    values && source.rows ? Float64Array.from(source.rows, (row) => values[row]) : values;
  if (source.classes) checkClasses(source.classes, rows);
  const { classes, labels, weights, totals, isReweighted } = loadClasses(source.y, {
    weights: source.weights ?? follow(options.weights),
    classWeights,
  });
  const offsets = follow(options.offsets);
  const outputs = classes.length === 2 ? 1 : classes.length;
  const pending = chooseCopy(source.X, outputs);
  const problem = describeProblem(
    {
      likelihood: source.likelihood,
      design: pending.design,
      classes: (source.classes ?? classes) as L[],
      columns,
      outputs,
      labels,
      weights,
      offsets: offsets && loadOffsets(offsets, offsets.length, classes.length),
      sourceRows: source.rows,
      isReweighted,
    },
    totals,
  );
  const design = standardize(pending, evenWeights(weights), intercept && !options.strata);
  if (!Number.isFinite(dot(design.norms, weights))) throw explainNonFinite(X);
  return { ...problem, design };
}

function chooseLikelihood(
  X: Matrix,
  y: ArrayLike<Label>,
  { trials, ordinal, strata, weights }: ModelOptions,
): LikelihoodRows {
  if (ordinal) return expandOrdinal(X, y, ordinal, weights);
  if (strata) return matchSets(X, y, strata);
  if (!trials) return { X, y, likelihood: CATEGORICAL };
  const cases = casesOfTrials(y.length, y as ArrayLike<number>, { trials, weights });
  return { ...cases, X: takeRows(X, cases.rows), likelihood: { ...CATEGORICAL, name: "binomial" } };
}

/** Rows without weight count as absent, and so does a class that has no others. */
function loadClasses<L extends Label>(y: ArrayLike<L>, options: WeightOptions) {
  const labels = allocateZeros(Int32Array, paddedLength(y.length));
  const encoded = encodeLabels(y, labels.subarray(0, y.length));
  const { weights, isReweighted } = rowWeights(encoded, options);
  const totals = classTotals(labels, encoded.classes.length, weights);
  const classes = encoded.classes.filter((_, k) => totals[k] > 0);
  checkClasses(classes, y.length);
  if (classes.length < totals.length) {
    renumber(
      labels,
      Int32Array.from(encoded.classes, (label) => Math.max(0, classes.indexOf(label))),
    );
  }
  return { classes, labels, weights, totals: totals.filter((total) => total > 0), isReweighted };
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
