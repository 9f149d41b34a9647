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
