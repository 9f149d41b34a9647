import type { Random } from "../../core/random.js";
import { sum } from "../../core/sum.js";
import { kernels } from "../../kernels/instance.js";
import { allocateCopy, allocateZeros, withScratch } from "../../kernels/memory.js";
import { type DenseMatrix, fit, type Model } from "../../logistic/index.js";
import { type Canvas, canvasOf, forEachImage } from "../image/canvas.js";
import type { LinearModel, Regression } from "../regression.js";
import { type Feature, featureTable } from "../sources/feature.js";
import { samplePixels } from "./sample-pixels.js";
import { NEVER_HELD_OUT } from "./training-image.js";
import type { ScoredView } from "./views.js";

export interface RegressionPlan {
  readonly classes: number;
  /** With two or more, there is a regression for each, which has not seen that fold's images. */
  readonly folds: number;
  readonly rows: number;
  /** The L2 penalty, as a share of the labels' entropy, so that it weighs alike on rare and common regions. */
  readonly penalty: number;
  /** Each class's weights are divided by its area to this power: 0 leaves them, and 1 makes all classes weigh alike. */
  readonly balance?: number;
}

/** The label, weight and fold of each row of a design matrix. */
export interface Targets {
  readonly labels: readonly number[];
  readonly weights: readonly number[];
  readonly folds: readonly number[];
}

/** A model of all the images, and for each fold one that has not seen it. */
export interface CrossFitted<T> {
  readonly whole: T;
  readonly byFold: readonly T[];
}

/** A feature x becomes the column (x − centre) · scale. */
export interface Standardisation {
  readonly centres: readonly number[];
  readonly scales: readonly number[];
}

/** Masks no longer change once the objective is this near its optimum. */
const STOPPING = { tolerance: 3e-3, maxIterations: 60 };
const SPARE_ROW_WEIGHT = 0.01;
const KNOT_SAMPLES = 512;

/** Fits a regression for each fold to the labels of `views`, sampled by how wrong their present scores are. */
export function fitRegressions(
  views: readonly ScoredView[],
  featuresOf: (canvas: Canvas, view: ScoredView) => Feature[],
  plan: RegressionPlan,
  random: Random,
): Regression[] {
  return withScratch(() => {
    const { pixels, labels, weights } = samplePixels(views, plan.classes, plan.rows, random);
    const matrix = gatherRows(views, featuresOf, pixels, plan.classes);
    const { knots, ...standardisation } = expandHinges({ ...matrix, rows: labels.length });
    const folds = views.flatMap(({ fold }, index) => pixels[index].map(() => fold));
    return fitFolds(matrix, { labels, weights, folds }, standardisation, plan).map((model) => ({
      knots,
      ...model,
    }));
  });
}

/**
 * A model for each fold, in terms of the features as they were before standardising. `matrix` ends in a spare
 * row of zeros for each class, which gets a light label here, so that no fold lacks a class.
 */
export function fitFolds(
  matrix: DenseMatrix,
  targets: Targets,
  standardisation: Standardisation,
  { classes, folds, penalty, balance = 0 }: Omit<RegressionPlan, "rows">,
): LinearModel[] {
  const labels = [...targets.labels, ...Array(classes).keys()];
  const areas = new Array<number>(classes).fill(SPARE_ROW_WEIGHT);
  for (const [row, label] of targets.labels.entries()) areas[label] += targets.weights[row];
  const factors = areas.map((area) => area ** -balance);
  const allWeights = labels.map((label, row) => factors[label] * (targets.weights[row] ?? SPARE_ROW_WEIGHT));
  const l2 = penalty * entropy(areas.map((area, k) => factors[k] * area));
  const models: Model[] = [];
  for (let fold = 0; fold < folds; fold++) {
    const weights = allWeights.map((weight, row) =>
      (targets.folds[row] ?? NEVER_HELD_OUT) === fold ? 0 : weight,
    );
    models.push(fit(matrix, labels, { l2, weights, start: models.at(-1), ...STOPPING }));
  }
  return models.map((model) => unstandardised(model, standardisation));
}

/** Its log-odds are the mean of theirs. */
export function meanModel(models: readonly LinearModel[]): LinearModel {
  const mean = (of: (model: LinearModel) => number) => sum(models.map(of)) / models.length;
  return {
    weights: models[0].weights.map((row, k) =>
      row.map((_, column) => mean(({ weights }) => weights[k][column])),
    ),
    intercepts: models[0].intercepts.map((_, k) => mean(({ intercepts }) => intercepts[k])),
  };
}

/** A row for each sampled pixel and `spareRows` more, with room for the hinges. */
function gatherRows(
  views: readonly ScoredView[],
  featuresOf: (canvas: Canvas, view: ScoredView) => Feature[],
  pixels: readonly number[][],
  spareRows: number,
): DenseMatrix {
  const count = withScratch(() => featuresOf(canvasOf(kernels(), { width: 4, height: 1 }), views[0]).length);
  const columns = 3 * count;
  const starts = [0];
  for (const chosen of pixels) starts.push(starts[starts.length - 1] + chosen.length);
  const rows = starts[views.length] + spareRows;
  const data = allocateZeros(Float32Array, rows * columns);
  forEachImage(views, (canvas, view, index) => {
    const { width, height } = view;
    const table = featureTable(featuresOf(canvas, view));
    const chosen = allocateCopy(Int32Array, pixels[index]);
    const target = data.byteOffset + starts[index] * columns * 4;
    canvas.kernels.gatherFeatures(
      target,
      columns,
      chosen.byteOffset,
      chosen.length,
      table,
      count,
      width,
      height,
    );
  });
  return { rows, columns, data };
}

/**
 * In place: each row has its features in its first third, and gets their hinges in the rest. Knots lie at
 * the terciles. Columns are standardised, so that one penalty suits them all.
 */
export function expandHinges({ rows, columns, data }: DenseMatrix): Standardisation & { knots: number[] } {
  const count = columns / 3;
  const basis = { knots: new Array(2 * count), centres: new Array(columns), scales: new Array(columns) };
  const sample = new Float32Array(Math.min(rows, KNOT_SAMPLES));
  for (let feature = 0; feature < count; feature++) {
    for (let i = 0; i < sample.length; i++)
      sample[i] = data[Math.floor((i * rows) / sample.length) * columns + feature];
    sample.sort();
    const whole = moments(sample, -Infinity);
    for (const hinge of [0, 1, 2]) {
      const knot = hinge === 0 ? -Infinity : sample[Math.floor((hinge * sample.length) / 3)];
      const { mean, deviation } = moments(sample, knot);
      if (hinge > 0) basis.knots[(hinge - 1) * count + feature] = knot;
      basis.centres[hinge * count + feature] = mean;
      // A hinge that hardly varies here must not be magnified: it may vary a lot in another image.
      basis.scales[hinge * count + feature] = 1 / (Math.max(deviation, whole.deviation / 2) + 1e-4);
    }
  }
  const [knots, centres, scales] = Object.values(basis).map(
    (values) => allocateCopy(Float32Array, values).byteOffset,
  );
  kernels().expandHinges(data.byteOffset, rows, count, knots, centres, scales);
  return basis;
}

/** Of max(value, least). */
function moments(values: Float32Array, least: number): { mean: number; deviation: number } {
  let total = 0;
  let squares = 0;
  for (let i = 0; i < values.length; i++) {
    const value = Math.max(values[i], least);
    total += value;
    squares += value * value;
  }
  const mean = total / values.length;
  return { mean, deviation: Math.sqrt(Math.max(0, squares / values.length - mean * mean)) };
}

function entropy(areas: readonly number[]): number {
  const total = sum(areas);
  return -sum(areas.map((area) => (area / total) * Math.log(area / total)));
}

export function unstandardised(
  { coefficients, intercepts }: Model,
  { centres, scales }: Standardisation,
): LinearModel {
  // With two classes, the one row is already against the first.
  const against0 = (values: readonly number[]) =>
    values.length === 1 ? values : values.slice(1).map((value) => value - values[0]);
  const columns = scales.map((scale, j) => against0(coefficients.map((row) => scale * row[j])));
  return {
    weights: columns[0].map((_, k) => columns.map((column) => column[k])),
    intercepts: against0(intercepts).map(
      (intercept, k) => intercept - sum(columns.map((column, j) => column[k] * centres[j])),
    ),
  };
}
