import type { Random } from "../../core/random.js";
import { withScratch } from "../../kernels/memory.js";
import type { Canvas } from "../features/canvas.js";
import { modelFor } from "../training/folds.js";
import { forEachScene } from "../training/for-each-scene.js";
import { drawScoredViews } from "../training/scored-views.js";
import type { TrainingImage } from "../training/training-image.js";
import type { Variation } from "../training/views.js";
import { fitStage, type StagePlan } from "./fit-stage.js";
import type { ScoredView } from "./sample-pixels.js";
import { type Stage, scoreStage, stageFeatures } from "./stage.js";

export interface CascadePlan extends Omit<StagePlan, "classes"> {
  readonly stages: number;
  /** The total size of the views that rows are drawn from. */
  readonly pixels: number;
}

/**
 * Returns a cascade for each fold. A stage learns from scores that the stage
 * before gave to images it had not seen, so it learns how far to trust them on new ones.
 */
export function trainCascades(
  images: readonly TrainingImage[],
  variation: Variation,
  plan: CascadePlan,
  random: Random,
  onProgress: (fraction: number) => void,
): Stage[][] {
  return withScratch(() => {
    const { classes } = variation;
    const views = drawScoredViews(images, variation, plan.pixels, random);
    const cascades: Stage[][] = Array.from({ length: plan.folds }, () => []);
    let { penalties } = plan;
    for (let index = 0; index < plan.stages; index++) {
      const featuresOf = (canvas: Canvas, view: ScoredView) =>
        stageFeatures(canvas, view, classes, index ? view.scores : undefined);
      const { stages, penalty } = fitStage(views, featuresOf, { ...plan, classes, penalties }, random);
      // From the second stage on the features are of one kind, and so is the penalty that suits them.
      if (index > 0) penalties = [penalty];
      for (const [fold, stage] of stages.entries()) cascades[fold].push(stage);
      if (index + 1 < plan.stages) {
        forEachScene(views, (canvas, view) =>
          scoreStage(canvas, modelFor(stages, view.fold), featuresOf(canvas, view), view.scores),
        );
      }
      onProgress((index + 1) / plan.stages);
    }
    return cascades;
  });
}
