// The model of a fit, and its probabilities in rows of the table that it was fitted to.
import { type Inference, type Model, predictProba } from "../../logistic/index.js";
import { MODEL_FORMAT, MODEL_VERSION, type TableModel } from "../../score/model.js";
import { logOddsOf, probabilitiesOf } from "../../score/probabilities.js";
import type { Design } from "../design/design.js";
import { valuesOf } from "../design/encoding.js";
import { pairsToMatrix } from "../design/matrices.js";
import type { ModelFrame, Sample } from "../design/model-frame.js";
import type { SparsePairs, Table } from "../table.js";
import type { FitTableOptions } from "./fit-options.js";

/** The covariance of more estimates would add megabytes to the file. */
export const MOST_PARAMETERS_WITH_COVARIANCE = 300;

export function toTableModel(
  { solution, inference }: { solution: Model; inference?: Inference },
  design: Design,
  table: Table,
  options: FitTableOptions,
): TableModel {
  const columns = table.pairs ? "libsvm" : table.header ? "named" : "positional";
  const root = inference?.covarianceRoot;
  return {
    format: MODEL_FORMAT,
    version: MODEL_VERSION,
    formula: options.formula,
    target: design.target,
    classes: design.classes,
    againstRest: design.againstRest,
    threshold: options.threshold ?? 0.5,
    features: design.features,
    terms: design.terms,
    coefficients: solution.coefficients,
    intercepts: solution.intercepts,
    cutpoints: solution.cutpoints,
    strata: design.strataColumn,
    status: solution.status,
    offset: design.offset,
    columns,
    columnCount: columns === "positional" ? table.columns.length : undefined,
    missing: [...(options.missing ?? [])],
    notMissing: options.notMissing && [...options.notMissing],
    letterCase: options.letterCase,
    covarianceRoot: root && root.length <= MOST_PARAMETERS_WITH_COVARIANCE ? root : undefined,
  };
}

/** The model as `predictProba` takes it, with the indexes of the classes for labels. */
export function toLogisticModel(model: TableModel): Model<number> {
  const { classes, coefficients, intercepts, cutpoints, status } = model;
  return { classes: classes.map((_, index) => index), coefficients, intercepts, cutpoints, status };
}

/** Row-major, rows × classes. */
export function probabilitiesIn(
  model: TableModel,
  frame: ModelFrame,
  { rows, offsets, strata }: Sample,
): Float64Array {
  if (frame.table.pairs) return probabilitiesOfPairs(model, frame.table.pairs, rows);
  return probabilitiesOf(model, logOddsOf(model, valuesOf(model, frame, rows), offsets), strata);
}

/** Of some rows of a LIBSVM file, which is a matrix already. */
export function probabilitiesOfPairs(model: TableModel, pairs: SparsePairs, rows: Int32Array): Float64Array {
  const scored = predictProba(toLogisticModel(model), pairsToMatrix(pairs, model.features, rows));
  if (model.classes.length > 2) return scored;
  return new Float64Array(2 * rows.length).map((_, i) => (i % 2 ? scored[i >> 1] : 1 - scored[i >> 1]));
}
