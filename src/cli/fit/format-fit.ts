import { counted } from "../../core/wording.js";
import { coefficientTable } from "../../plot/coefficient-table.js";
import { formatNumber, stateP } from "../../plot/format-statistics.js";
import type { FitSummary, TableFit } from "../../table/index.js";
import { formatColumns, printable } from "../terminal.js";
import { describeScores, extraSections, listFigures, type Section } from "./extras.js";
import { describeDropped, describeMethod, describeModel, describeReferences } from "./remarks.js";

/** A longer table would scroll everything else out of a terminal. */
const MOST_TERMS = 400;
const MOST_CLASSES_IN_CONFUSION = 12;
const LINE_WIDTH = 100;

/** The page that `fit` prints: what was fitted, the coefficients, what to know about them, and how well it fits. */
export function formatFit(summary: FitSummary, fit: TableFit, remarks: readonly string[]): string {
  // Whether a row is the case of its matched set is no prediction that anybody makes.
  const metrics = summary.family !== "conditional" && summary.metrics;
  const sections = [
    heading(summary, fit).map(printable).join("\n"),
    ...coefficientTables(summary),
    remarks.map((remark) => wrap(printable(remark))).join("\n"),
    likelihoodLines(summary).join("\n"),
    ...(metrics
      ? [`On the fitted rows: ${describeScores(metrics).join("\n")}`, confusionTable(metrics)]
      : []),
    ...extraSections(summary).map(formatSection),
  ];
  return sections.filter(Boolean).join("\n\n");
}

function heading(summary: FitSummary, fit: TableFit): string[] {
  const { model, climb } = fit;
  return [
    describeModel(summary, fit),
    [`${counted(summary.rowsUsed, "row")} used.`, ...describeDropped(summary)].join(" "),
    ...(climb
      ? [`These are the estimates after ${counted(climb.losses.length - 1, "fixed step")}.`]
      : describeMethod(summary)),
    ...(summary.terms.length <= MOST_TERMS ? describeReferences(model) : []),
  ];
}

function coefficientTables(summary: FitSummary): string[] {
  const { terms, reference, family } = summary;
  if (terms.length > MOST_TERMS) {
    const zeros = terms.filter(({ estimate }) => estimate === 0).length;
    return [
      `The model has ${counted(terms.length, "coefficient")}${zeros ? `, ${zeros} of them zero` : ""}; --json lists them.`,
    ];
  }
  if (family !== "multinomial") return [formatColumns(coefficientTable(terms, summary))];
  return [...new Set(terms.map((term) => term.class))].map((label) => {
    const table = coefficientTable(
      terms.filter((term) => term.class === label),
      summary,
    );
    return `${printable(`${label} against ${reference}`)}\n${formatColumns(table)}`;
  });
}

function likelihoodLines(summary: FitSummary): string[] {
  const { logLikelihood, deviance, nullDeviance, aic, bic, mcFaddenR2 } = summary;
  const { likelihoodRatio, wald, pearsonChiSquare, residualDegreesOfFreedom } = summary;
  const figures = {
    "Log-likelihood": logLikelihood,
    deviance,
    "null deviance": nullDeviance,
    AIC: aic,
    BIC: bic,
  };
  const overall = likelihoodRatio ?? wald;
  const test =
    overall &&
    `${likelihoodRatio ? "likelihood-ratio" : "Wald"} test: χ² = ${overall.statistic.toFixed(2)} on ${overall.degreesOfFreedom} df, ${stateP(overall.p)}`;
  const second = [listFigures({ "McFadden's R²": mcFaddenR2 }, 4), test].filter(Boolean).join("; ");
  const dispersion =
    pearsonChiSquare === null || residualDegreesOfFreedom === null
      ? ""
      : `Pearson's χ² ${pearsonChiSquare.toFixed(2)} on ${residualDegreesOfFreedom} df`;
  return [listFigures(figures, 2), second, dispersion].filter(Boolean);
}

function confusionTable({ classes, confusion }: NonNullable<FitSummary["metrics"]>): string {
  if (classes.length > MOST_CLASSES_IN_CONFUSION) return "";
  const count = (value: number) => (Number.isInteger(value) ? String(value) : formatNumber(value));
  return formatColumns([
    ["Actual \\ predicted", ...classes.map(String)],
    ...confusion.map((row, k) => [String(classes[k]), ...row.map(count)]),
  ]);
}

function formatSection({ heading, text = [], rows }: Section): string {
  return [heading, ...text]
    .map(printable)
    .concat(rows ? formatColumns(rows) : [])
    .join("\n");
}

function wrap(text: string): string {
  return text.replace(new RegExp(`(.{1,${LINE_WIDTH}})(?: |$)`, "g"), "$1\n").trimEnd();
}
