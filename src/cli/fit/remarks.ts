// The sentences about a fit that the terminal, --json's warnings, the report and the manuscript's table share.
import { counted, describeMissing } from "../../core/wording.js";
import { formatNumber } from "../../plot/format-statistics.js";
import { countCases, type FitSummary, type TableFit } from "../../table/index.js";
import { inFlags } from "../terminal.js";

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

export function describeModel(
  { family, target, classes, reference, positive }: FitSummary,
  fit: TableFit,
): string {
  if (family === "multinomial")
    return `Multinomial logistic regression of ${target}: ${classes.length} classes, each against ${reference}`;
  if (family === "ordinal")
    return `Ordinal logistic regression of ${target}, with proportional odds: ${classes.join(" < ")}`;
  const [others, events] = countCases(fit).map((count) => Number(count.toFixed(2)));
  const { trials, strata, strataColumn } = fit.design;
  if (trials)
    return `Logistic regression of ${target}: ${counted(events, "success", "successes")} in ${counted(events + others, "trial")}`;
  const title = strata
    ? `Conditional logistic regression of ${target} in ${counted(new Set(strata).size, "set")} of ${strataColumn}`
    : `Logistic regression of ${target}`;
  return `${title}: the event is ${positive} (${counted(events, "case")}), against ${reference} (${counted(others, "case")})`;
}

export function describeDropped({ rowsDropped, missing }: FitSummary): string[] {
  return rowsDropped > 0
    ? [`${counted(rowsDropped, "row")} dropped for missing values, in ${describeMissing(missing)}.`]
    : [];
}

export function describeReferences({ features, terms }: TableFit["model"]): string[] {
  const contrasted =
    terms && new Set(terms.flat().flatMap(({ value, allLevels }) => (allLevels ? [] : [value])));
  const references = features.flatMap(({ name, levels }) =>
    levels && (contrasted?.has(name) ?? true) ? `${name}=${levels[0]}` : [],
  );
  return references.length > 0 ? [`Reference levels: ${references.join(", ")}`] : [];
}

export function describeMethod(summary: FitSummary): string[] {
  const { method, l1, l2, standardized, crossValidation, errors } = summary;
  if (errors?.kind === "clustered")
    return [`The errors allow for ${counted(Number(errors.clusters), "cluster")} of ${errors.cluster}.`];
  if (errors?.kind === "robust") return ["The errors are robust ones."];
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
export function remarksOn(summary: FitSummary, { climb, inference }: TableFit): string[] {
  if (climb) return climb.diverged ? [DIVERGED] : AFTER_FIXED_STEPS[summary.status];
  const finiteBy = {
    binomial: "use --firth",
    multinomial: "add a penalty (--l2 or --cv), or fit one class with --positive and --firth",
    ordinal: "merge rare levels or leave that column out",
    conditional: "merge rare levels or leave that column out",
  };
  const advice: Record<string, string> = {
    "wald-intervals": " --intervals profile asks for them anyway.",
    separated: ` For finite estimates, ${finiteBy[summary.family]}.${inference?.separating.length === 1 ? " If the column is derived from the outcome, leave it out." : ""}`,
  };
  return summary.notes.map(({ code, message }) => inFlags(message) + (advice[code] ?? ""));
}
