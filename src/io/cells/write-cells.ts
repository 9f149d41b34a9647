import Papa from "papaparse";

/** Null, undefined and NaN are written as an empty cell. */
export type Cell = string | number | boolean | null | undefined;
export type Rows = readonly (readonly Cell[])[];

export interface CsvOptions {
  readonly delimiter?: string;
}

/** Text that a spreadsheet would run as a formula. A lone sign and a signed number are harmless. */
const FORMULA = /^(?![-+][\d.,]*$)(?:\s*[-+=@]|[\t\r])/;

const PIECE_CELLS = 20_000;

export const orEmpty = (cell: Cell) => (cell === undefined || Number.isNaN(cell) ? null : cell);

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
