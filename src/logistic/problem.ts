import { sum } from "../core/sum.js";
import { kernels } from "../kernels/instance.js";
import { allocateArray, allocateCopy, type Pointer } from "../kernels/memory.js";
import { checkOption } from "./checks.js";
import type { Design } from "./design/design.js";
import { toParameters } from "./design/parameters.js";
import type { Label } from "./model.js";
import { classTotals } from "./weights.js";

/** Which rows make a Hessian, and with what weights. By default, all rows make the true one. */
export interface HessianRows {
  /** About how many rows to sample for each pair of classes. */
  readonly sampleRows?: number;
  readonly seed?: number;
  /**
   * - `estimate`, the default: the sampled rows also stand for the others.
   * - `lower-bound`: they do not, and rows whose curvature is not above `cutoff` are left out.
   * - `uncertain`: weight 1 for the rows in which weight × the probability of a wrong class is above `cutoff`.
   */
  readonly kind?: "estimate" | "lower-bound" | "uncertain";
  readonly cutoff?: number;
}

/** All that the solver and inference know of a model. Each one is a file in ./likelihoods. */
export interface Likelihood {
  readonly name: "categorical" | "binomial" | "ordinal" | "conditional";
  /** Whether the loss is a sum over the rows, so that a sample of them stands for all. */
  readonly hasIndependentRows: boolean;
  /** Returns the negative log-likelihood at θ, over the total weight, and writes its gradient. */
  loss(problem: Problem, theta: Float64Array, gradient: Float64Array): number;
  /** Writes the Hessian at the point where `loss` was last called. */
  hessian(problem: Problem, result: Float64Array, rows?: HessianRows): void;
  /** The derivative of the loss in each row's score at that point: a `rowArray` for each output. */
  residuals(problem: Problem): Float64Array;
  /** The coefficients (b, w) of the best model that has no slopes and no offsets. */
  nullCoefficients(problem: Problem): Float64Array;
}

/** What is known of each row, in the kernels' memory. Each array comes from `rowArray`. */
export interface Observations<L extends Label = Label> {
  readonly likelihood: Likelihood;
  readonly design: Design;
  readonly classes: L[];
  /** How many of the design's columns are the caller's. Any after them belong to the likelihood. */
  readonly columns: number;
  /** The caller's row that each came from, unless they are the same. */
  readonly sourceRows?: Int32Array;
  /** Whether class weights changed any row's. */
  readonly isReweighted: boolean;
  /** Rows of coefficients: one a class for a softmax, else 1. */
  readonly outputs: number;
  /** Class numbers. */
  readonly labels: Int32Array;
  readonly weights: Float64Array;
  readonly offsets?: Float64Array;
}

/** The data of a fit. Its weights sum to 1. It lasts until the enclosing `withScratch` returns. */
export interface Problem<L extends Label = Label> extends Observations<L> {
  /** Parameters an output: the intercept, then one a column. */
  readonly width: number;
  /** What the weights summed to as they were given. */
  readonly totalWeight: number;
  /** Each label's share of the weight. */
  readonly shares: Float64Array;
  /** Written by each pass, as the kernels' class `Rows` says. */
  readonly probabilities: Float64Array;
  /** The same facts, as the kernels' class `Rows`. */
  readonly pointer: Pointer;
}

/** Completes a problem, and scales its weights, in place, to a sum of 1. */
export function describeProblem<L extends Label>(
  observations: Observations<L>,
  totals = classTotals(observations.labels, Math.max(2, observations.outputs), observations.weights),
): Problem<L> {
  const { design, outputs, labels, weights, offsets } = observations;
  const totalWeight = sum(totals);
  checkOption("weights", totalWeight, Number.isFinite(totalWeight), "small enough to have a finite sum");
  kernels().divideVector(weights.byteOffset, totalWeight, weights.length);
  const probabilities = allocateArray(Float64Array, outputs * weights.length);
  const arrays = [labels, weights, offsets, probabilities].map((array) => array?.byteOffset ?? 0);
  return {
    ...observations,
    width: design.columns + 1,
    totalWeight,
    probabilities,
    shares: totals.map((total) => total / totalWeight),
    pointer: allocateCopy(Uint32Array, [outputs, weights.length, ...arrays]).byteOffset,
  };
}

/** The entropy of the labels, which is the loss of a model that has intercepts only. */
export function nullLoss({ shares }: Problem): number {
  return shares.reduce((sum, share) => sum - share * Math.log(share), 0);
}

/** The parameters of the model without slopes. Offsets are cancelled on average. */
export function nullParameters(problem: Problem): Float64Array {
  const { design, likelihood, offsets, weights } = problem;
  const coefficients = likelihood.nullCoefficients(problem);
  if (offsets)
    coefficients[0] -= kernels().dotVectors(offsets.byteOffset, weights.byteOffset, weights.length);
  return toParameters(design, coefficients);
}
