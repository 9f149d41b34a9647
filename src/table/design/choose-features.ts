// Which of the columns that the terms name can be features, and which rows have them all.
import { InputError } from "../../core/input-error.js";
import { describeMissing, quote } from "../../core/wording.js";
import { columnsIn } from "../../score/expression.js";
import { positionsWhere, type Table } from "../table.js";
import { numbersTheRows } from "./column-kind.js";
import { type FeatureColumn, readFeature } from "./features.js";
import type { DesignOptions } from "./options.js";
import type { ParsedColumn } from "./parse-column.js";
import type { Roles } from "./roles.js";

export interface MissingCount {
  readonly column: string;
  readonly rows: number;
}

/** The features that the terms name, but for those that are plainly none. `idColumn` repeats like an id. */
export function readFeatures(
  { terms, listed, categorical }: Roles,
  parsed: (name: string) => ParsedColumn,
  idColumn: string | undefined,
  options: DesignOptions,
  notes: string[],
): FeatureColumn[] {
  const computed = new Set(
    columnsIn(terms.flat().filter(({ value, basis }) => basis || typeof value !== "string")),
  );
  const both = [...computed].find((name) => categorical.has(name));
  if (both !== undefined) {
    const problem = `${quote(both)} is used both as a number and as a category`;
    throw new InputError("bad-formula", { problem, remedy: "Use it as one or the other." });
  }
  const features: FeatureColumn[] = [];
  for (const name of new Set(terms.flatMap(columnsIn))) {
    const cells = parsed(name);
    if (name === idColumn && cells.wordCount > 0) {
      notes.push(`Left out ${quote(name)}, which repeats like an id.`);
      continue;
    }
    const kind = categorical.has(name) ? "categories" : computed.has(name) ? "numbers" : undefined;
    const request = { listed: listed.has(name), kind, reference: categorical.get(name) } as const;
    const feature = readFeature(cells, request, options, notes);
    if (feature && varies(feature, options, notes)) features.push(feature);
  }
  // A column that numbers the rows is no measurement, unless it was asked for or there is no other.
  const counters = features.filter(
    ({ name, levels }) => !levels && !listed.has(name) && numbersTheRows(parsed(name)),
  );
  if (counters.length === features.length) return features;
  for (const { name } of counters)
    notes.push(
      `Left out ${quote(name)}, which numbers the rows. If it is a measurement, name it in \`features\`.`,
    );
  return features.filter((feature) => !counters.includes(feature));
}

/** A column of one value must not cost the rows where it is empty. A constant number is left for the fit to name. */
function varies(
  { name, levels, range, values }: FeatureColumn,
  { impute }: DesignOptions,
  notes: string[],
): boolean {
  const [first, second = first] = levels ?? range ?? [];
  if (first !== second) return true;
  const hasGaps = values.includes(Number.NaN);
  if (hasGaps ? impute : !levels) return true;
  const hint = hasGaps ? " or empty. If empty means no, `impute` gives that a term" : "";
  notes.push(`Left out ${quote(name)}, which is always ${quote(first)}${hint}.`);
  return false;
}

/** The rows that have all features and `required` columns. A category with one level in those rows is left out. */
export function usableRows(
  features: FeatureColumn[],
  required: readonly FeatureColumn[],
  table: Table,
  options: DesignOptions,
  notes: string[],
): { features: FeatureColumn[]; rows: Int32Array; missing: MissingCount[] } {
  const { rows, missing } = completeRows(options.impute ? required : [...required, ...features], table.rows);
  if (rows.length === 0) {
    throw new InputError("no-complete-rows", {
      at: { file: table.name },
      problem: `every row has a missing value, in ${describeMissing(missing)}`,
      remedy: "Leave out the emptiest columns with `exclude`, or fill them in with `impute`.",
    });
  }
  const constant = features.find(
    ({ levels, values }) => levels && rows.every((row) => Object.is(values[row], values[rows[0]])),
  );
  if (!constant) return { features, rows, missing };
  notes.push(`Left out ${quote(constant.name)}, which is the same in all complete rows.`);
  // The rows that come back without it may make another vary.
  return usableRows(
    features.filter((feature) => feature !== constant),
    required,
    table,
    options,
    notes,
  );
}

/** The rows in which no column is missing, and how many rows each column misses. */
export function completeRows(
  columns: readonly FeatureColumn[],
  rowCount: number,
): { rows: Int32Array; missing: MissingCount[] } {
  const isIncomplete = new Uint8Array(rowCount);
  const missing = new Map<string, number>();
  for (const { name, values } of columns) {
    if (!values.includes(Number.NaN)) continue;
    let rows = 0;
    for (let row = 0; row < rowCount; row++) {
      if (!Number.isNaN(values[row])) continue;
      isIncomplete[row] = 1;
      rows++;
    }
    missing.set(name, rows);
  }
  return {
    rows: positionsWhere(rowCount, (row) => !isIncomplete[row]),
    missing: Array.from(missing, ([column, rows]) => ({ column, rows })).sort((a, b) => b.rows - a.rows),
  };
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
