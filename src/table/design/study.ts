// What a table's cells mean for a model. Nothing here is estimated from the data, so every fold can share it.
import { InputError } from "../../core/input-error.js";
import { counted, describeMissing, quote } from "../../core/wording.js";
import { columnsOf, type Expression, evaluate } from "../../score/expression.js";
import type { Level } from "../../score/model.js";
import type { TermRequest } from "../formula/formula.js";
import type { TableInput } from "../from-objects.js";
import { type Column, pick, positionsWhere, type Table } from "../table.js";
import { chooseRows } from "./choose-rows.js";
import { numbersTheRows } from "./column-kind.js";
import { type FeatureColumn, readFeature } from "./features.js";
import type { DesignOptions } from "./options.js";
import { findRepeatedIds, type RepeatedIds } from "./repeated-ids.js";
import { assignRoles, type Roles } from "./roles.js";
import { keyReader, numbersOf, type Survey, surveyColumn } from "./survey.js";
import { type Outcome, outcomeOf, readTarget } from "./target.js";

export interface MissingCount {
  readonly column: string;
  readonly rows: number;
}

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
export interface StudyFacts extends Pick<Outcome, "classes" | "againstRest"> {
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

export interface Study {
  readonly table: Table;
  readonly facts: StudyFacts;
  /** Each category's reference level comes first. */
  readonly features: FeatureColumn[];
  readonly terms: TermRequest[];
  /** The complete rows. */
  readonly sample: Sample;
  readonly notes: string[];
}

export const columnsIn = (term: readonly { value: Expression }[]) =>
  term.flatMap(({ value }) => columnsOf(value));

export function readStudy(input: TableInput, options: DesignOptions): Study {
  const notes: string[] = [];
  const { table, keys } = chooseRows(input, options, notes);
  if (table.rows === 0)
    throw new InputError("empty-table", { problem: "there are no rows", remedy: "Pass some." });
  const surveys = new Map<Column, Survey>();
  const survey = (column: Column) => {
    const known = surveys.get(column) ?? surveyColumn(table, column, options);
    surveys.set(column, known);
    return known;
  };
  const columns = new Map(table.columns.map((column) => [column.name, column]));
  const surveyNamed = (name: string) => survey(columns.get(name) as Column);
  const roles = assignRoles(table, keys, options, survey, notes);
  const target = readTarget(survey(roles.target), roles, options, notes);
  const numbers = (column?: Column) => column && { name: column.name, values: numbersOf(survey(column)) };
  const groups = (column?: Column) =>
    column && { name: column.name, values: groupsOf(survey(column), options) };
  const weights = numbers(roles.weights);
  const trials = numbers(roles.trials);
  const strata = groups(roles.strata);
  const clusters = groups(roles.cluster);
  const inOffset = columnsOf(roles.offset).map((name) => numbers(columns.get(name)));
  const required = [target, weights, trials, strata, clusters, ...inOffset].filter(
    (column) => column !== undefined,
  );

  let repeatedIds: RepeatedIds | undefined;
  if (target.levels && !strata && !clusters && !options.independent) {
    const known = positionsWhere(table.rows, (row) => !Number.isNaN(target.values[row]));
    const y = pick(target.values, known);
    const wanted = new Set([...roles.listed, ...roles.categorical.keys()]);
    const used = new Set(roles.terms.flatMap(columnsIn).filter((name) => wanted.has(name)));
    const suspects = roles.others.filter(({ name }) => !used.has(name));
    const found = suspects.flatMap(
      (column) => findRepeatedIds(survey(column), known, y, keys.includes(column.name)) ?? [],
    );
    // Of nested ids, such as sessions within animals, the coarsest is the cluster.
    repeatedIds = found.sort((a, b) => a.groups - b.groups)[0];
  }

  const read = readFeatures(roles, surveyNamed, repeatedIds, options, notes);
  const { features: usable, rows: complete, missing } = usableFeatures(read, required, table, options, notes);
  const features = withoutCounters(usable, roles, surveyNamed, notes);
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
    survey(roles.target),
    options,
    notes,
  );
  // A row without an id is a group of its own.
  const ids = repeatedIds && inRows(groups(columns.get(repeatedIds.column)));
  const idGroups = ids?.map((id, i) => (Number.isNaN(id) ? -1 - i : id));
  const offset = roles.offset;
  const allOffsets =
    offset === undefined ? undefined : evaluate(offset, (name) => numbersOf(surveyNamed(name)), table.rows);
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

/** Each row's number among the column's different values, or NaN if it is missing. */
export function groupsOf(survey: Survey, { letterCase }: Pick<DesignOptions, "letterCase">): Float64Array {
  const keyAt = keyReader(survey, letterCase);
  const numbers = new Map<Level | undefined, number>([[undefined, Number.NaN]]);
  return survey.plain.map((_, row) => {
    const key = keyAt(row);
    if (!numbers.has(key)) numbers.set(key, numbers.size - 1);
    return numbers.get(key) as number;
  });
}

function readFeatures(
  { terms, listed, categorical }: Roles,
  survey: (name: string) => Survey,
  repeatedIds: RepeatedIds | undefined,
  options: DesignOptions,
  notes: string[],
): FeatureColumn[] {
  const names = new Set(terms.flatMap(columnsIn));
  const computed = new Set(
    columnsIn(terms.flat().filter(({ value, basis }) => basis || typeof value !== "string")),
  );
  const both = [...computed].find((name) => categorical.has(name));
  if (both !== undefined) {
    const problem = `${quote(both)} is used both as a number and as a category`;
    throw new InputError("bad-formula", { problem, remedy: "Use it as one or the other." });
  }
  return [...names].flatMap((name) => {
    const cells = survey(name);
    if (name === repeatedIds?.column && cells.wordCount > 0) {
      notes.push(`Left out ${quote(name)}, which repeats like an id.`);
      return [];
    }
    const kind = categorical.has(name) ? "categories" : computed.has(name) ? "numbers" : undefined;
    return (
      readFeature(
        cells,
        { listed: listed.has(name), kind, reference: categorical.get(name) },
        options,
        notes,
      ) ?? []
    );
  });
}

/** The features that vary, and the rows that have them all. A feature that is left out costs no rows. */
function usableFeatures(
  features: FeatureColumn[],
  required: readonly FeatureColumn[],
  table: Table,
  options: DesignOptions,
  notes: string[],
): { features: FeatureColumn[]; rows: Int32Array; missing: MissingCount[] } {
  const { rows, missing } = completeRows(options.impute ? required : [...required, ...features], table.rows);
  const gapped = new Set(missing.map(({ column }) => column));
  const isConstant = ({ name, levels, range, values }: FeatureColumn) => {
    // A constant number that costs no rows is left to the fit, which calls it redundant.
    if (!levels) return gapped.has(name) && range?.[0] === range?.[1];
    if (levels.length === 1 && !options.impute) return true;
    return rows.length > 0 && rows.every((row) => Object.is(values[row], values[rows[0]]));
  };
  // One at a time, the emptiest first: the rows that come back may make another vary.
  const [constant] = features
    .filter(isConstant)
    .sort((a, b) => Number(gapped.has(b.name)) - Number(gapped.has(a.name)));
  if (constant) {
    const { name, levels, range, values } = constant;
    const value = quote(levels ? (levels[values[rows[0]]] ?? levels[0]) : Number(range?.[0]));
    const hint = gapped.has(name) ? " or empty. If empty means no, `impute` gives that a term" : "";
    notes.push(`Left out ${quote(name)}, which is always ${value}${hint}.`);
    const rest = features.filter((feature) => feature !== constant);
    return usableFeatures(rest, required, table, options, notes);
  }
  if (rows.length > 0) return { features, rows, missing };
  throw new InputError("no-complete-rows", {
    at: { file: table.name },
    problem: `every row has a missing value, in ${describeMissing(missing)}`,
    remedy: "Leave out the emptiest columns with `exclude`, or fill them in with `impute`.",
  });
}

/** A column that numbers the rows is no measurement, unless it was asked for or there is no other. */
function withoutCounters(
  features: FeatureColumn[],
  { listed }: Roles,
  survey: (name: string) => Survey,
  notes: string[],
): FeatureColumn[] {
  const counters = features.filter(
    ({ name, levels }) => !levels && !listed.has(name) && numbersTheRows(survey(name)),
  );
  if (counters.length === features.length) return features;
  for (const { name } of counters)
    notes.push(
      `Left out ${quote(name)}, which numbers the rows. If it is a measurement, name it in \`features\`.`,
    );
  return features.filter((feature) => !counters.includes(feature));
}

/** The rows in which no column is missing, and how many rows each column misses. */
export function completeRows(
  columns: readonly FeatureColumn[],
  rowCount: number,
): { rows: Int32Array; missing: MissingCount[] } {
  const isIncomplete = new Uint8Array(rowCount);
  const missing = new Map<string, number>();
  for (const { name, values } of columns) {
    let rows = 0;
    for (let row = 0; row < rowCount; row++) {
      if (!Number.isNaN(values[row])) continue;
      isIncomplete[row] = 1;
      rows++;
    }
    if (rows > 0) missing.set(name, rows);
  }
  return {
    rows: positionsWhere(rowCount, (row) => !isIncomplete[row]),
    missing: Array.from(missing, ([column, rows]) => ({ column, rows })).sort((a, b) => b.rows - a.rows),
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

export function noFeatures(table: Table, notes: readonly string[]): InputError {
  const advice =
    table.columns.length === 1
      ? "Only one column was found; pass `delimiter` if there are more."
      : "Check `formula`, `features`, `exclude` and `categorical`.";
  return new InputError("no-features", {
    at: { file: table.name },
    problem: "no column is left to predict from",
    remedy: [...notes, advice].join(" "),
  });
}
