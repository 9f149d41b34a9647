import { checkDelimiter, guessDelimiter, splitRows } from "./delimited.js";
import { chooseSheet, type SheetOptions } from "./sheets.js";
import { type TableContents, unpack } from "./unpack.js";

export interface CellOptions extends SheetOptions {
  /** One character; a space stands for any run of spaces and tabs. Default: found from the first lines. */
  readonly delimiter?: string;
}

export interface Cells {
  /** Every row, title and blank ones too, so that `rows[i]` is the editor's row i + 1. Cells are trimmed. */
  readonly rows: string[][];
  /** Absent for a workbook, whose numbers always come with a decimal point. */
  readonly delimiter?: string;
}

/** Splits delimited text (UTF-8, UTF-16 or Windows-1252; gzipped or not) or an xlsx sheet into cells. */
export async function readCells(input: TableContents, options: CellOptions = {}): Promise<Cells> {
  const content = await unpack(input, options.name, options.sheet);
  if (typeof content !== "string") return { rows: chooseSheet(content, options).rows };
  const delimiter = options.delimiter ?? guessDelimiter(content);
  checkDelimiter(delimiter);
  return { rows: splitRows(content, { delimiter }), delimiter };
}
