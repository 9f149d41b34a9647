import Papa from "papaparse";

/** Null, undefined and NaN are written as an empty cell. */
export type Cell = string | number | boolean | null | undefined;
export type Rows = readonly (readonly Cell[])[];

/** Text that a spreadsheet would run as a formula. A lone sign and a signed number are harmless. */
const FORMULA = /^(?![-+][\d.,]*$)(?:\s*[-+=@]|[\t\r])/;

export const orEmpty = (cell: Cell) => (cell === undefined || Number.isNaN(cell) ? null : cell);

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
