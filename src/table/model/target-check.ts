import { quote } from "../../core/wording.js";
import { classificationMetrics, type Metrics } from "../../logistic/metrics/classification.js";
import type { Survey } from "../design/survey.js";
import { pick, positionsWhere } from "../table.js";
import { indexesAmong, UNSEEN } from "./known-levels.js";
import { type TableModel, toLogisticModel } from "./table-model.js";

export interface TargetCheck {
  readonly rows: number;
  readonly metrics: Metrics;
}

/** Scores predictions, given as rows × classes, on the rows whose target is known. */
export function compareWithTarget(
  survey: Survey,
  model: TableModel,
  probabilities: Float64Array,
  notes: string[],
): TargetCheck | undefined {
  const { classes, threshold, againstRest } = model;
  const actual = againstRest
    ? indexesAmong([classes[1]], survey, model).map((index) => index + 1)
    : indexesAmong(classes, survey, model);
  if (actual.includes(UNSEEN)) {
    notes.push(
      `${quote(survey.column.name)} holds other classes than the model's, so the predictions are not compared with it.`,
    );
    return undefined;
  }
  const count = classes.length;
  const rows = positionsWhere(
    actual.length,
    (row) => !Number.isNaN(actual[row] + probabilities[row * count]),
  );
  if (rows.length === 0) return undefined;
  const outputs = count === 2 ? 1 : count;
  const scored = new Float64Array(rows.length * outputs).map(
    (_, i) => probabilities[rows[Math.floor(i / outputs)] * count + (count - outputs) + (i % outputs)],
  );
  const settings = {
    classes: toLogisticModel(model).classes,
    threshold: count === 2 ? threshold : undefined,
  };
  return { rows: rows.length, metrics: classificationMetrics(pick(actual, rows), scored, settings) };
}
