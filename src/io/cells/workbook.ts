import { type CellValue, readXlsx, type Sheet as StoredSheet, type Workbook } from "hucre/xlsx";
import { InputError } from "../../core/input-error.js";
import { unzip } from "../codecs/compression.js";
import { checkTableSize, type Sheet, type SheetOptions } from "./sheets.js";
import { UNSAVED_FORMULA } from "./spelling.js";

/** The sheets that hold something: at least one. A hidden one counts only if `sheet` names it. */
export async function readSheets(bytes: Uint8Array, { name: file, sheet }: SheetOptions): Promise<Sheet[]> {
  const workbook = await decodeWorkbook(bytes, file);
  const filled = workbook.sheets
    .filter(({ name, hidden, veryHidden }) => name === sheet || !(hidden || veryHidden))
    .map((stored) => ({ name: stored.name, rows: sheetRows(stored, workbook.dateSystem) }))
    .filter(({ rows }) => rows.length > 0);
  if (filled.length > 0) return filled;
  throw new InputError("no-such-sheet", {
    at: { file },
    problem: "every visible sheet is empty",
    remedy: "Check that this is the right file.",
  });
}

async function decodeWorkbook(bytes: Uint8Array, file: string | undefined): Promise<Workbook> {
  try {
    checkTableSize(unzip(bytes).total, file);
    return await readXlsx(bytes);
  } catch (cause) {
    if (cause instanceof InputError && cause.code === "too-large") throw cause;
    throw new InputError("damaged-file", {
      at: { file },
      problem: "this zip archive is not a readable .xlsx workbook",
      remedy: "If it holds a table, unzip it. If it is a spreadsheet, save it as .xlsx or CSV.",
      cause,
    });
  }
}

function sheetRows(sheet: StoredSheet, dateSystem: Workbook["dateSystem"]): string[][] {
  const rows = sheet.rows.map((row) => Array.from(row, (value) => cellText(value, dateSystem)));
  for (const [row, column] of unsavedFormulas(sheet)) rows[row][column] = UNSAVED_FORMULA;
  // A merged cell's value holds for all its rows. Across columns it is a title, and is not repeated.
  for (const { startRow, endRow, startCol } of sheet.merges ?? []) {
    const value = rows[startRow]?.[startCol];
    if (value) for (const row of rows.slice(startRow + 1, endRow + 1)) row[startCol] = value;
  }
  // Cells that only have a format lie beyond the data.
  const widths = rows.map((row) => row.findLastIndex(Boolean) + 1);
  const width = widths.reduce((a, b) => Math.max(a, b), 0);
  return rows
    .slice(0, widths.findLastIndex(Boolean) + 1)
    .map((row) => (row.length === width ? row : Array.from({ length: width }, (_, i) => row[i] ?? "")));
}

/** Programs that write formulas do not compute them. They save no result, or 0 for every one. */
function unsavedFormulas({ cells }: StoredSheet): number[][] {
  const formulas = [...(cells ?? [])].filter(([, { formula }]) => formula !== undefined);
  const areAllZero = formulas.length > 3 && formulas.every(([, { value }]) => value === 0);
  return formulas
    .filter(([, { value }]) => areAllZero || value === null)
    .map(([place]) => place.split(",").map(Number));
}

function cellText(value: CellValue | undefined, dateSystem: Workbook["dateSystem"]): string {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (!(value instanceof Date)) return String(value ?? "").trim();
  const text = value.toJSON()?.replace(/(\.000)?Z$/, "") ?? "";
  // A time of day is stored as a moment of day zero.
  const isTime = text.startsWith(dateSystem === "1904" ? "1904-01-01" : "1899-12-3");
  return isTime ? text.slice(11) : text.replace(/T00:00:00$/, "");
}
