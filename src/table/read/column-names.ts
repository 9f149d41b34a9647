import { InputError } from "../../core/input-error.js";
import { counted, quote } from "../../core/wording.js";
import { WHITESPACE } from "../../io/cells/delimited.js";
import { type Column, cellAt, positionalName, type Table } from "../table.js";
import { SPLIT_NUMBERS_ADVICE } from "./body.js";
import type { Body } from "./column-reader.js";
import type { Layout } from "./layout.js";

export function isEmpty({ codes, texts }: Omit<Column, "name">): boolean {
  return codes?.every((code) => texts[code - 1] === "") ?? false;
}

export function alignedNames(
  { cells, index }: NonNullable<Layout["header"]>,
  { columns }: Body,
  source: Pick<Table, "name" | "delimiter">,
): readonly string[] {
  const width = columns.length;
  if (cells.slice(width).every((cell) => cell === "") && columns.slice(cells.length).every(isEmpty))
    return cells;
  // R's write.table gives the column of row names no heading.
  if (cells.length === width - 1 && (source.delimiter === WHITESPACE || source.delimiter === "\t")) {
    const first = { ...columns[0], name: "" };
    const labels = Array.from(first.numbers, (_, row) => cellAt(first, row));
    const areRowNames = labels.every((label) => typeof label === "string" || Number.isInteger(label));
    if (areRowNames && new Set(labels).size === labels.length) return ["", ...cells];
  }
  const cause = source.delimiter === "," && cells.length < width ? `${SPLIT_NUMBERS_ADVICE} ` : "";
  throw new InputError("ragged-row", {
    at: { file: source.name, row: index + 1 },
    problem: `the header has ${counted(cells.length, "name")}, but the rows have ${counted(width, "cell")}`,
    remedy: `${cause}Give each column one name, and quote any cell that holds the delimiter. If this row is a title, pass \`skip: ${index + 1}\`.`,
  });
}

export function withUniqueNames(columns: readonly Column[], notes: string[]): Column[] {
  const written = new Set(columns.map((column) => column.name));
  const taken = new Set<string>();
  return columns.map((column, i) => {
    const base = column.name || positionalName(i + 1);
    let name = base;
    for (let copy = 2; taken.has(name) || (name !== column.name && written.has(name)); copy++)
      name = `${base}.${copy}`;
    if (column.name && name !== base)
      notes.push(`Two columns are named ${quote(base)}; the later one is now ${quote(name)}.`);
    taken.add(name);
    return { ...column, name };
  });
}
