import { InputError } from "../../core/input-error.js";
import { counted, quote, quoteList } from "../../core/wording.js";
import {
  checkDelimiter,
  firstLines,
  guessDelimiter,
  splitRows,
  WHITESPACE,
} from "../../io/cells/delimited.js";
import { type DecimalMark, guessDecimalMark } from "../../io/cells/numbers.js";
import type { CellOptions } from "../../io/cells/read-cells.js";
import { chooseSheet, type Sheet } from "../../io/cells/sheets.js";
import { fold } from "../../io/cells/spelling.js";
import { notContents, type TableContents, unpackLines } from "../../io/cells/unpack.js";
import { decodeText } from "../../io/text.js";
import { positionalName, QUOTED_NA, type Table } from "../table.js";
import { checkNumbersAreWhole, readSheetBody, readTextBody } from "./body.js";
import { alignedNames, isEmpty, withUniqueNames } from "./column-names.js";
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
export async function readTable(input: TableContents, options: TableOptions = {}): Promise<Table> {
  const content = await unpackLines(input, options.name, options.sheet);
  const table = Array.isArray(content) ? readWorkbook(content, options) : readText(content, options);
  if (table.rows > 0) return table;
  if (typeof input === "string" && /^[^\n,;\t]+\.\w{2,4}$/.test(input)) throw notContents("a file's name");
  throw new InputError("empty-table", {
    at: { file: options.name },
    problem: table.header ? "the table has a header but no rows" : "the table is empty",
    remedy: table.header
      ? "If that one row is data, pass `header: false`."
      : "Check that this is the right file.",
  });
}

function readText(bytes: Uint8Array, options: TableOptions): Table {
  const top = decodeText(bytes.subarray(0, offsetOfLine(bytes, (options.skip ?? 0) + SAMPLE_ROWS + 1)));
  if (/^\s*(\[\s*)?\{\s*"|^\s*<(\?xml|!doctype|html|table)|^%PDF/i.test(top.slice(0, 200))) {
    throw new InputError("unsupported-format", {
      at: { file: options.name },
      problem: "this is JSON, HTML, XML or PDF, not rows of cells",
      remedy: "Give the table as CSV, TSV, xlsx or LIBSVM.",
    });
  }
  if (options.delimiter === undefined && isLibsvm(top)) return readLibsvm(decodeText(bytes), options.name);
  // Excel's own way to state the delimiter.
  const stated = /^"?sep=(.)"?\r?\n/i.exec(top);
  const skip = Math.max(options.skip ?? 0, stated ? 1 : 0);
  const text = top.split("\n").slice(skip).join("\n");
  const delimiter =
    options.delimiter ?? stated?.[1] ?? (startsWithOnlyName(text, options) ? "\t" : guessDelimiter(text));
  checkDelimiter(delimiter);

  const head = firstLines(text);
  const sample = splitRows(delimiter === WHITESPACE ? head.replace(/^#[ \t]+/gm, "#\u00a0") : head, {
    delimiter,
  });
  const local = findLayout(sample, { ...options, skip: 0 });
  const above = sample.slice(0, local.start);
  const linesAbove = above.length + above.flat().join("").split("\n").length - 1;
  const firstData = head.split("\n").slice(linesAbove);
  const layout = shifted(local, skip);
  if (delimiter === "," && !options.delimiter && !layout.header)
    checkNumbersAreWhole(firstData, layout.start + 1, options.name);
  const cells = sample.slice(local.start).flat();
  const decimal = options.decimal ?? guessDecimalMark(cells);
  const notes: string[] = [];
  // Where points prove nothing, as in 1.297, they are kept as text until the whole column can be judged.
  const isPointSure = delimiter === "," && !cells.some((cell) => /^[-+]?\d+\.\d{3}$/.test(cell));
  const plainMark = decimal ?? (isPointSure ? "." : undefined);
  const body = readTextBody(bytes.subarray(offsetOfLine(bytes, skip + linesAbove)), delimiter, {
    ...layout,
    name: options.name,
    decimal: plainMark,
    notes,
  });
  const source = { name: options.name, delimiter, decimal, isDecimalGiven: !!options.decimal, notes };
  return assemble(quotesEveryCell(firstData.join("\n")) ? withBareNa(body) : body, layout, source, options);
}

/** Whether numbers are quoted and nothing is bare. Quotes then say nothing of what a cell is. */
function quotesEveryCell(lines: string): boolean {
  return /"-?[\d.,]+"/.test(lines) && !/\w/.test(lines.replace(/"[^"]*"|^#.*/gm, ""));
}

function withBareNa(body: Body): Body {
  const bare = (texts: readonly string[]) => texts.map((text) => (text === QUOTED_NA ? "NA" : text));
  return { ...body, columns: body.columns.map((column) => ({ ...column, texts: bare(column.texts) })) };
}

/** A table of one column has no delimiter to find, and its cells may hold any. */
function startsWithOnlyName(text: string, { expectedNames }: TableOptions): boolean {
  return expectedNames?.length === 1 && fold(/^\s*(.*)/.exec(text)?.[1] ?? "") === fold(expectedNames[0]);
}

function shifted(layout: Layout, rows: number): Layout {
  const [header, units] = [layout.header, layout.units].map(
    (row) => row && { ...row, index: row.index + rows },
  );
  return { ...layout, header, units, start: layout.start + rows };
}

/** The first line starts after any byte-order mark. */
function offsetOfLine(bytes: Uint8Array, line: number): number {
  let at = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
  for (let i = 0; i < line && at < bytes.length; i++) at = bytes.indexOf(0x0a, at) + 1 || bytes.length;
  return at;
}

function readWorkbook(sheets: readonly Sheet[], options: TableOptions): Table {
  const { name: sheet, rows } = chooseSheet(sheets, options);
  const otherSheets = sheets.map(({ name }) => name).filter((name) => name !== sheet);
  const layout = findLayout(rows.slice(0, (options.skip ?? 0) + SAMPLE_ROWS), options);
  const isOneOfSeveral = otherSheets.length > 0 && options.sheet === undefined;
  const notes = isOneOfSeveral
    ? [`Read the sheet ${quote(sheet)}; \`sheet\` chooses among ${quoteList(otherSheets)}.`]
    : [];
  const body = readSheetBody(rows, { ...layout, name: options.name, decimal: ".", notes });
  return assemble(body, layout, { name: options.name, decimal: options.decimal ?? ".", notes }, options);
}

type Source = Pick<Table, "name" | "delimiter" | "decimal" | "isDecimalGiven"> & { readonly notes: string[] };

function assemble(body: Body, layout: Layout, source: Source, { expectedNames }: TableOptions): Table {
  if (layout.units) {
    const units = quoteList(layout.units.cells.filter(Boolean), 6);
    source.notes.unshift(`Skipped row ${layout.units.index + 1}, which holds units: ${units}.`);
  }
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
