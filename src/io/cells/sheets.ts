import { InputError } from "../../core/input-error.js";
import { quote, quoteList } from "../../core/wording.js";

/** A sheet of a workbook, with its cells as text. Every row is as wide as the widest. */
export interface Sheet {
  readonly name: string;
  readonly rows: string[][];
}

export interface SheetOptions {
  /** The file's name, for messages. */
  readonly name?: string;
  /** The name of a workbook's sheet. Default: the first with several rows and columns. */
  readonly sheet?: string;
}

export function chooseSheet(sheets: readonly Sheet[], { name: file, sheet }: SheetOptions): Sheet {
  // A first sheet of one row or one column is a cover or a note.
  if (sheet === undefined)
    return sheets.find(({ rows }) => rows.length > 1 && rows[0].length > 1) ?? sheets[0];
  const named = sheets.find(({ name }) => name === sheet);
  if (named) return named;
  throw new InputError("no-such-sheet", {
    at: { file },
    problem: `no sheet named ${quote(sheet)} holds anything`,
    remedy: `Choose one of ${quoteList(
      sheets.map(({ name }) => name),
      30,
    )}.`,
  });
}

/** A little under the longest string that JavaScript engines hold. */
const MAXIMUM_TABLE_BYTES = 500_000_000;

export function checkTableSize(bytes: number, file: string | undefined): void {
  if (bytes <= MAXIMUM_TABLE_BYTES) return;
  throw new InputError("too-large", {
    at: { file },
    problem: `the table holds more than ${MAXIMUM_TABLE_BYTES / 1e6} MB of text`,
    remedy: "Split it, or leave out rows or columns.",
  });
}
