import type { Inference, Term } from "../logistic/inference/result.js";
import type { Metrics } from "../logistic/metrics/classification.js";
import type { NamedFit } from "./fit-report.js";
import {
  formatFixed,
  formatInterval,
  formatLevel,
  formatNumber,
  formatOddsRatio,
  formatP,
  stateP,
} from "./format-statistics.js";
import { type Content, type Html, html, htmlFacts, htmlTable } from "./html.js";

/** Longer tables are not read, and make the page slow. */
const MOST_TERMS = 1000;
const MOST_CONFUSED_CLASSES = 40;

export type ShownTerm = Pick<Term, "name" | "estimate" | "interval"> & Partial<Term> & { class?: string };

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
      interval: null,
    })),
  );
}

export function coefficientSection(fit: NamedFit): Html {
  const terms = shownTerms(fit);
  const columns = coefficientColumns(fit);
  const rows = terms.slice(0, MOST_TERMS).map((term) => columns.map(([, cell]) => cell(term)));
  return html`<h2>Coefficients</h2>
${htmlTable(
  columns.map(([heading]) => heading),
  rows,
  fit.classNames.length > 2 ? 2 : 1,
)}
${terms.length > rows.length && html`<p class="muted">The first ${rows.length} of ${terms.length} terms are shown.</p>`}`;
}

type Column = [heading: string, cell: (term: ShownTerm) => Content];

function coefficientColumns({ inference, classNames }: NamedFit): Column[] {
  const reason = ({ name }: ShownTerm) =>
    inference?.redundant.includes(name)
      ? "redundant"
      : inference?.separated.includes(name)
        ? "separated"
        : "–";
  const estimate = (term: ShownTerm) => (term.estimate === null ? reason(term) : formatNumber(term.estimate));
  const columns: Column[] = [
    ["Term", ({ name }) => name],
    ["Estimate", estimate],
  ];
  if (classNames.length > 2) columns.unshift(["Class", (term) => term.class]);
  if (!inference?.terms.some(({ standardError }) => standardError !== null)) return columns;
  const percent = formatLevel(inference.level);
  const method = inference.intervalMethod === "profile" ? "profile" : "Wald";
  return [
    ...columns,
    ["Std. error", ({ standardError = null }) => formatNumber(standardError)],
    ["z", ({ z = null }) => formatFixed(z, 2)],
    ["p", ({ p = null }) => formatP(p)],
    [`${percent} ${method} interval`, ({ interval }) => formatInterval(interval)],
    ["Odds ratio", ({ oddsRatio = null }) => formatOddsRatio(oddsRatio)],
    [
      `Its ${percent} interval`,
      ({ oddsRatioInterval = null }) => formatInterval(oddsRatioInterval, formatOddsRatio),
    ],
  ];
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
