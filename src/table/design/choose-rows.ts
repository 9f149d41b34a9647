// A second table joined by a key, and the rows that have some values.
import { InputError } from "../../core/input-error.js";
import { counted, quote, quoteList } from "../../core/wording.js";
import { levelFinder } from "../../score/cells.js";
import { type TableInput, toTable } from "../from-objects.js";
import { withUniqueNames } from "../read/column-names.js";
import { type Column, cellAt, positionsWhere, type Table, takeRows } from "../table.js";
import { findColumn } from "./find-columns.js";
import type { RowChoice } from "./options.js";
import { keyReader, parseColumn } from "./parse-column.js";

const NO_MATCH = -1;

/** The table after `join` and `where`, and the names of the columns that it was joined by. */
export function chooseRows(
  input: TableInput,
  options: RowChoice,
  notes: string[],
): { table: Table; keys: string[] } {
  const { join, by = [], where = {} } = options;
  let table = toTable(input);
  if (table.pairs && (join || options.where)) {
    const problem = "a LIBSVM file has no columns to join or to choose by";
    throw new InputError("bad-option", {
      at: { file: table.name },
      problem,
      remedy: "Leave out `join` and `where`.",
    });
  }
  let keys: string[] = [];
  if (join) {
    const other = toTable(join);
    const pairs = [by].flat().map((names) => {
      const [left, right = left] = names.split("=");
      return [findColumn(table, left), findColumn(other, right)];
    });
    keys = pairs.map(([left]) => left.name);
    table = joinTables(table, other, pairs, options, notes);
  }
  for (const [name, value] of Object.entries(where))
    table = rowsWith(table, findColumn(table, name), String(value));
  return { table, keys };
}

function rowsWith(table: Table, column: Column, value: string): Table {
  const find = levelFinder([value]);
  const rows = positionsWhere(table.rows, (row) => find(cellAt(column, row)) === 0);
  if (rows.length > 0) return takeRows(table, rows);
  throw new InputError("no-such-level", {
    at: { file: table.name, column: column.name },
    problem: `no row has the value ${quote(value)}`,
    remedy: `Give \`where\` one of ${quoteList([...new Set(Array.from(column.numbers, (_, row) => cellAt(column, row)))])}.`,
  });
}

/** Every row of `table`, with the other columns of its match in `other`, or with empty cells if it has none. */
function joinTables(
  table: Table,
  other: Table,
  pairs: Column[][],
  options: RowChoice,
  notes: string[],
): Table {
  const [left, right] = [table, other].map((source, side) => {
    const columns = pairs.map((pair) => pair[side]);
    const readers = columns.map((column) =>
      keyReader(parseColumn(source, column, options), options.letterCase),
    );
    const keyAt = (row: number) => {
      const parts = readers.map((read) => read(row));
      // A sheet of diagnoses seldom spells a picture's name with its extension, or its folders with the same slash.
      const key = parts
        .join("\n")
        .replace(/\.(jpe?g|png|tiff?|bmp|is2|csv|npy)$/gim, "")
        .replaceAll("\\", "/");
      return parts.includes(undefined) ? undefined : key;
    };
    const show = (row: number) => columns.map((column) => cellAt(column, row)).join(" ");
    return { columns, keyAt, show, title: source.name ?? (side ? "the second table" : "the table") };
  });
  const added = other.columns.filter((column) => !right.columns.includes(column));

  const rowOfKey = new Map<string | undefined, number>();
  for (let row = 0; row < other.rows; row++) {
    const key = right.keyAt(row);
    const earlier = rowOfKey.get(key);
    if (key === undefined) continue;
    if (earlier === undefined) rowOfKey.set(key, row);
    else if (added.some((column) => cellAt(column, row) !== cellAt(column, earlier))) {
      throw new InputError("repeated-key", {
        at: { file: other.name, row: other.rowNumbers[row] },
        problem: `${quote(right.show(row))} is also in row ${other.rowNumbers[earlier]}, with other values`,
        remedy: "Give each key one row, or name more columns in `by`.",
      });
    }
  }
  const matches = new Int32Array(table.rows).map((_, row) => rowOfKey.get(left.keyAt(row)) ?? NO_MATCH);
  const unmatched = positionsWhere(table.rows, (row) => matches[row] === NO_MATCH);
  if (unmatched.length === table.rows) {
    throw new InputError("no-matching-key", {
      at: { file: other.name },
      problem: `no key matches: it has ${quote(right.show(0))} where ${left.title} has ${quote(left.show(0))}`,
      remedy: "Spell the keys alike, or name other columns in `by`.",
    });
  }
  const matched = new Set(matches);
  const unused = [...rowOfKey.values()].filter((row) => !matched.has(row));
  for (const [rows, from, to] of [
    [[...unmatched], left, right],
    [unused, right, left],
  ] as const) {
    if (rows.length === 0) continue;
    const keys = quoteList([...new Set(rows.map(from.show))], 8);
    notes.push(`No match in ${to.title} for ${counted(rows.length, "row")} of ${from.title}: ${keys}.`);
  }
  const columns = added.map((column) => spread(column, other, matches));
  return { ...table, columns: withUniqueNames([...table.columns, ...columns], notes) };
}

/** A column of the second table in the first one's rows. It keeps its own table's way of writing numbers. */
function spread(column: Column, { delimiter, decimal }: Table, matches: Int32Array): Column {
  const empty = column.texts.length + 1;
  return {
    name: column.name,
    numbers: Float64Array.from(matches, (row) => column.numbers[row] ?? Number.NaN),
    places: Uint8Array.from(matches, (row) => column.places?.[row] ?? 0),
    codes: matches.map((row) => (row === NO_MATCH ? empty : (column.codes?.[row] ?? 0))),
    texts: [...column.texts, ""],
    source: { delimiter, decimal },
  };
}
