import { allocateCopy, withScratch } from "../../kernels/memory.js";
import { type Canvas, newLines, newPlanes, type Plane, planeAt } from "../features/canvas.js";
import { contextFeatures } from "../features/context.js";
import { type Feature, featureTable } from "../features/feature.js";
import { fixedFeatures } from "../features/fixed.js";
import type { Scene } from "../features/scene.js";

/**
 * One logistic regression on features x, each with two hinges. The log-odds of a class against the first are
 *
 *     b + Σ w₀·x + w₁·max(x, k₁) + w₂·max(x, k₂)
 */
export interface Stage {
  /** Every k₁, then every k₂. */
  readonly knots: number[];
  /** For each class but the first: every w₀, every w₁, every w₂. */
  readonly weights: number[][];
  readonly intercepts: number[];
}

/** Writes a plane of log-odds for each class into `scores`. The first is all zeros. */
export function scoreStage(canvas: Canvas, stage: Stage, features: readonly Feature[], scores: Plane): void {
  const { kernels, width, height } = canvas;
  const table = featureTable(features);
  const knots = allocateCopy(Float32Array, stage.knots).byteOffset;
  kernels.clearBytes(scores, canvas.pixels * 4);
  for (const [row, intercept] of stage.intercepts.entries()) {
    const weights = allocateCopy(Float32Array, stage.weights[row]).byteOffset;
    kernels.scoreFeatures(
      planeAt(canvas, scores, row + 1),
      width,
      height,
      table,
      features.length,
      knots,
      weights,
      intercept,
      newLines(canvas),
    );
  }
}

/** What a stage of the cascade sees: the fixed features and, after the first, the `previous` stage's scores. */
export function stageFeatures(
  canvas: Canvas,
  scene: Scene,
  classes: number,
  previous?: Plane,
  fixed = fixedFeatures(canvas, scene),
): Feature[] {
  return previous === undefined ? fixed : [...fixed, ...contextFeatures(canvas, scene, previous, classes)];
}

/** Runs the stages in turn, and returns the last one's scores. */
export function scoreCascade(canvas: Canvas, scene: Scene, stages: readonly Stage[]): Plane {
  const classes = stages[0].intercepts.length + 1;
  const scores = newPlanes(canvas, classes);
  withScratch(() => {
    const fixed = fixedFeatures(canvas, scene);
    for (const [index, stage] of stages.entries()) {
      const previous = index > 0 ? scores : undefined;
      withScratch(() =>
        scoreStage(canvas, stage, stageFeatures(canvas, scene, classes, previous, fixed), scores),
      );
    }
  });
  return scores;
}

/** Stages that share their knots average to a stage: its log-odds are the mean of theirs. */
export function meanStage(stages: readonly Stage[]): Stage {
  const mean = (of: (stage: Stage) => number) =>
    stages.reduce((total, stage) => total + of(stage), 0) / stages.length;
  const [{ knots, weights, intercepts }] = stages;
  return {
    knots,
    weights: weights.map((row, k) => row.map((_, column) => mean((stage) => stage.weights[k][column]))),
    intercepts: intercepts.map((_, k) => mean((stage) => stage.intercepts[k])),
  };
}
