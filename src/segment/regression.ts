import { allocateCopy } from "../kernels/memory.js";
import { type Canvas, newLines, type Plane, planeAt } from "./image/canvas.js";
import { type Feature, featureTable } from "./sources/feature.js";

/**
 * A logistic regression on features x, each with two hinges. The log-odds of a class against the first are
 *
 *     b + Σ w₀·x + w₁·max(x, k₁) + w₂·max(x, k₂)
 */
export interface Regression {
  /** Every k₁, then every k₂. */
  readonly knots: number[];
  /** For each class but the first: every w₀, every w₁, every w₂. */
  readonly weights: number[][];
  readonly intercepts: number[];
}

/** Log-odds against the first class, for each other class. */
export type LinearModel = Pick<Regression, "weights" | "intercepts">;

/** Writes a plane of log-odds for each class into `scores`. The first is all zeros. */
export function applyRegression(
  canvas: Canvas,
  regression: Regression,
  features: readonly Feature[],
  scores: Plane,
): void {
  const { kernels, width, height } = canvas;
  const table = featureTable(features);
  const knots = allocateCopy(Float32Array, regression.knots).byteOffset;
  const lines = newLines(canvas);
  kernels.clearBytes(scores, canvas.pixels * 4);
  for (const [row, intercept] of regression.intercepts.entries()) {
    const weights = allocateCopy(Float32Array, regression.weights[row]).byteOffset;
    const target = planeAt(canvas, scores, row + 1);
    kernels.scoreFeatures(target, width, height, table, features.length, knots, weights, intercept, lines);
  }
}

/**
 * Over the probabilities p of several sources, the regression that scores class k as Σ weight·pₖ. The last planes
 * are the rims of the `rimmed` classes: a rim counts for its class, and is itself scored against that class's core.
 */
export function weightedVote(
  sourceWeights: readonly number[],
  planes: number,
  rimmed: readonly number[] = [],
): Regression {
  const classes = planes - rimmed.length;
  function signOf(plane: number, k: number): number {
    if (k >= classes) return Number(plane === k) - Number(plane === rimmed[k - classes]);
    return Number(plane === k || rimmed[plane - classes] === k) - Number(plane === 0);
  }
  const zeros = new Array<number>(2 * sourceWeights.length * planes).fill(0);
  const weights = Array.from({ length: planes - 1 }, (_, row) => [
    ...sourceWeights.flatMap((weight) =>
      Array.from({ length: planes }, (_, plane) => weight * signOf(plane, row + 1) + 0),
    ),
    ...zeros,
  ]);
  return { knots: zeros, weights, intercepts: weights.map(() => 0) };
}
