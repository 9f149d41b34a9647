// The sentences about a fit that the terminal, --json's warnings and the report share.
import { counted, describeMissing } from "../../core/wording.js";
import { formatNumber } from "../../plot/format-statistics.js";
import type { FitSummary } from "../../table/model/fit-summary.js";
import type { TableFit } from "../../table/model/fit-table.js";

const DIVERGED =
  "The loss grew: the steps overshoot, and these estimates mean nothing. Lower --learning-rate.";
const AFTER_FIXED_STEPS: Record<FitSummary["status"], string[]> = {
  converged: [],
  "iteration-limit": [
    "This is not yet the optimum. Raise --epochs, or leave out --solver for the exact fit.",
  ],
  separated: [
    "The classes are separated, so there is no optimum: more epochs only make the estimates larger. For finite ones, use --firth in place of --solver.",
  ],
};

export function describeDropped({ rowsDropped, missing }: FitSummary): string[] {
  return rowsDropped > 0
    ? [`${counted(rowsDropped, "row")} dropped for missing values, in ${describeMissing(missing)}.`]
    : [];
}

export function describeReferences({ features }: TableFit["model"]): string[] {
  const references = features.flatMap(({ name, levels }) => (levels ? `${name}=${levels[0]}` : []));
  return references.length > 0 ? [`Reference levels: ${references.join(", ")}`] : [];
}

export function describeMethod({ method, l1, l2, standardized, crossValidation }: FitSummary): string[] {
  if (method === "firth") return ["Fitted with Firth's bias reduction."];
  if (method !== "penalised") return [];
  const penalty = Object.entries({ l1, l2 })
    .flatMap(([name, value]) => (value > 0 ? `--${name} ${Number(value.toPrecision(4))}` : []))
    .concat(standardized ? "--standardize" : [])
    .join(" ");
  if (!crossValidation) return [`Penalty: ${penalty}`];
  const { folds, logLoss, standardError } = crossValidation;
  return [
    `Penalty: ${penalty}, by ${folds}-fold cross-validation (held-out log-loss ${formatNumber(logLoss)} ± ${formatNumber(standardError, 2)})`,
  ];
}

/** What the reader must know before trusting the table, each with the option that helps. */
export function remarksOn(summary: FitSummary, { climb }: TableFit): string[] {
  if (climb) return climb.diverged ? [DIVERGED] : AFTER_FIXED_STEPS[summary.status];
  const advice: Record<string, string> = {
    "wald-intervals": " --intervals profile asks for them anyway.",
    separated:
      summary.positive === null
        ? " For finite estimates, add a penalty (--l2 or --cv), or fit one class with --positive and --firth."
        : " For finite estimates, use --firth.",
  };
  return summary.notes.map(({ code, message }) => message + (advice[code] ?? ""));
}
