import { VERSION } from "../core/version.js";
import type { Inference } from "../logistic/inference/result.js";
import type { Matrix } from "../logistic/matrix.js";
import { classificationMetrics } from "../logistic/metrics/classification.js";
import type { Label, Model } from "../logistic/model.js";
import { predictProba } from "../logistic/predict.js";
import { htmlFigure } from "./figure.js";
import { reportFigures } from "./fit-report-figures.js";
import { classificationSection, coefficientSection, likelihoodSection } from "./fit-report-tables.js";
import { html, htmlFacts, htmlPage } from "./html.js";

export interface FitReportInput {
  /** The rows that the model was fitted to. */
  readonly X: Matrix;
  readonly y: ArrayLike<Label>;
  readonly model: Model;
  /** Adds standard errors, tests and intervals. Without it, the model's coefficients are shown. */
  readonly inference?: Inference;
  readonly title?: string;
  /** The name of what is predicted. */
  readonly target?: string;
  /** Default: the names in `inference`, or x1, x2…. */
  readonly featureNames?: readonly string[];
  /** What to call each of `model.classes`. */
  readonly classNames?: readonly string[];
  readonly weights?: ArrayLike<number>;
  readonly offsets?: ArrayLike<number>;
  /** With two classes, the second is predicted from this probability up. Default 0.5. */
  readonly threshold?: number;
  /** A textbook solver's loss by epoch. */
  readonly losses?: readonly number[];
  /** Shown at the top, after those of `inference`. */
  readonly notes?: readonly string[];
  readonly facts?: readonly (readonly [name: string, value: string | number])[];
}

export type NamedFit = FitReportInput & Required<Pick<FitReportInput, "featureNames" | "classNames">>;

/** One self-contained HTML page: the coefficients, the quality of the fit, and the plots that suit the data. */
export async function fitReport(input: FitReportInput): Promise<string> {
  const fit = withNames(input);
  const { X, y, model, inference, weights, offsets, threshold, title = "Logistic regression" } = fit;
  const probabilities = predictProba(model, X, { offsets });
  const metrics = classificationMetrics(y, probabilities, { classes: model.classes, weights, threshold });
  const notes = new Set([...(inference?.notes.map(({ message }) => message) ?? []), ...(fit.notes ?? [])]);
  const facts = new Map<string, string | number>([
    ["Rows used", y.length],
    ["Status", model.status],
    ...(fit.facts ?? []),
  ]);
  const figures = await Promise.all(reportFigures(fit, probabilities, metrics).map(htmlFigure));
  const body = html`<h1>${title}</h1>
<p class="muted">${describeModel(fit)}</p>
${htmlFacts([...facts])}
${[...notes].map((note) => html`<p class="note">${note}</p>`)}
${coefficientSection(fit)}
${inference && likelihoodSection(inference)}
${classificationSection(fit, metrics)}
<h2>Plots</h2>
<div class="figures">${figures}</div>
<p class="muted">thermologit ${VERSION}</p>`;
  return htmlPage({ title, body });
}

function withNames(input: FitReportInput): NamedFit {
  const { model, inference } = input;
  const featureNames = model.coefficients[0].map(
    (_, j) => input.featureNames?.[j] ?? inference?.terms[j + 1].name ?? `x${j + 1}`,
  );
  const classNames = model.classes.map((label, k) => input.classNames?.[k] ?? String(label));
  return { ...input, featureNames, classNames };
}

const METHODS = {
  "maximum-likelihood": " Fitted by maximum likelihood.",
  firth: " Fitted by Firth's penalised likelihood.",
  penalised: " Fitted with a penalty.",
};

function describeModel({ classNames, inference, losses, target = "the class" }: NamedFit): string {
  const [reference, event] = classNames;
  const steps = losses ? ` Fitted by ${losses.length - 1} gradient steps.` : "";
  const method = inference ? METHODS[inference.method] : steps;
  if (classNames.length === 2)
    return `The log-odds that ${target} is “${event}” rather than “${reference}”.${method}`;
  const against = inference ? `, each as log-odds against “${reference}”` : "";
  return `The ${classNames.length} values of ${target}${against}.${method}`;
}
