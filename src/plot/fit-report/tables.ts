import { classificationMetrics, type Inference } from "../../logistic/index.js";
import { coefficientTable } from "../coefficient-table.js";
import { formatFixed, stateP } from "../format-statistics.js";
import { type Html, html, htmlFacts, htmlTable } from "../html.js";
import type { ReportSection, ShownFit } from "./input.js";

/** Longer tables are not read, and make the page slow. */
const MOST_TERMS = 1000;
const MOST_CONFUSED_CLASSES = 40;

export function coefficientSection(fit: ShownFit): Html {
  const { terms } = fit;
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
  html`<p>Test against the model with no columns: χ² = ${test.statistic.toFixed(2)},
degrees of freedom ${test.degreesOfFreedom}, ${stateP(test.p)}.</p>`
}`;
}

export function classificationSection({ classNames, cases, threshold }: ShownFit): Html {
  const { y, probabilities, weights } = cases;
  const metrics = classificationMetrics(y, probabilities, {
    classes: [...classNames.keys()],
    weights,
    threshold: classNames.length === 2 ? threshold : undefined,
  });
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
${classNames.length === 2 && `“${classNames[1]}” is predicted from a probability of ${threshold ?? 0.5} up.`}</p>
${htmlFacts(scores.map(([name, score]) => [name, formatFixed(score, 3)]))}
${htmlTable(headings, rows)}`;
}

export function extraSection({ heading, text, rows }: ReportSection): Html {
  return html`<h2>${heading}</h2>${text?.map((sentence) => html`<p>${sentence}</p>`)}${rows && htmlTable(rows[0], rows.slice(1))}`;
}
