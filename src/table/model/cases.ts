// CaseLabels beside their probabilities: what metrics, curves and charts are made from.
import { classificationMetrics, expandTrials, type Metrics } from "../../logistic/index.js";
import type { TableModel } from "../../score/model.js";
import type { Design } from "../design/design.js";
import type { Sample } from "../design/model-frame.js";
import { pick, positionsWhere } from "../table.js";

export interface Cases {
  /** Indexes into the model's classes. A row of trials is two cases: its successes and its failures. */
  readonly y: Int32Array;
  /** As `predictProba` lays them out: that of the event with two classes, else cases × classes. */
  readonly probabilities: Float64Array;
  readonly weights?: Float64Array;
  /** Each case's row in the design. */
  readonly rows: Int32Array;
}

export type CaseLabels = Omit<Cases, "probabilities">;

export function caseLabelsOf({ X, y, trials, weights }: Design): CaseLabels {
  if (!trials) return { y: Int32Array.from(y), weights, rows: positionsWhere(y.length, () => true) };
  const { X: _, ...cases } = expandTrials(X, y, { trials, weights });
  return cases;
}

/** Those of some cases that have a weight, as a sample of the frame. */
export function sampleOf(
  whole: Sample,
  { y, rows }: CaseLabels,
  weights: Float64Array,
): Sample & { places: Int32Array } {
  const kept = positionsWhere(y.length, (i) => weights[i] > 0);
  const places = pick(rows, kept);
  const take = (values?: Float64Array) => values && pick(values, places);
  return {
    places,
    rows: pick(whole.rows, places),
    y: pick(y, kept),
    weights: whole.weights || whole.trials ? pick(weights, kept) : undefined,
    offsets: take(whole.offsets),
    strata: take(whole.strata),
    clusters: take(whole.clusters),
    idGroups: take(whole.idGroups),
  };
}

/** Of probabilities laid out as rows × classes, those of some rows, as `Cases` has them. */
export function caseProbabilities(
  probabilities: Float64Array,
  rows: Int32Array,
  classes: number,
): Float64Array {
  const outputs = classes === 2 ? 1 : classes;
  const picked = new Float64Array(rows.length * outputs);
  for (let i = 0; i < rows.length; i++)
    for (let k = 0; k < outputs; k++)
      picked[i * outputs + k] = probabilities[(rows[i] + 1) * classes - outputs + k];
  return picked;
}

export function metricsOf({ y, probabilities, weights }: Cases, { classes, threshold }: TableModel): Metrics {
  return classificationMetrics(y, probabilities, {
    classes: classes.map((_, index) => index),
    threshold: classes.length === 2 ? threshold : undefined,
    weights,
  });
}
