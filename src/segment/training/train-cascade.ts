import type { Random } from "../../core/random.js";
import { withScratch } from "../../kernels/memory.js";
import { type Classifier, featuresOf, type Source } from "../classifier.js";
import { type Canvas, forEachImage, newPlanes } from "../image/canvas.js";
import { softmax } from "../image/filters.js";
import { applyRegression } from "../regression.js";
import { type BackboneSource, scoreEmbedding } from "../sources/backbone.js";
import { isWorthFiltering } from "../sources/context.js";
import { type CrossFitted, fitRegressions, meanModel, type RegressionPlan } from "./fit-regression.js";
import { modelFor, type TrainingImage } from "./training-image.js";
import { type Augmentation, drawScoredViews, type ScoredView } from "./views.js";

export interface CascadePlan extends Omit<RegressionPlan, "classes"> {
  readonly stages: number;
  /** The total size of the views that rows are drawn from. */
  readonly pixels: number;
}

export interface CascadeInputs {
  /** What every stage sees. */
  readonly sources: readonly Source[];
  /** Stands before the first stage. Only images with an embedding are then learned from. */
  readonly probe?: CrossFitted<BackboneSource>;
}

/**
 * Regressions of which each also sees the probabilities of the one before. It learns from those that the one
 * before gave to images it had not seen, and so learns how far to trust them on new ones.
 */
export function trainCascade(
  images: readonly TrainingImage[],
  { sources, probe }: CascadeInputs,
  augmentation: Augmentation,
  plan: CascadePlan,
  random: Random,
): CrossFitted<Classifier> {
  const { classes } = augmentation;
  return withScratch(() => {
    const views = drawScoredViews(
      probe ? withProbeScores(images, probe, classes) : images,
      augmentation,
      plan.pixels,
      random,
    );
    // For each fold, and last for the whole: the source that stands for the stage before.
    let earlier: Source[] | undefined = probe && [...probe.byFold, probe.whole];
    for (let stage = 1; ; stage++) {
      const sourcesAt = (index: number) => (earlier ? [...sources, earlier[index]] : sources);
      // A view already holds the earlier stage's scores.
      const stageFeatures = (canvas: Canvas, image: ScoredView) =>
        sourcesAt(0).flatMap((source) =>
          featuresOf({ canvas, image, classes }, source, () => softmax(canvas, image.scores, classes)),
        );
      const regressions = fitRegressions(views, stageFeatures, { ...plan, classes }, random);
      const classifiers = [...regressions, { ...regressions[0], ...meanModel(regressions) }].map(
        (regression, index): Classifier => ({
          sources: sourcesAt(index),
          regression,
        }),
      );
      if (stage >= plan.stages) return { whole: classifiers[plan.folds], byFold: classifiers.slice(0, -1) };
      forEachImage(views, (canvas, view) =>
        applyRegression(canvas, modelFor(regressions, view), stageFeatures(canvas, view), view.scores),
      );
      earlier = classifiers.map((classifier) => ({
        name: "context",
        classifier,
        filtered: isWorthFiltering(classes),
      }));
    }
  });
}

function withProbeScores(
  images: readonly TrainingImage[],
  probe: CrossFitted<BackboneSource>,
  classes: number,
): TrainingImage[] {
  const scored = images
    .filter(({ embedding }) => embedding)
    .map((image) => ({ ...image, scores: newPlanes(image, classes) }));
  forEachImage(scored, (canvas, image) =>
    scoreEmbedding(canvas, image, modelFor(probe.byFold, image), image.scores),
  );
  return scored;
}
