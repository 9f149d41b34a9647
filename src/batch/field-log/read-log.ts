import { InputError } from "../../core/input-error.js";
import { quoteList } from "../../core/wording.js";
import { type DecimalMark, guessDecimalMark } from "../../io/cells/numbers.js";
import { readCells } from "../../io/cells/read-cells.js";
import { fold, tidy } from "../../io/cells/spelling.js";
import { readBytes } from "../files/read-file.js";
import { settingColumn } from "./settings.js";

export interface LogRow {
  /** From 1, as in an editor. */
  readonly number: number;
  /** One for each heading. */
  readonly cells: readonly string[];
}

export interface Log {
  readonly path: string;
  readonly headings: readonly string[];
  readonly rows: readonly LogRow[];
  readonly mark: DecimalMark;
  /** The column that names the images. Without one, the log shares columns with the name pattern. */
  readonly fileColumn?: number;
}

/** Best first. */
const FILE_HEADINGS = [/^file$/, /^file[ _-]?name$/, /^(image|picture)([ _-]?(file|name))?$/];

/** Reads a field log, whose headings are the first row that has a `file` column or one of the `sharedHeadings`. */
export async function readLog(path: string, sharedHeadings: readonly string[]): Promise<Log> {
  const { rows: cells, delimiter } = await readCells(readBytes(path), { name: path });
  const all = cells
    .map((row, index) => ({ number: index + 1, cells: row.map(tidy) }))
    .filter((row) => row.cells.some(Boolean));
  const shared = sharedHeadings.map(fold);
  const start = all.findIndex(
    (row) => fileColumnOf(row) !== undefined || row.cells.some((cell) => shared.includes(fold(cell))),
  );
  if (start < 0) {
    throw new InputError("bad-field-log", {
      at: { file: path },
      problem: `no column is named "file"${all[0] ? `; the first row has ${quoteList(all[0].cells)}` : ""}`,
      remedy: 'Give the column with the images\' names the heading "file".',
    });
  }
  const header = all[start];
  const fileColumn = fileColumnOf(header);
  // Logs that were joined end to end repeat their headings.
  const body = all.slice(start + 1).filter((row) => row.cells.join() !== header.cells.join());
  const units = body[0] && isUnitRow(body[0], header, fileColumn) ? body.shift()?.cells : undefined;
  const headings = header.cells.map((heading, column) =>
    units?.[column] && settingColumn(heading)
      ? `${heading} (${units[column].replace(/[()[\]]/g, "")})`
      : heading,
  );
  const rows = body.map((row) => fitToHeadings(row, headings, path));
  const values = rows.flatMap((row) => row.cells.filter((_, column) => column !== fileColumn));
  const mark = guessDecimalMark(values) ?? (delimiter === ";" ? "," : ".");
  return { path, headings, rows, mark, fileColumn };
}

function fileColumnOf({ cells }: LogRow): number | undefined {
  return FILE_HEADINGS.map((heading) => cells.findIndex((cell) => heading.test(fold(cell)))).find(
    (column) => column >= 0,
  );
}

/** A row such as `, °F, m` below the headings. */
function isUnitRow({ cells }: LogRow, header: LogRow, fileColumn = 0): boolean {
  const isUnit = (cell: string, column: number) =>
    /^\D+$/.test(cell) && settingColumn(header.cells[column] ?? "")?.units;
  return /^[-–]?$/.test(cells[fileColumn]) && cells.some(isUnit);
}

/** A cell beyond the headings means that the row was split wrongly, and so that any of its cells may be misplaced. */
function fitToHeadings({ number, cells }: LogRow, headings: readonly string[], file: string): LogRow {
  if (!cells.slice(headings.length).some(Boolean))
    return { number, cells: headings.map((_, column) => cells[column] ?? "") };
  throw new InputError("ragged-row", {
    at: { file, row: number },
    problem: `it has ${cells.length} cells, but there are ${headings.length} headings`,
    remedy: "Write decimals with a point, and put quotes around text that holds a comma.",
  });
}
