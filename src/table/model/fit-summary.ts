import { sum } from "../../core/sum.js";
import type { Term } from "../../logistic/index.js";
import { compareLabels } from "../../logistic/labels.js";
import type { Level } from "../design/categories.js";
import type { TableFit } from "./fit-table.js";

const WITHHELD = {
  standardError: null,
  z: null,
  p: null,
  interval: null,
  waldInterval: null,
  oddsRatio: null,
  oddsRatioInterval: null,
};

/** A fit in the table's own names and labels, as plain JSON data: what `thermologit fit --json` prints. */
export function summarizeFit(fit: TableFit) {
  const { model, design, metrics, inference, climb } = fit;
  const { classes } = model;
  const isBinary = classes.length === 2;
  const sizes = metrics.confusion.map(sum);
  return {
    status: model.status,
    method: inference?.method ?? ("textbook" as const),
    target: model.target,
    classes: model.againstRest ? classes : classes.toSorted(compareLabels),
    positive: isBinary ? classes[1] : null,
    reference: classes[0],
    rowsUsed: design.y.length,
    rowsDropped: design.rowsDropped,
    missing: design.missing,
    terms: termsOf(fit),
    separated: inference?.separated ?? [],
    redundant: inference?.redundant ?? [],
    level: inference?.level ?? null,
    intervalMethod: inference?.intervalMethod ?? null,
    logLikelihood: inference?.logLikelihood ?? -(climb?.losses.at(-1) ?? metrics.logLoss) * design.y.length,
    deviance: inference?.deviance ?? null,
    nullDeviance: inference?.nullDeviance ?? null,
    aic: inference?.aic ?? null,
    bic: inference?.bic ?? null,
    mcFaddenR2: inference?.mcFaddenR2 ?? null,
    likelihoodRatio: inference?.likelihoodRatio ?? null,
    ...fit.penalty,
    crossValidation: fit.crossValidation ?? null,
    diverged: climb?.diverged ?? false,
    metrics: {
      classes,
      classSizes: sizes,
      threshold: isBinary ? model.threshold : null,
      logLoss: metrics.logLoss,
      accuracy: metrics.accuracy,
      precision: metrics.precision,
      recall: metrics.recall,
      f1: metrics.f1,
      rocAuc: metrics.rocAuc,
      brier: metrics.brier,
      confusion: metrics.confusion,
    },
    notes: inference?.notes ?? [],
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
    estimate: estimates[i],
    ...WITHHELD,
  }));
}
