import { VERSION } from "../../core/version.js";
import { htmlFigure } from "../figure.js";
import { html, htmlFacts, htmlPage } from "../html.js";
import { reportFigures } from "./figures.js";
import { type FitReportInput, type ShownFit, withDefaults } from "./input.js";
import { classificationSection, coefficientSection, extraSection, likelihoodSection } from "./tables.js";

/** One self-contained HTML page: the coefficients, the quality of the fit, and the plots that suit the data. */
export async function fitReport(input: FitReportInput): Promise<string> {
  const fit = withDefaults(input);
  const { y, model, inference, title = "Logistic regression" } = fit;
  const notes = new Set([...(inference?.notes.map(({ message }) => message) ?? []), ...(fit.notes ?? [])]);
  const facts = new Map<string, string | number>([
    ["Rows used", y.length],
    ["Status", model.status],
    ...(fit.facts ?? []),
  ]);
  const body = html`<h1>${title}</h1>
<p class="muted">${fit.subtitle ?? describeModel(fit)}</p>
${htmlFacts([...facts])}
${[...notes].map((note) => html`<p class="note">${note}</p>`)}
${coefficientSection(fit)}
${inference && likelihoodSection(inference)}
${classificationSection(fit)}
${fit.sections?.map(extraSection)}
<h2>Plots</h2>
<div class="figures">${await Promise.all(reportFigures(fit).map(htmlFigure))}</div>
<p class="muted">thermologit ${VERSION}</p>`;
  return htmlPage({ title, body });
}

const METHODS = {
  "maximum-likelihood": " Fitted by maximum likelihood.",
  firth: " Fitted by Firth's penalised likelihood.",
  penalised: " Fitted with a penalty.",
};

function describeModel({ classNames, inference, losses, target = "the class" }: ShownFit): string {
  const [reference, event] = classNames;
  const steps = losses ? ` Fitted by ${losses.length - 1} gradient steps.` : "";
  const method = inference ? METHODS[inference.method] : steps;
  if (classNames.length === 2)
    return `The log-odds that ${target} is “${event}” rather than “${reference}”.${method}`;
  const against = inference ? `, each as log-odds against “${reference}”` : "";
  return `The ${classNames.length} values of ${target}${against}.${method}`;
}
