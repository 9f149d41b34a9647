import { sum } from "../../core/sum.js";
import {
  bareEstimate,
  calibrationCurve,
  compareLabels,
  type Metrics,
  type Term,
} from "../../logistic/index.js";
import type { Level, TableModel } from "../../score/model.js";
import { hasSamplingWeights } from "./estimate.js";
import { extrasOf, rocOf } from "./extras.js";
import type { TableFit } from "./fit-table.js";

export interface SummaryOptions {
  /** Leaves out the term tests, effects and diagnostics that the fit's options did not ask for. */
  readonly brief?: boolean;
}

/** A fit in the table's own names and labels, as plain JSON data: what `thermologit fit --json` prints. */
export function summarizeFit(fit: TableFit, { brief = false }: SummaryOptions = {}) {
  const { family, model, design, metrics, inference, climb } = fit;
  const { classes } = model;
  const { extras, notes } = extrasOf(fit, brief);
  return {
    status: model.status,
    method: inference?.method ?? ("textbook" as const),
    family,
    formula: model.formula ?? null,
    target: model.target,
    classes: model.againstRest || family === "ordinal" ? classes : classes.toSorted(compareLabels),
    positive: classes.length === 2 ? classes[1] : null,
    reference: classes[0],
    rowsUsed: design.y.length,
    rowsDropped: design.rowsDropped,
    missing: design.missing,
    terms: termsOf(fit),
    separated: inference?.separated ?? [],
    redundant: inference?.redundant ?? [],
    level: inference?.level ?? null,
    intervalMethod: inference?.intervalMethod ?? null,
    errors: errorsOf(fit),
    logLikelihood: inference?.logLikelihood ?? -(climb?.losses.at(-1) ?? metrics.logLoss) * design.y.length,
    deviance: inference?.deviance ?? null,
    nullDeviance: inference?.nullDeviance ?? null,
    residualDegreesOfFreedom: inference?.residualDegreesOfFreedom ?? null,
    pearsonChiSquare: inference?.pearsonChiSquare ?? null,
    aic: inference?.aic ?? null,
    bic: inference?.bic ?? null,
    mcFaddenR2: inference?.mcFaddenR2 ?? null,
    likelihoodRatio: inference?.likelihoodRatio ?? null,
    wald: inference?.wald ?? null,
    ...fit.penalty,
    crossValidation: fit.crossValidation ?? null,
    diverged: climb?.diverged ?? false,
    metrics: hasOneCaseInEachSet(fit) ? describeMetrics(metrics, model) : null,
    heldOut: hasOneCaseInEachSet(fit) ? describeHeldOut(fit) : null,
    ...extras,
    covariance: inference?.covariance ?? null,
    notes: [...fit.notes, ...(inference?.notes ?? []), ...notes],
  };
}

export type FitSummary = ReturnType<typeof summarizeFit>;

function termsOf({ model, design, inference }: TableFit): Term<Level>[] {
  if (inference) {
    return inference.terms.map(({ name, class: index, ...term }) => ({
      name,
      ...(index !== undefined && { class: model.classes[Number(index)] }),
      ...term,
    }));
  }
  const estimates = [model.intercepts[0], ...model.coefficients[0]];
  return ["(intercept)", ...design.termNames].map((name, i) => ({
    name,
    ...bareEstimate(estimates[i]),
    oddsRatio: null,
  }));
}

function errorsOf({ inference, design, options }: TableFit) {
  if (!inference?.errors) return null;
  const { clusterColumn: cluster } = design;
  if (cluster !== undefined) return { kind: "clustered" as const, cluster, clusters: inference.clusters };
  return { kind: hasSamplingWeights(design, options) ? ("sampling" as const) : inference.errors };
}

/** A conditional model's probabilities are those of sets with one case, and score no others. */
function hasOneCaseInEachSet({ design: { strata, y } }: TableFit): boolean {
  const setsOfCases = strata?.filter((_, row) => y[row] === 1);
  return !setsOfCases || new Set(setsOfCases).size === setsOfCases.length;
}

function describeMetrics(metrics: Metrics, { classes, threshold }: TableModel) {
  const { logLoss, accuracy, precision, recall, f1, rocAuc, brier, confusion } = metrics;
  const scores = { logLoss, accuracy, precision, recall, f1, rocAuc, brier, confusion };
  return {
    classes,
    classSizes: confusion.map(sum),
    threshold: classes.length === 2 ? threshold : null,
    ...scores,
  };
}

function describeHeldOut(fit: TableFit) {
  const { heldOut, model, design } = fit;
  if (!heldOut) return null;
  const { y, probabilities, weights } = heldOut.cases;
  const isBinary = model.classes.length === 2;
  return {
    ...describeMetrics(heldOut.metrics, model),
    folds: heldOut.folds,
    keptTogether: design.clusterColumn ?? design.strataColumn ?? design.repeatedIds?.column ?? null,
    unscored: heldOut.unscored,
    roc: isBinary ? rocOf(heldOut.cases, fit) : null,
    calibration: isBinary ? calibrationCurve(y, probabilities, { weights }) : null,
  };
}
