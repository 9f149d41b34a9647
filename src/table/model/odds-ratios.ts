import type { Interval } from "../../logistic/index.js";
import { termsOf } from "../../score/terms.js";
import { termGroups } from "../design/encoding.js";
import { hasSamplingWeights } from "./estimate.js";
import type { TableFit } from "./fit-table.js";

/** One line of a paper's table: a term, or one level of a category. */
export interface OddsRatioRow {
  /** In a multinomial model: which comparison this row belongs to. */
  readonly outcome?: string;
  readonly variable: string;
  readonly level?: string;
  readonly isReference?: boolean;
  /** The cases at this level, and how many of them had the event. */
  readonly cases?: number;
  readonly events?: number;
  readonly oddsRatio: number | null;
  readonly interval: Interval | null;
  readonly p: number | null;
}

const REFERENCE = { isReference: true, oddsRatio: 1, interval: null, p: null };

/** How many cases each class has among the rows that pass a test. Sampling weights do not count. */
export function countCases({ design, options }: TableFit, passes = (_row: number) => true): number[] {
  const { y, trials, classes } = design;
  const weights = hasSamplingWeights(design, options) ? undefined : design.weights;
  const counts = classes.map(() => 0);
  for (let row = 0; row < y.length; row++) {
    if (!passes(row)) continue;
    const weight = weights?.[row] ?? 1;
    if (trials) counts[0] += weight * (trials[row] - y[row]);
    counts[trials ? 1 : y[row]] += weight * (trials ? y[row] : 1);
  }
  return counts;
}

/** The odds ratios as a manuscript lists them: without intercepts, with counts, and with a row for each reference. */
export function oddsRatioRows(fit: TableFit): OddsRatioRow[] {
  const { design, inference, family } = fit;
  const { classes, features, termNames, values } = design;
  const groups = termGroups(design);
  const events = family === "multinomial" ? [...classes.keys()].slice(1) : [1];
  return events.flatMap((event) => {
    const outcome = family === "multinomial" ? { outcome: `${classes[event]} against ${classes[0]}` } : {};
    const estimates = new Map(
      inference?.terms.filter((term) => (term.class ?? 1) === event).map((term) => [term.name, term]),
    );
    const ratio = (column: number) => {
      const { oddsRatio = null, oddsRatioInterval = null, p = null } = estimates.get(termNames[column]) ?? {};
      return { oddsRatio, interval: oddsRatioInterval, p };
    };
    const counts = (passes?: (row: number) => boolean) => {
      const ofClasses = countCases(fit, passes);
      const cases = ofClasses.reduce((sum, count) => sum + count);
      return family === "ordinal" ? { cases } : { cases, events: ofClasses[event] };
    };
    return termsOf(design).flatMap((term, i): OddsRatioRow[] => {
      const { columns } = groups[i];
      const [{ name: variable, value, basis, allLevels, marksMissing }] = term;
      if (term.length > 1 || basis)
        return columns.map((j) => ({ ...outcome, variable: termNames[j], ...ratio(j) }));
      const feature = features.find(({ name }) => name === value);
      const x = feature && values?.columns.get(feature.name);
      if (x && marksMissing)
        return [{ ...outcome, variable, ...counts((row) => Number.isNaN(x[row])), ...ratio(columns[0]) }];
      const levels = feature?.levels ?? (x?.every((cell) => cell === 0 || cell === 1) ? [0, 1] : undefined);
      if (!x || !levels) return [{ ...outcome, variable, ...counts(), ...ratio(columns[0]) }];
      const first = allLevels ? 0 : 1;
      return levels.map((level, index) => ({
        ...outcome,
        variable,
        level: String(level),
        ...counts((row) => (Number.isNaN(x[row]) ? level === feature?.fill : x[row] === index)),
        ...(index < first ? REFERENCE : ratio(columns[index - first])),
      }));
    });
  });
}
