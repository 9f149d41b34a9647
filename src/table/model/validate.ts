import { InputError } from "../../core/input-error.js";
import { assignFolds, type Metrics } from "../../logistic/index.js";
import type { TableModel } from "../../score/model.js";
import { type Design, designOf } from "../design/design.js";
import type { ModelFrame } from "../design/model-frame.js";
import { pick, positionsWhere } from "../table.js";
import { type Cases, caseLabelsOf, caseProbabilities, metricsOf, sampleOf } from "./cases.js";
import { estimate, foldGroups } from "./estimate.js";
import { type FitTableOptions, VALIDATION_FOLDS } from "./fit-options.js";
import { probabilitiesIn, toTableModel } from "./table-model.js";

export interface HeldOut {
  readonly folds: number;
  /** Each with its probability under the model that was fitted without it. */
  readonly cases: Cases;
  readonly metrics: Metrics;
  /** How many cases have no probability, since no other fold has their category. */
  readonly unscored: number;
}

/**
 * Cross-validates the whole recipe. Each fold learns its own levels, medians, knots, scaling and penalty, so that
 * nothing about the rows held out reaches the model that scores them.
 */
export function validate(
  frame: ModelFrame,
  design: Design,
  model: TableModel,
  options: FitTableOptions,
): HeldOut {
  const outcomes = caseLabelsOf(design);
  const groupOfRow = foldGroups(design, options);
  const groups = groupOfRow && pick(groupOfRow, outcomes.rows);
  const asked = options.validate === true ? VALIDATION_FOLDS : Number(options.validate);
  const folds = Math.min(asked, groups ? new Set(groups).size : Infinity);
  const heldWeights = assignFolds(outcomes.y, {
    folds,
    seed: options.seed,
    weights: outcomes.weights,
    groups,
  });
  const classes = model.classes.length;
  // Only the estimates are wanted.
  const quick: FitTableOptions = {
    ...options,
    robust: undefined,
    intervals: options.solver ? undefined : "wald",
  };

  let unscored = 0;
  const parts = heldWeights.map((held): Cases => {
    const { places: _, ...training } = sampleOf(
      frame.sample,
      outcomes,
      held.map((weight, i) => (outcomes.weights?.[i] ?? 1) - weight),
    );
    checkHasEveryClass(training.y, model, frame);
    const prepared = designOf(frame, training, options);
    const fold = toTableModel(estimate(prepared, quick), prepared, frame.table, options);
    const test = sampleOf(frame.sample, outcomes, held);
    const probabilities = probabilitiesIn(fold, frame, test);
    const scored = positionsWhere(test.rows.length, (i) => !Number.isNaN(probabilities[i * classes]));
    const weights = test.weights ?? new Float64Array(test.rows.length).fill(1);
    unscored += weights.reduce(
      (sum, weight, i) => sum + (Number.isNaN(probabilities[i * classes]) ? weight : 0),
      0,
    );
    return {
      y: pick(test.y as Int32Array, scored),
      probabilities: caseProbabilities(probabilities, scored, classes),
      weights: pick(weights, scored),
      rows: pick(test.places, scored),
    };
  });
  const all = (field: keyof Cases) => parts.flatMap((part) => Array.from(part[field] ?? []));
  const cases = {
    y: new Int32Array(all("y")),
    probabilities: new Float64Array(all("probabilities")),
    weights: outcomes.weights && new Float64Array(all("weights")),
    rows: new Int32Array(all("rows")),
  };
  return { folds, cases, metrics: metricsOf(cases, model), unscored };
}

function checkHasEveryClass(
  y: ArrayLike<number>,
  { classes, target }: TableModel,
  { table }: ModelFrame,
): void {
  const present = new Set(Array.from(y));
  const absent = classes.find((_, index) => !present.has(index));
  if (absent === undefined) return;
  throw new InputError("class-too-small", {
    at: { file: table.name, column: target },
    problem: `the class ${JSON.stringify(absent)} is in only one row or cluster, which cannot be both learned from and held out`,
    remedy: "Merge it with another class, or leave out `validate`.",
  });
}
