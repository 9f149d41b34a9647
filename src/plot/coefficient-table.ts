import type { Inference, Term } from "../logistic/index.js";
import {
  formatAligned,
  formatFixed,
  formatInterval,
  formatLevel,
  formatOddsRatio,
  formatP,
} from "./format-statistics.js";

/** A model without inference has only names and estimates. */
export type ShownTerm = Pick<Term, "name" | "estimate"> & Partial<Term>;

export interface CoefficientContext extends Partial<Pick<Inference, "intervalMethod">> {
  readonly level?: number | null;
  readonly separated?: readonly string[];
  readonly redundant?: readonly string[];
}

type Column = [heading: string, field: keyof Term, format: (term: ShownTerm, row: number) => string];

/**
 * The coefficients as rows of text under a row of headings, for the terminal and the report alike.
 * A column that is empty for every term is left out. Where an estimate is withheld, a last cell says why.
 */
export function coefficientTable(
  terms: readonly ShownTerm[],
  { level, intervalMethod, separated, redundant }: CoefficientContext = {},
  { logOddsIntervals = false } = {},
): string[][] {
  const interval = `${formatLevel(level ?? 0)} ${intervalMethod === "wald" ? "Wald" : "profile"} interval`;
  const estimates = formatAligned(terms.map(({ estimate }) => estimate));
  const errors = formatAligned(terms.map(({ standardError = null }) => standardError));
  const columns: Column[] = [
    ["Estimate", "estimate", (_, row) => estimates[row]],
    ["Std. error", "standardError", (_, row) => errors[row]],
    ["z", "z", ({ z = null }) => formatFixed(z, 2)],
    ["p", "p", ({ p = null }) => formatP(p)],
    [interval, "interval", (term) => formatInterval(term.interval ?? null)],
    ["Odds ratio", "oddsRatio", ({ oddsRatio = null }) => formatOddsRatio(oddsRatio)],
    [
      `Its ${interval}`,
      "oddsRatioInterval",
      (term) => formatInterval(term.oddsRatioInterval ?? null, formatOddsRatio),
    ],
  ];
  const shown = columns
    .filter(([, field]) => field !== "interval" || logOddsIntervals)
    .filter(([, field]) => field === "estimate" || terms.some((term) => (term[field] ?? null) !== null));
  const isSeparated = new Set(separated);
  const isRedundant = new Set(redundant);
  const reason = ({ name, estimate }: ShownTerm) => {
    if (isRedundant.has(name)) return ["redundant"];
    return estimate === null && isSeparated.has(name) ? ["separated"] : [];
  };
  return [
    ["", ...shown.map(([heading]) => heading)],
    ...terms.map((term, row) => [
      term.name,
      ...shown.map(([, , format]) => format(term, row)),
      ...reason(term),
    ]),
  ];
}
