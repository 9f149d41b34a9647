import type { Random } from "../../core/random.js";
import { allocateArray, allocateCopy, withScratch } from "../../kernels/memory.js";
import type { Canvas } from "../features/canvas.js";
import { countFeatures, type Feature, featureTable } from "../features/feature.js";
import { NEVER_HELD_OUT } from "../training/folds.js";
import { forEachScene } from "../training/for-each-scene.js";
import { fitFolds } from "./fit-folds.js";
import { expandHinges, stageOf } from "./hinge-design.js";
import { type ScoredView, samplePixels } from "./sample-pixels.js";
import type { Stage } from "./stage.js";

export interface StagePlan {
  readonly classes: number;
  /** With two or more, there is a regression for each, which has not seen that fold's views. */
  readonly folds: number;
  readonly rows: number;
  /** To choose from, the strongest first. See `fitFolds`. */
  readonly penalties: readonly number[];
}

const SPARE_ROW_WEIGHT = 0.01;

/** Fits logistic regressions to the labels of `views`, sampled by how wrong their present scores are. */
export function fitStage<View extends ScoredView>(
  views: readonly View[],
  featuresOf: (canvas: Canvas, view: View) => Feature[],
  { classes, folds, rows, penalties }: StagePlan,
  random: Random,
): { stages: Stage[]; penalty: number } {
  return withScratch(() => {
    const sample = samplePixels(views, classes, rows, random);
    const matrix = gather(views, featuresOf, sample.pixels, classes);
    const basis = expandHinges(matrix);
    // One light row a class, at the mean of all features, so that no fold lacks a class.
    const labels = [...sample.labels, ...Array(classes).keys()];
    matrix.data.fill(0, sample.labels.length * matrix.columns);
    const rowFolds = views.flatMap(({ fold }, index) => sample.pixels[index].map(() => fold));
    rowFolds.push(...Array(classes).fill(NEVER_HELD_OUT));
    const weights = [...sample.weights, ...Array(classes).fill(SPARE_ROW_WEIGHT)];
    const { models, penalty } = fitFolds({ matrix, labels, weights, rowFolds, classes, folds }, penalties);
    return { stages: models.map((model) => stageOf(model, basis)), penalty };
  });
}

/** A row for each sampled pixel and `spareRows` more, with room for the hinges. */
function gather<View extends ScoredView>(
  views: readonly View[],
  featuresOf: (canvas: Canvas, view: View) => Feature[],
  pixels: readonly number[][],
  spareRows: number,
) {
  const columns = 3 * countFeatures((canvas) => featuresOf(canvas, views[0]));
  const starts = [0];
  for (const chosen of pixels) starts.push(starts[starts.length - 1] + chosen.length);
  const rows = starts[views.length] + spareRows;
  const data = allocateArray(Float32Array, rows * columns);
  data.fill(0, starts[views.length] * columns);
  forEachScene(views, (canvas, view, index) => {
    const table = featureTable(featuresOf(canvas, view));
    const chosen = allocateCopy(Int32Array, pixels[index]);
    const target = data.byteOffset + starts[index] * columns * 4;
    canvas.kernels.gatherFeatures(
      target,
      columns,
      chosen.byteOffset,
      chosen.length,
      table,
      columns / 3,
      view.width,
      view.height,
    );
  });
  return { rows, columns, data };
}
