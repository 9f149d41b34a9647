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

/** Over the probabilities p of several sources, the regression that scores class k as Σ weight·pₖ. */
export function weightedVote(sourceWeights: readonly number[], classes: number): Regression {
  const zeros = new Array<number>(2 * sourceWeights.length * classes).fill(0);
  const against0 = (k: number) =>
    sourceWeights.flatMap((weight) =>
      new Array<number>(classes)
        .fill(0)
        .with(0, 0 - weight)
        .with(k, weight),
    );
  const weights = Array.from({ length: classes - 1 }, (_, row) => [...against0(row + 1), ...zeros]);
  return { knots: zeros, weights, intercepts: weights.map(() => 0) };
}
