// A model frame, as R calls it: the columns that a model uses, read as numbers or levels, and the rows that have them
// all. Nothing here is estimated from the data, so every fold can share it.
import { InputError } from "../../core/input-error.js";
import { counted, quote } from "../../core/wording.js";
import { columnsIn, columnsOf, type Expression, evaluate } from "../../score/expression.js";
import type { TermRequest } from "../formula/formula.js";
import type { TableInput } from "../from-objects.js";
import { type Column, pick, type Table } from "../table.js";
import { type MissingCount, noFeatures, readFeatures, usableRows } from "./choose-features.js";
import { chooseRows } from "./choose-rows.js";
import { type FeatureColumn, measurementsOf } from "./features.js";
import type { DesignOptions } from "./options.js";
import { groupsOf, numbersOf, type ParsedColumn, parseColumn } from "./parse-column.js";
import { findRepeatedIds, type RepeatedIds } from "./repeated-ids.js";
import { assignRoles } from "./roles.js";
import { type Outcome, outcomeOf, readTarget } from "./target.js";

/** Some rows of the table, and for each of them what is known besides its features. */
export interface Sample {
  readonly rows: Int32Array;
  /** The index of the class; with `trials`, the number of successes. */
  readonly y: Int32Array | Float64Array;
  readonly trials?: Float64Array;
  readonly weights?: Float64Array;
  readonly offsets?: Float64Array;
  /** Matched sets and clusters are numbered from 0. */
  readonly strata?: Float64Array;
  readonly clusters?: Float64Array;
  /** The groups of `repeatedIds`, which folds keep together though the user has not named them. */
  readonly idGroups?: Float64Array;
}

/** What a design says of its table, whichever rows it holds. */
export interface DesignFacts extends Pick<Outcome, "classes" | "againstRest"> {
  readonly target: string;
  readonly intercept: boolean;
  readonly offset?: Expression;
  readonly strataColumn?: string;
  readonly clusterColumn?: string;
  readonly repeatedIds?: RepeatedIds;
  readonly rowsDropped: number;
  /** The columns that made rows incomplete, the worst first. A row may count in several. */
  readonly missing: MissingCount[];
}

export interface ModelFrame {
  readonly table: Table;
  readonly facts: DesignFacts;
  /** Each category's reference level comes first. */
  readonly features: FeatureColumn[];
  readonly terms: TermRequest[];
  /** The complete rows. */
  readonly sample: Sample;
  readonly notes: string[];
}

export function readModelFrame(input: TableInput, options: DesignOptions): ModelFrame {
  const notes: string[] = [];
  const { table, keys } = chooseRows(input, options, notes);
  if (table.rows === 0)
    throw new InputError("empty-table", { problem: "there are no rows", remedy: "Pass some." });
  const cache = new Map<Column, ParsedColumn>();
  const parsed = (column: Column) => {
    const known = cache.get(column) ?? parseColumn(table, column, options);
    cache.set(column, known);
    return known;
  };
  const columns = new Map(table.columns.map((column) => [column.name, column]));
  const parsedNamed = (name: string) => parsed(columns.get(name) as Column);
  const roles = assignRoles(table, keys, options, parsed, notes);
  const target = readTarget(parsed(roles.target), roles, options, notes);
  const numbers = (column?: Column) => column && { name: column.name, values: numbersOf(parsed(column)) };
  const groups = (column?: Column) =>
    column && { name: column.name, values: groupsOf(parsed(column), options) };
  const weights = numbers(roles.weights);
  const trials = numbers(roles.trials);
  const strata = groups(roles.strata);
  const clusters = groups(roles.cluster);
  const inOffset = columnsOf(roles.offset).map((name) => numbers(columns.get(name)));
  const required = [target, weights, trials, strata, clusters, ...inOffset].filter(
    (column) => column !== undefined,
  );

  const mayRepeat = target.levels && !strata && !clusters && !options.independent;
  const repeatedIds = mayRepeat ? findRepeatedIds(roles, keys, target.values, parsed) : undefined;
  const read = readFeatures(roles, parsedNamed, repeatedIds?.column, options, notes);
  const { features, rows: complete, missing } = usableRows(read, required, table, options, notes);
  const names = new Set(features.map(({ name }) => name));
  const terms = roles.terms.filter((term) => columnsIn(term).every((name) => names.has(name)));
  if (terms.length === 0 && !table.pairs) throw noFeatures(table, notes);
  let rows = complete;
  for (const counts of [weights, trials]) if (counts) rows = rowsWithCases(counts, rows, table, notes);

  const inRows = (column?: { values: Float64Array }) => column && pick(column.values, rows);
  const counts = { trials: inRows(trials), weights: inRows(weights) };
  const { classes, againstRest, ...outcome } = outcomeOf(
    target,
    rows,
    counts,
    parsed(roles.target),
    options,
    notes,
  );
  // A row without an id is a group of its own.
  const ids = repeatedIds && inRows(groups(columns.get(repeatedIds.column)));
  const idGroups = ids?.map((id, i) => (Number.isNaN(id) ? -1 - i : id));
  const offset = roles.offset;
  const allOffsets =
    offset === undefined
      ? undefined
      : evaluate(offset, (name) => measurementsOf(parsedNamed(name), options), table.rows);
  const offsets = allOffsets && checkedFinite(pick(allOffsets, rows), "the offset", rows, table);
  return {
    table,
    features,
    terms,
    notes,
    sample: { rows, ...outcome, offsets, strata: inRows(strata), clusters: inRows(clusters), idGroups },
    facts: {
      classes,
      againstRest,
      target: target.name,
      intercept: roles.intercept,
      offset,
      strataColumn: strata?.name,
      clusterColumn: clusters?.name,
      repeatedIds,
      rowsDropped: table.rows - complete.length,
      missing,
    },
  };
}

/** A row of weight 0, or of no trials, stands for no case, so it must bring no class or level of its own. */
function rowsWithCases({ name, values }: FeatureColumn, rows: Int32Array, table: Table, notes: string[]) {
  const negative = rows.find((row) => values[row] < 0);
  const kept = rows.filter((row) => values[row] > 0);
  if (negative !== undefined || kept.length === 0) {
    throw new InputError("bad-weight", {
      at: { file: table.name, row: table.rowNumbers[negative ?? rows[0]], column: name },
      problem: negative === undefined ? "every value is 0" : `${values[negative]} is negative`,
      remedy: "Weights and trials are the number of cases that a row stands for.",
    });
  }
  if (kept.length < rows.length)
    notes.push(`Left out ${counted(rows.length - kept.length, "row")} where ${quote(name)} is 0.`);
  return kept;
}

/** `values` has one for each of `rows`. */
export function checkedFinite(
  values: Float64Array,
  what: string,
  rows: Int32Array,
  table: Table,
): Float64Array {
  const bad = values.findIndex((value) => !Number.isFinite(value));
  if (bad < 0) return values;
  throw new InputError("not-finite", {
    at: { file: table.name, row: table.rowNumbers[rows[bad]] },
    problem: `${what} is ${Number.isNaN(values[bad]) ? "undefined" : "infinite"} here`,
    remedy: "Change the formula, as log(x + 1) does for zeros, or leave out such rows.",
  });
}
