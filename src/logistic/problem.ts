import { sum } from "../core/sum.js";
import { kernels } from "../kernels/instance.js";
import { allocateArray, allocateCopy, type Pointer } from "../kernels/memory.js";
import { checkOption } from "./checks.js";
import type { Design } from "./design/design.js";
import type { Label } from "./model.js";
import { classTotals } from "./weights.js";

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

export function countOutputs(classes: readonly Label[]): number {
  return classes.length === 2 ? 1 : classes.length;
}
