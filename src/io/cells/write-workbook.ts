import { InputError } from "../../core/input-error.js";
import { type Cell, orEmpty } from "./write-cells.js";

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
