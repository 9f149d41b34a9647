import type { Inference } from "../logistic/inference/result.js";
import type { Metrics } from "../logistic/metrics/classification.js";
import { coefficientTable, type ShownTerm } from "./coefficient-table.js";
import type { NamedFit } from "./fit-report.js";
import { formatFixed, stateP } from "./format-statistics.js";
import { type Html, html, htmlFacts, htmlTable } from "./html.js";

/** Longer tables are not read, and make the page slow. */
const MOST_TERMS = 1000;
const MOST_CONFUSED_CLASSES = 40;

/** The terms with their classes by name: those of the inference, or else the model's own coefficients. */
export function shownTerms({ model, inference, featureNames, classNames }: NamedFit): ShownTerm[] {
  if (inference) {
    return inference.terms.map((term) => ({
      ...term,
      class: term.class === undefined ? undefined : classNames[model.classes.indexOf(term.class)],
    }));
  }
  const names = ["(intercept)", ...featureNames];
  return model.coefficients.flatMap((row, k) =>
    [model.intercepts[k], ...row].map((estimate, j) => ({
      name: names[j],
      class: classNames.length > 2 ? classNames[k] : undefined,
      estimate,
    })),
  );
}

export function coefficientSection(fit: NamedFit): Html {
  const terms = shownTerms(fit);
  const shown = terms.slice(0, MOST_TERMS);
  const tables = [...new Set(shown.map((term) => term.class))].map((label) => {
    const ofClass = shown.filter((term) => term.class === label);
    const [headings, ...rows] = coefficientTable(ofClass, fit.inference, { logOddsIntervals: true });
    return [
      label !== undefined && html`<h3>${String(label)}</h3>`,
      htmlTable(headings.with(0, "Term"), rows),
    ];
  });
  return html`<h2>Coefficients</h2>
${tables}
${terms.length > shown.length && html`<p class="muted">The first ${shown.length} of ${terms.length} terms are shown.</p>`}`;
}

export function likelihoodSection(inference: Inference): Html {
  const { likelihoodRatio: test } = inference;
  const values = [
    ["Log-likelihood", inference.logLikelihood, 2],
    ["Deviance", inference.deviance, 2],
    ["Null deviance", inference.nullDeviance, 2],
    ["AIC", inference.aic, 2],
    ["BIC", inference.bic, 2],
    ["McFadden's R²", inference.mcFaddenR2, 3],
  ] as const;
  const shown = values.filter(([, value]) => value !== null);
  return html`<h2>Likelihood</h2>
${htmlFacts(shown.map(([name, value, decimals]) => [name, formatFixed(value, decimals)]))}
${
  test &&
  html`<p>Likelihood-ratio test against the intercept alone: χ² = ${test.statistic.toFixed(2)},
degrees of freedom ${test.degreesOfFreedom}, ${stateP(test.p)}.</p>`
}`;
}

export function classificationSection({ classNames, threshold = 0.5 }: NamedFit, metrics: Metrics): Html {
  const mean = classNames.length > 2 ? "Mean " : "";
  const scores = [
    ["Accuracy", metrics.accuracy],
    ["Log-loss", metrics.logLoss],
    ["Brier score", metrics.brier],
    [`${mean}ROC AUC`, metrics.rocAuc],
  ] as const;
  const predicted = classNames.length > MOST_CONFUSED_CLASSES ? [] : classNames;
  const rows = metrics.perClass.map(({ precision, recall, f1 }, k) => [
    classNames[k],
    ...[precision, recall, f1].map((score) => formatFixed(score, 3)),
    ...predicted.map((_, column) => Number(metrics.confusion[k][column].toFixed(2))),
  ]);
  const headings = [
    "Actual class",
    "Precision",
    "Recall",
    "F1",
    ...predicted.map((name) => `Predicted ${name}`),
  ];
  return html`<h2>Classification</h2>
<p class="muted">Measured on the rows that the model was fitted to, so expect less on new ones.
${classNames.length === 2 && `“${classNames[1]}” is predicted from a probability of ${threshold} up.`}</p>
${htmlFacts(scores.map(([name, score]) => [name, formatFixed(score, 3)]))}
${htmlTable(headings, rows)}`;
}
