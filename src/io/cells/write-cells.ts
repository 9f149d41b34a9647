import Papa from "papaparse";
import { InputError } from "../../core/input-error.js";

/** Null, undefined and NaN are written as an empty cell. */
export type Cell = string | number | boolean | null | undefined;
export type Rows = readonly (readonly Cell[])[];

export interface CsvOptions {
  readonly delimiter?: string;
}

/** Text that a spreadsheet would run as a formula. A lone sign and a signed number are harmless. */
const FORMULA = /^(?![-+][\d.,]*$)(?:\s*[-+=@]|[\t\r])/;

const PIECE_CELLS = 20_000;

const orEmpty = (cell: Cell) => (cell === undefined || Number.isNaN(cell) ? null : cell);

/**
 * CSV in which every row ends with `\n`, so that pieces can be joined. Text that a spreadsheet would run
 * as a formula gets a leading apostrophe; numbers, negative ones too, stay numbers.
 */
export function formatCsv(rows: Rows, { delimiter = "," }: CsvOptions = {}): string {
  // Only text can need quoting, and the library's checks cost more than writing a number does.
  const format = (cell: Cell) =>
    typeof cell === "string" && !/^(\w[\w.-]*)?$/.test(cell)
      ? Papa.unparse([[cell]], { delimiter, escapeFormulae: FORMULA })
      : orEmpty(cell);
  return rows.map((row) => `${row.map(format).join(delimiter)}\n`).join("");
}

/** As `formatCsv`, a few rows at a time, so that a long table need not be in memory. */
export function* csvPieces(rows: Iterable<readonly Cell[]>, options?: CsvOptions): Generator<string> {
  let piece: (readonly Cell[])[] = [];
  for (const row of rows) {
    if (piece.push(row) * row.length < PIECE_CELLS) continue;
    yield formatCsv(piece, options);
    piece = [];
  }
  yield formatCsv(piece, options);
}

const SHEET_ROWS = 1_048_576;
const SHEET_COLUMNS = 16_384;

/**
 * A workbook of one sheet, whose first row is a header. Text is stored as text, never as a formula.
 * The rows are read once and packed as they come, so a long table need not be in memory.
 */
export async function formatXlsx(
  rows: Iterable<readonly Cell[]>,
  { sheet = "Sheet1" }: { readonly sheet?: string } = {},
): Promise<Uint8Array> {
  if (!/^[^'[\]:*?/\\]([^[\]:*?/\\]{0,29}[^'[\]:*?/\\])?$/.test(sheet)) {
    throw new InputError("bad-option", {
      problem: `a sheet cannot be named "${sheet}"`,
      remedy: "Use 1 to 31 characters, without [ ] : * ? / \\ or an apostrophe at either end.",
    });
  }
  const { writeXlsxStream } = await import("hucre/xlsx");
  const stream = writeXlsxStream(sheetRows(rows), { name: sheet, freezePane: { rows: 1 } });
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** The library would go on in a second sheet, where few readers look. */
function* sheetRows(rows: Iterable<readonly Cell[]>) {
  let count = 0;
  for (const row of rows) {
    if (++count > SHEET_ROWS || row.length > SHEET_COLUMNS) {
      throw new InputError("too-large", {
        problem: `a sheet holds at most ${SHEET_ROWS} rows and ${SHEET_COLUMNS} columns`,
        remedy: "Write CSV instead.",
      });
    }
    yield row.map(sheetCell);
  }
}

function sheetCell(cell: Cell) {
  // A spreadsheet reads `_x0041_` as "A" unless its `_` is spelt so too, and the library leaves that to us.
  if (typeof cell === "string") return cell.replace(/_(?=x[\dA-Fa-f]{4}_)/g, "_x005F_");
  return cell === Infinity || cell === -Infinity ? String(cell) : orEmpty(cell);
}
