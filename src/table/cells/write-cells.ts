import Papa from "papaparse";
import { InputError } from "../../core/input-error.js";

/** Null, undefined and NaN are written as an empty cell. */
export type Cell = string | number | boolean | null | undefined;
export type Rows = readonly (readonly Cell[])[];

/** Text that a spreadsheet would run as a formula. A lone sign and a signed number are harmless. */
const FORMULA = /^(?![-+][\d.,]*$)(?:\s*[-+=@]|[\t\r])/;

const SHEET_ROWS = 1_048_576;
const SHEET_COLUMNS = 16_384;

const orEmpty = (cell: Cell) => (cell === undefined || Number.isNaN(cell) ? null : cell);

/**
 * CSV in which every row ends with `\n`, so that pieces can be joined. Text that a spreadsheet would run
 * as a formula gets a leading apostrophe; numbers, negative ones too, stay numbers.
 */
export function formatCsv(rows: Rows, { delimiter = "," }: { readonly delimiter?: string } = {}): string {
  // Only text can need quoting, and the library's checks cost more than writing a number does.
  const format = (cell: Cell) =>
    typeof cell === "string" && /\W/.test(cell)
      ? Papa.unparse([[cell]], { delimiter, escapeFormulae: FORMULA })
      : orEmpty(cell);
  return rows.map((row) => `${row.map(format).join(delimiter)}\n`).join("");
}

/** A workbook of one sheet, whose first row is a header. Text is stored as text, never as a formula. */
export async function formatXlsx(
  rows: Rows,
  { sheet }: { readonly sheet?: string } = {},
): Promise<Uint8Array> {
  if (rows.length > SHEET_ROWS || rows.some((row) => row.length > SHEET_COLUMNS)) {
    throw new InputError("too-large", {
      problem: `a sheet holds at most ${SHEET_ROWS} rows and ${SHEET_COLUMNS} columns`,
      remedy: "Write CSV instead.",
    });
  }
  const { default: writeWorkbook } = await import("write-excel-file/universal");
  const data = rows.map((row) =>
    row.map((cell) => (cell === Infinity || cell === -Infinity ? String(cell) : orEmpty(cell))),
  );
  const blob = await writeWorkbook(data, { sheet, stickyRowsCount: 1 }).toBlob();
  return new Uint8Array(await blob.arrayBuffer());
}
