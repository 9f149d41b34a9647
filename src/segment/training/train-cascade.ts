import type { Random } from "../../core/random.js";
import { withScratch } from "../../kernels/memory.js";
import type { Classifier, Source } from "../classifier.js";
import { type Canvas, forEachImage } from "../image/canvas.js";
import { softmax } from "../image/filters.js";
import { applyRegression } from "../regression.js";
import { contextFeatures } from "../sources/context.js";
import { filterFeatures } from "../sources/filters.js";
import { fitRegressions, meanModel, type RegressionPlan } from "./fit-regression.js";
import { modelFor, type TrainingImage } from "./training-image.js";
import { type Augmentation, drawScoredViews, type ScoredView } from "./views.js";

export interface CascadePlan extends Omit<RegressionPlan, "classes"> {
  readonly stages: number;
  /** The total size of the views that rows are drawn from. */
  readonly pixels: number;
}

/** A model of all the images, and for each fold one that has not seen it. */
export interface CrossFitted<T> {
  readonly whole: T;
  readonly byFold: readonly T[];
}

/**
 * Regressions on the filters, of which each also sees the probabilities of the one before. It learns from those
 * that the one before gave to images it had not seen, and so learns how far to trust them on new ones.
 */
export function trainCascade(
  images: readonly TrainingImage[],
  augmentation: Augmentation,
  plan: CascadePlan,
  random: Random,
): CrossFitted<Classifier> {
  const { classes } = augmentation;
  return withScratch(() => {
    const views = drawScoredViews(images, augmentation, plan.pixels, random);
    // For each fold, and last for the whole: the source that stands for the stage before.
    let earlier: Source[] | undefined;
    for (let stage = 1; ; stage++) {
      const featuresOf = (canvas: Canvas, view: ScoredView) => [
        ...filterFeatures(canvas, view),
        ...(earlier ? contextFeatures(canvas, view, softmax(canvas, view.scores, classes), classes) : []),
      ];
      const regressions = fitRegressions(views, featuresOf, { ...plan, classes }, random);
      const classifiers = [...regressions, { ...regressions[0], ...meanModel(regressions) }].map(
        (regression, index): Classifier => ({
          sources: [{ name: "filters" }, ...(earlier ? [earlier[index]] : [])],
          regression,
        }),
      );
      if (stage === plan.stages) return { whole: classifiers[plan.folds], byFold: classifiers.slice(0, -1) };
      forEachImage(views, (canvas, view) =>
        applyRegression(canvas, modelFor(regressions, view), featuresOf(canvas, view), view.scores),
      );
      earlier = classifiers.map((classifier) => ({ name: "context", classifier, filtered: true }));
    }
  });
}
