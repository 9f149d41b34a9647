// The extras of a fit as sections of text, which the terminal and the report share.
import { counted, formatCount, quote } from "../../core/wording.js";
import {
  formatAligned,
  formatFixed,
  formatInterval,
  formatLevel,
  formatNumber,
  formatP,
  stateP,
} from "../../plot/format-statistics.js";
import type { FitSummary } from "../../table/index.js";

export interface Section {
  readonly heading: string;
  readonly text?: string[];
  /** Headings first. */
  readonly rows?: string[][];
}

type Part<Name extends keyof FitSummary> = NonNullable<FitSummary[Name]>;

export function extraSections(summary: FitSummary): Section[] {
  const { termTests, marginalEffects, roc, cutoff, doseAt, diagnostics, heldOut } = summary;
  const level = formatLevel(summary.level ?? 0.95);
  return [
    termTests && testsSection(termTests),
    marginalEffects && effectsSection(marginalEffects, level),
    roc && { heading: "ROC curve of the fitted rows", text: describeRoc(roc, level) },
    cutoff && cutoffSection(cutoff, summary),
    doseAt && doseSection(doseAt, level, summary),
    ...(diagnostics ? diagnosticSections(diagnostics) : []),
    heldOut && heldOutSection(heldOut, level),
  ].filter((section) => section !== null);
}

export function listFigures(figures: Record<string, number | null>, decimals: number): string {
  return Object.entries(figures)
    .flatMap(([name, value]) =>
      value === null ? [] : `${name} ${Number(value.toFixed(decimals)).toFixed(decimals)}`,
    )
    .join(", ");
}

export function describeScores(metrics: Part<"metrics">): string[] {
  const { logLoss, rocAuc, brier, accuracy, precision, recall, f1, threshold } = metrics;
  const rule =
    threshold === null ? "By the likeliest class (means over classes)" : `At threshold ${threshold}`;
  return [
    listFigures({ "log-loss": logLoss, "ROC AUC": rocAuc, "Brier score": brier }, 4),
    `${rule}: ${listFigures({ accuracy, precision, recall, F1: f1 }, 4)}`,
  ];
}

function testsSection(tests: Part<"termTests">): Section {
  return {
    heading: `${tests[0]?.test === "wald" ? "Wald" : "Likelihood-ratio"} test of each term`,
    rows: [
      ["", "df", "χ²", "p"],
      ...tests.map(({ name, df, statistic, p }) => [name, String(df), formatFixed(statistic, 2), formatP(p)]),
    ],
  };
}

function effectsSection(effects: Part<"marginalEffects">, level: string): Section {
  const estimates = formatAligned(effects.map(({ estimate }) => estimate));
  const errors = formatAligned(effects.map(({ standardError }) => standardError));
  return {
    heading: "Average marginal effects",
    text: ["The change in probability for one unit of a number, or from the reference level."],
    rows: [
      ["", "Effect", "Std. error", "p", `${level} interval`],
      ...effects.map((effect, i) => [
        effect.class === undefined ? effect.name : `${effect.name}, on ${effect.class}`,
        estimates[i],
        errors[i],
        formatP(effect.p),
        formatInterval(effect.interval),
      ]),
    ],
  };
}

function describeAccuracy({ sensitivity, specificity }: Omit<Part<"roc">["youden"], "threshold">): string {
  return listFigures({ sensitivity, specificity }, 3);
}

function describeRoc({ auc, interval, youden }: Part<"roc">, level: string): string[] {
  const range = interval ? ` (${level} interval ${formatInterval(interval, (end) => end.toFixed(4))})` : "";
  return [
    `Area under the curve ${formatFixed(auc, 4)}${range}`,
    `Youden's threshold ${formatNumber(youden.threshold)}: ${describeAccuracy(youden)}`,
  ];
}

function cutoffSection(cutoff: Part<"cutoff">, { target, positive }: FitSummary): Section {
  const { column, value, unit, direction } = cutoff;
  const plain = (number: number) =>
    String(Number(unit?.startsWith("°") ? number.toFixed(2) : number.toPrecision(7)));
  const amount = unit === "%" ? `${plain(100 * value)}%` : [plain(value), unit].join(" ").trim();
  return {
    heading: "Best cut-off, by Youden's index",
    text: [
      `${target} is ${positive} at ${column} ${direction === "above" ? "≥" : "≤"} ${amount}: ${describeAccuracy(cutoff)}`,
    ],
  };
}

function doseSection(doses: Part<"doseAt">, level: string, { terms }: FitSummary): Section {
  return {
    heading: "Where the probability is reached",
    rows: [
      ["Probability", terms[terms.length - 1].name, "Std. error", `${level} interval`],
      ...doses.map(({ probability, dose, standardError, interval }) => [
        String(probability),
        formatNumber(dose, 5),
        formatNumber(standardError),
        formatInterval(interval, (end) => formatNumber(end, 5)),
      ]),
    ],
  };
}

function diagnosticSections(diagnostics: Part<"diagnostics">): (Section | null)[] {
  const { gvif, hosmerLemeshow: test, influential } = diagnostics;
  const inflation = gvif.map(({ name, df, gvif: value }) => [name, String(df), formatFixed(value, 2)]);
  return [
    test && {
      heading: "Hosmer-Lemeshow test of calibration",
      text: [`χ² = ${test.statistic.toFixed(2)} on ${test.df} df, ${stateP(test.p)}`],
    },
    gvif.length > 1 ? { heading: "Variance inflation", rows: [["", "df", "GVIF"], ...inflation] } : null,
    {
      heading: "The most influential rows",
      rows: [
        ["Row", "Cook's distance", "Leverage", "Pearson residual", "Deviance residual"],
        ...influential.map(({ row, cooksDistance, leverage, pearsonResidual, devianceResidual }) => [
          String(row),
          ...[cooksDistance, leverage, pearsonResidual, devianceResidual].map((value) =>
            formatFixed(value, 4),
          ),
        ]),
      ],
    },
  ];
}

function heldOutSection(heldOut: Part<"heldOut">, level: string): Section {
  const { folds, keptTogether, unscored, roc, calibration } = heldOut;
  const together = keptTogether === null ? "" : `, keeping each ${quote(keptTogether)} together`;
  const [scores, atThreshold] = describeScores(heldOut);
  const bins = calibration?.map(({ predicted, observed, count }) => [
    predicted.toFixed(3),
    observed.toFixed(3),
    formatCount(Number(count.toFixed(1))),
  ]);
  return {
    heading: `Held out, in ${folds} folds${together}`,
    text: [
      `On rows that the model had not seen: ${scores}`,
      atThreshold,
      ...(roc ? describeRoc(roc, level) : []),
      ...(unscored > 0
        ? [`Not scored: ${counted(Math.round(unscored), "case")} of a category that no other fold has.`]
        : []),
      ...(bins ? ["Calibration:"] : []),
    ],
    rows: bins && [["Predicted", "Observed", "Cases"], ...bins],
  };
}
