import { InputError } from "../core/input-error.js";
import { formatCount } from "../core/wording.js";
import { formatCsv } from "../io/cells/write-cells.js";
import type { OddsRatioRow } from "../table/index.js";
import { formatInterval, formatLevel, formatOddsRatio } from "./format-statistics.js";
import { html, htmlPage, htmlTable } from "./html.js";

export interface OddsRatioTable {
  readonly rows: readonly OddsRatioRow[];
  /** The intervals' confidence level. */
  readonly level: number;
  /** Sentences for below the table: the outcome, the number of cases, the kind of interval. */
  readonly notes?: readonly string[];
}

/** Text cells under a row of headings. The first `textColumns` hold names, and the rest numbers. */
interface Layout {
  readonly cells: string[][];
  readonly textColumns: number;
  readonly notes: readonly string[];
}

const WRITERS = {
  md: toMarkdown,
  html: toHtml,
  tex: toLatex,
  csv: ({ cells }: Layout) => formatCsv(cells),
  tsv: ({ cells }: Layout) => formatCsv(cells, { delimiter: "\t" }),
  xlsx: async ({ cells, notes }: Layout) => {
    const { formatXlsx } = await import("../io/cells/write-cells.js");
    return formatXlsx([...cells, [], ...notes.map((note) => [note])], { sheet: "Odds ratios" });
  },
};

export type TableFormat = keyof typeof WRITERS;

/** The format that a file's extension asks for. */
export function tableFormatOf(file: string): TableFormat {
  const extension = file.slice(file.lastIndexOf(".") + 1).toLowerCase();
  if (Object.hasOwn(WRITERS, extension)) return extension as TableFormat;
  throw new InputError("bad-option", {
    at: { file },
    problem: "the extension names no format of table",
    remedy: `End the name with one of .${Object.keys(WRITERS).join(", .")}. Word opens the .html file.`,
  });
}

/** The table of odds ratios as journals print it, with a row for each reference level. */
export async function formatOddsRatioTable(
  table: OddsRatioTable,
  format: TableFormat,
): Promise<string | Uint8Array> {
  return WRITERS[tableFormatOf(format)](layOut(table));
}

function layOut({ rows, level, notes = [] }: OddsRatioTable): Layout {
  const unlessRepeated = (field: "outcome" | "variable") =>
    rows.map((row, i) =>
      row[field] === rows[i - 1]?.[field] && row.outcome === rows[i - 1]?.outcome ? "" : (row[field] ?? ""),
    );
  const count = (value?: number) => (value === undefined ? "" : formatCount(Number(value.toFixed(1))));
  const statistic = (format: (row: OddsRatioRow) => string) =>
    rows.map((row) => (row.isReference ? "" : format(row)));
  const used = (columns: string[][]) => columns.filter((column) => column.slice(1).some(Boolean));
  const names = used([
    ["Outcome", ...unlessRepeated("outcome")],
    ["Variable", ...unlessRepeated("variable")],
    ["Level", ...rows.map((row) => row.level ?? "")],
  ]);
  const numbers = used([
    ["N", ...rows.map(({ cases }) => count(cases))],
    ["Events", ...rows.map(({ events }) => count(events))],
    ["Odds ratio", ...rows.map((row) => (row.isReference ? "1 (reference)" : formatRatio(row.oddsRatio)))],
    [`${formatLevel(level)} CI`, ...statistic(({ interval }) => formatInterval(interval, formatRatio))],
    ["p", ...statistic(({ p }) => formatJournalP(p))],
  ]);
  const columns = [...names, ...numbers];
  const cells = Array.from({ length: rows.length + 1 }, (_, row) => columns.map((column) => column[row]));
  return { cells, textColumns: names.length, notes };
}

function formatRatio(ratio: number | null): string {
  return formatOddsRatio(ratio, 3);
}

function formatJournalP(p: number | null): string {
  if (p === null) return "–";
  return p < 0.001 ? "<0.001" : p.toFixed(3);
}

function toMarkdown({ cells, textColumns, notes }: Layout): string {
  const asText = (text: string) => text.replace(/[\\`*_[\]|&~$]|<(?!\d)/g, "\\$&").replace(/\s+/g, " ");
  const [headings, ...body] = cells.map((row) => row.map(asText));
  const rule = headings.map((_, column) => (column < textColumns ? "---" : "---:"));
  const lines = [headings, rule, ...body].map((row) => `| ${row.join(" | ")} |\n`);
  return lines.join("") + notes.map((note) => `\n${asText(note)}\n`).join("");
}

function toHtml({ cells: [headings, ...rows], textColumns, notes }: Layout): string {
  const body = [
    htmlTable(headings, rows, textColumns),
    notes.map((note) => html`<p class="muted">${note}</p>`),
  ];
  return htmlPage({ title: "Odds ratios", body });
}

const LATEX_NAMES: Readonly<Record<string, string>> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  // At the start of a row, LaTeX would read these as part of the line break before it.
  "[": "{[}",
  "*": "{*}",
};

function toLatex({ cells, textColumns, notes }: Layout): string {
  const asText = (text: string) =>
    text.replace(/[\\~^<>|[*&%$#_{}]/g, (sign) => LATEX_NAMES[sign] ?? `\\${sign}`).replace(/\s+/g, " ");
  const [headings, ...body] = cells.map((row) => `${row.map(asText).join(" & ")} \\\\`);
  const alignment = cells[0].map((_, column) => (column < textColumns ? "l" : "r")).join("");
  const table = [
    `\\begin{tabular}{${alignment}}`,
    "\\hline",
    headings,
    "\\hline",
    ...body,
    "\\hline",
    "\\end{tabular}",
  ];
  return `${[table.join("\n"), ...notes.map(asText)].join("\n\n")}\n`;
}
