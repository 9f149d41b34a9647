import { counted } from "../../core/counted.js";
import { InputError } from "../../core/input-error.js";
import { checkDelimiter, firstLines, guessDelimiter, splitRows, WHITESPACE } from "../cells/delimited.js";
import { type DecimalMark, guessDecimalMark } from "../cells/numbers.js";
import type { CellOptions } from "../cells/read-cells.js";
import { fold } from "../cells/spelling.js";
import { unpack, type Worksheet } from "../cells/unpack.js";
import { type Column, cellAt, positionalName, type Table } from "../table.js";
import { quote, quoteList } from "../wording.js";
import { readSheetBody, readTextBody } from "./body.js";
import type { Body } from "./column-reader.js";
import { withoutExtraRows } from "./extra-rows.js";
import { findLayout, type Layout, type LayoutOptions } from "./layout.js";
import { isLibsvm, readLibsvm } from "./libsvm.js";

export interface TableOptions extends CellOptions, LayoutOptions {
  /** Default: the mark that the numbers prove. Where they prove none, as with `1,234`, it must be given. */
  readonly decimal?: DecimalMark;
}

const SAMPLE_ROWS = 120;

/** Reads CSV, TSV, whitespace-separated text, LIBSVM (each gzipped or not) or xlsx, judging by the content. */
export async function readTable(input: Uint8Array | string, options: TableOptions = {}): Promise<Table> {
  const content = await unpack(input, options);
  const table = typeof content === "string" ? readText(content, options) : readWorksheet(content, options);
  if (table.rows > 0) return table;
  throw new InputError("empty-table", {
    at: { file: options.name },
    problem: table.header ? "the table has a header but no rows" : "the table is empty",
    remedy: table.header
      ? "If that one row is data, pass --no-header."
      : "Check that this is the right file.",
  });
}

function readText(whole: string, options: TableOptions): Table {
  if (/^\s*(\[\s*)?\{\s*"|^\s*<(\?xml|!doctype|html|table)|^%PDF/i.test(whole.slice(0, 200))) {
    throw new InputError("unsupported-format", {
      at: { file: options.name },
      problem: "this is JSON, HTML, XML or PDF, not rows of cells",
      remedy: "Give the table as CSV, TSV, xlsx or LIBSVM.",
    });
  }
  if (options.delimiter === undefined && isLibsvm(whole)) return readLibsvm(whole, options.name);
  // Excel's own way to state the delimiter.
  const stated = /^"?sep=(.)"?\r?\n/i.exec(whole);
  const skip = Math.max(options.skip ?? 0, stated ? 1 : 0);
  const text = whole.slice(offsetOfLine(whole, skip));
  const delimiter =
    options.delimiter ?? stated?.[1] ?? (startsWithOnlyName(text, options) ? "\t" : guessDelimiter(text));
  checkDelimiter(delimiter);

  const head = firstLines(text);
  const sample = splitRows(delimiter === WHITESPACE ? head.replace(/^#[ \t]+/gm, "#\u00a0") : head, {
    delimiter,
  });
  const local = findLayout(sample, { ...options, skip: 0 });
  const above = sample.slice(0, local.start);
  const offset = offsetOfLine(text, above.length + above.flat().join("").split("\n").length - 1);
  const layout = shifted(local, skip);
  const decimal = options.decimal ?? guessDecimalMark(sample.slice(local.start).flat());
  const notes: string[] = [];
  const plainMark = decimal ?? (delimiter === "," ? "." : undefined);
  const body = readTextBody(text, delimiter, {
    ...layout,
    name: options.name,
    offset,
    decimal: plainMark,
    notes,
  });
  return assemble(body, layout, { name: options.name, delimiter, decimal, notes }, options);
}

/** A table of one column has no delimiter to find, and its cells may hold any. */
function startsWithOnlyName(text: string, { expectedNames }: TableOptions): boolean {
  return expectedNames?.length === 1 && fold(/^\s*(.*)/.exec(text)?.[1] ?? "") === fold(expectedNames[0]);
}

function shifted(layout: Layout, rows: number): Layout {
  const header = layout.header && { ...layout.header, index: layout.header.index + rows };
  return { ...layout, header, start: layout.start + rows };
}

function offsetOfLine(text: string, line: number): number {
  let at = 0;
  for (let i = 0; i < line && at < text.length; i++) at = text.indexOf("\n", at) + 1 || text.length;
  return at;
}

function readWorksheet({ rows, sheet, otherSheets }: Worksheet, options: TableOptions): Table {
  const layout = findLayout(rows.slice(0, (options.skip ?? 0) + SAMPLE_ROWS), options);
  const isOneOfSeveral = otherSheets.length > 0 && options.sheet === undefined;
  const notes = isOneOfSeveral
    ? [`Read the sheet ${quote(sheet)}; --sheet chooses among ${quoteList(otherSheets)}.`]
    : [];
  const body = readSheetBody(rows, { ...layout, name: options.name, decimal: ".", notes });
  return assemble(body, layout, { name: options.name, decimal: options.decimal ?? ".", notes }, options);
}

type Source = Pick<Table, "name" | "delimiter" | "decimal"> & { readonly notes: string[] };

function assemble(body: Body, layout: Layout, source: Source, { expectedNames }: TableOptions): Table {
  if (layout.skipped > 0)
    source.notes.unshift(`Skipped ${counted(layout.skipped, "line")} of text above the data.`);
  const names = layout.header ? alignedNames(layout.header, body, source) : [];
  let columns = body.columns.map((column, i) => ({ ...column, name: names[i] ?? "" }));
  // A margin or a delimiter at the end of each line makes empty columns. Without a header, one inside keeps its place.
  const isReal = columns.map(
    (column, i) => column.name !== "" || !isEmpty(column) || expectedNames?.includes(positionalName(i + 1)),
  );
  const lastReal = isReal.lastIndexOf(true);
  columns = columns.filter((_, i) => isReal[i] || (!layout.header && i < lastReal));
  const table = {
    ...source,
    header: layout.header !== undefined,
    rows: body.rowNumbers.length,
    rowNumbers: body.rowNumbers,
  };
  return withoutExtraRows({ ...table, columns: withUniqueNames(columns, source.notes) });
}

function isEmpty({ codes, texts }: Omit<Column, "name">): boolean {
  return codes?.every((code) => texts[code - 1] === "") ?? false;
}

function alignedNames(
  { cells, index }: NonNullable<Layout["header"]>,
  { columns }: Body,
  source: Source,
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
  throw new InputError("ragged-row", {
    at: { file: source.name, row: index + 1 },
    problem: `the header has ${counted(cells.length, "name")}, but the rows have ${counted(width, "cell")}`,
    remedy: `Give each column one name, and quote any cell that holds the delimiter. If this row is a title, pass --skip ${index + 1}.`,
  });
}

function withUniqueNames(columns: readonly Column[], notes: string[]): Column[] {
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
