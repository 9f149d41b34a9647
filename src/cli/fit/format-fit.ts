import { counted } from "../../core/wording.js";
import { coefficientTable } from "../../plot/coefficient-table.js";
import { formatNumber, stateP } from "../../plot/format-statistics.js";
import type { FitSummary } from "../../table/model/fit-summary.js";
import type { TableFit } from "../../table/model/fit-table.js";
import { formatColumns, inFlags, printable } from "../terminal.js";
import { describeDropped, describeMethod, describeReferences } from "./remarks.js";

/** A longer table would scroll everything else out of a terminal. */
const MOST_TERMS = 400;
const MOST_CLASSES_IN_CONFUSION = 12;
const LINE_WIDTH = 100;

/** The page that `fit` prints: what was fitted, the coefficients, what to know about them, and how well it fits. */
export function formatFit(summary: FitSummary, fit: TableFit, remarks: readonly string[]): string {
  const sections = [
    heading(summary, fit).map(printable).join("\n"),
    ...coefficientTables(summary),
    remarks.map((remark) => wrap(printable(inFlags(remark)))).join("\n"),
    likelihoodLines(summary).join("\n"),
    performanceLines(summary).join("\n"),
    confusionTable(summary),
  ];
  return sections.filter(Boolean).join("\n\n");
}

function heading(summary: FitSummary, { model, climb }: TableFit): string[] {
  const { target, positive, classes, reference, rowsUsed, metrics } = summary;
  const [others, events] = metrics.classSizes.map((size) => Number(size.toFixed(2)));
  return [
    positive === null
      ? `Multinomial logistic regression of ${target}: ${classes.length} classes, each against ${reference}`
      : `Logistic regression of ${target}: the event is ${positive} (${counted(events, "case")}), against ${reference} (${counted(others, "case")})`,
    [`${counted(rowsUsed, "row")} used.`, ...describeDropped(summary)].join(" "),
    ...(climb
      ? [`These are the estimates after ${counted(climb.losses.length - 1, "fixed step")}.`]
      : describeMethod(summary)),
    ...(summary.terms.length <= MOST_TERMS ? describeReferences(model) : []),
  ];
}

function coefficientTables(summary: FitSummary): string[] {
  const { terms, reference, positive } = summary;
  if (terms.length > MOST_TERMS) {
    const zeros = terms.filter(({ estimate }) => estimate === 0).length;
    return [
      `The model has ${counted(terms.length, "coefficient")}${zeros ? `, ${zeros} of them zero` : ""}; --json lists them.`,
    ];
  }
  if (positive !== null) return [formatColumns(coefficientTable(terms, summary))];
  return [...new Set(terms.map((term) => term.class))].map((label) => {
    const table = coefficientTable(
      terms.filter((term) => term.class === label),
      summary,
    );
    return `${printable(`${label} against ${reference}`)}\n${formatColumns(table)}`;
  });
}

function likelihoodLines({
  logLikelihood,
  deviance,
  nullDeviance,
  aic,
  bic,
  mcFaddenR2,
  likelihoodRatio,
}: FitSummary): string[] {
  const figures = {
    "Log-likelihood": logLikelihood,
    deviance,
    "null deviance": nullDeviance,
    AIC: aic,
    BIC: bic,
  };
  const test =
    likelihoodRatio &&
    `likelihood-ratio test: χ² = ${likelihoodRatio.statistic.toFixed(2)} on ${likelihoodRatio.degreesOfFreedom} df, ${stateP(likelihoodRatio.p)}`;
  const second = [listFigures({ "McFadden's R²": mcFaddenR2 }, 4), test].filter(Boolean).join("; ");
  return [listFigures(figures, 2), second].filter(Boolean);
}

function performanceLines({ metrics }: FitSummary): string[] {
  const { logLoss, rocAuc, brier, accuracy, precision, recall, f1, threshold } = metrics;
  const rule =
    threshold === null ? "By the likeliest class (means over classes)" : `At threshold ${threshold}`;
  return [
    `On the fitted rows: ${listFigures({ "log-loss": logLoss, "ROC AUC": rocAuc, "Brier score": brier }, 4)}`,
    `${rule}: ${listFigures({ accuracy, precision, recall, F1: f1 }, 4)}`,
  ];
}

function listFigures(figures: Record<string, number | null>, decimals: number): string {
  return Object.entries(figures)
    .flatMap(([name, value]) =>
      value === null ? [] : `${name} ${Number(value.toFixed(decimals)).toFixed(decimals)}`,
    )
    .join(", ");
}

function confusionTable({ metrics: { classes, confusion } }: FitSummary): string {
  if (classes.length > MOST_CLASSES_IN_CONFUSION) return "";
  const count = (value: number) => (Number.isInteger(value) ? String(value) : formatNumber(value));
  return formatColumns([
    ["Actual \\ predicted", ...classes.map(String)],
    ...confusion.map((row, k) => [String(classes[k]), ...row.map(count)]),
  ]);
}

function wrap(text: string): string {
  return text.replace(new RegExp(`(.{1,${LINE_WIDTH}})(?: |$)`, "g"), "$1\n").trimEnd();
}
