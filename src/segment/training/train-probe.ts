import type { Random } from "../../core/random.js";
import { allocateZeros, withScratch } from "../../kernels/memory.js";
import { type LabelMap, type Runs, runsByClass } from "../../labels/index.js";
import type { DenseMatrix } from "../../logistic/index.js";
import type { Embedding } from "../embedding.js";
import type { LinearModel } from "../regression.js";
import type { BackboneSource } from "../sources/backbone.js";
import { isWorthFiltering } from "../sources/context.js";
import {
  type CrossFitted,
  fitFolds,
  meanModel,
  type RegressionPlan,
  type Standardisation,
} from "./fit-regression.js";

export interface EmbeddedImage {
  readonly embedding: Embedding;
  readonly targets: LabelMap;
  readonly fold: number;
}

export interface ProbePlan extends RegressionPlan {
  /** A patch is cut into this many parts each way, and each has its own probe. */
  readonly side: 1 | 2;
}

/** A patch that has some of a class. */
interface Row {
  readonly features: Float32Array;
  readonly label: number;
  readonly fold: number;
  /** How many pixels of each part of the patch have the class. */
  readonly areas: Float32Array;
}

/** Fits logistic regressions from a patch's features to the labels under it. */
export function trainProbe(
  images: readonly EmbeddedImage[],
  plan: ProbePlan,
  random: Random,
): CrossFitted<BackboneSource> {
  const all = images.flatMap((image) =>
    runsByClass(image.targets).flatMap((runs, label) => rowsOf(image, runs, label, plan.side)),
  );
  // Each class gets an equal share of the rows, and weights undo that.
  const counts = new Array<number>(plan.classes).fill(0);
  for (const { label } of all) counts[label]++;
  const chances = counts.map((count) => Math.min(1, plan.rows / plan.classes / count));
  const rows = all.filter(({ label }) => random() < chances[label]);
  const { size, blocks, channels } = images[0].embedding;

  const byPart = withScratch(() => {
    const { matrix, ...standardisation } = standardised(rows, channels, plan.classes);
    return Array.from({ length: plan.side ** 2 }, (_, part) => {
      const targets = {
        labels: rows.map(({ label }) => label),
        weights: rows.map(({ areas, label }) => areas[part] / chances[label]),
        folds: rows.map(({ fold }) => fold),
      };
      return fitFolds(matrix, targets, standardisation, plan);
    });
  });
  const sourceOf = (probes: LinearModel[]): BackboneSource => ({
    name: "backbone",
    size,
    blocks,
    probes,
    filtered: isWorthFiltering(plan.classes),
  });
  return {
    whole: sourceOf(byPart.map(meanModel)),
    byFold: byPart[0].map((_, fold) => sourceOf(byPart.map((models) => models[fold]))),
  };
}

function rowsOf({ embedding, targets, fold }: EmbeddedImage, runs: Runs, label: number, side: number): Row[] {
  const { width, height, channels, values } = embedding;
  const [cellWidth, cellHeight] = [targets.width / width / side, targets.height / height / side];
  const byPatch = new Map<number, Float32Array>();
  for (const { y, start, end } of runs) {
    const row = Math.floor((y + 0.5) / cellHeight);
    for (
      let column = Math.floor(start / cellWidth);
      column < width * side && column * cellWidth < end;
      column++
    ) {
      const patch = Math.floor(row / side) * width + Math.floor(column / side);
      const areas = byPatch.get(patch) ?? new Float32Array(side ** 2);
      areas[(row % side) * side + (column % side)] += Math.max(
        0,
        Math.min(end, (column + 1) * cellWidth) - Math.max(start, column * cellWidth),
      );
      byPatch.set(patch, areas);
    }
  }
  return Array.from(byPatch, ([patch, areas]) => ({
    features: values.subarray(patch * channels, (patch + 1) * channels),
    label,
    fold,
    areas,
  }));
}

/** The rows' features with mean 0 and variance 1, and then `spareRows` of zeros. */
function standardised(
  rows: readonly Row[],
  columns: number,
  spareRows: number,
): Standardisation & { matrix: DenseMatrix } {
  const sums = new Float64Array(columns);
  const squares = new Float64Array(columns);
  for (const { features } of rows) {
    for (let j = 0; j < columns; j++) {
      sums[j] += features[j];
      squares[j] += features[j] ** 2;
    }
  }
  const centres = Array.from(sums, (total) => total / rows.length);
  const scales = centres.map(
    (mean, j) => 1 / Math.sqrt(Math.max(0, squares[j] / rows.length - mean ** 2) + 1e-6),
  );
  const data = allocateZeros(Float32Array, (rows.length + spareRows) * columns);
  for (const [i, { features }] of rows.entries())
    for (let j = 0; j < columns; j++) data[i * columns + j] = (features[j] - centres[j]) * scales[j];
  return { matrix: { rows: rows.length + spareRows, columns, data }, centres, scales };
}
