import { unzipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { InputError } from "../../core/input-error.js";
import type { Sheet } from "./sheets.js";
import { checkTableSize } from "./unpack.js";

/** The sheets that hold something: at least one. */
export async function readSheets(bytes: Uint8Array, file: string | undefined): Promise<Sheet[]> {
  const filled = (await decodeWorkbook(bytes, file)).filter(({ data }) => data.length > 0);
  if (filled.length > 0)
    return filled.map(({ sheet, data }) => ({ name: sheet, rows: data.map((row) => row.map(cellText)) }));
  throw new InputError("no-such-sheet", {
    at: { file },
    problem: "every sheet is empty",
    remedy: "Check that this is the right file.",
  });
}

async function decodeWorkbook(bytes: Uint8Array, file: string | undefined) {
  try {
    let unpacked = 0;
    unzipSync(bytes, {
      filter({ originalSize }) {
        unpacked += originalSize;
        return false;
      },
    });
    checkTableSize(unpacked, file);
    return await readWorkbook(new Uint8Array(bytes).buffer);
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError("damaged-file", {
      at: { file },
      problem: "this zip archive is not a readable .xlsx workbook",
      remedy: "If it holds a table, unzip it. If it is a spreadsheet, save it as .xlsx or CSV.",
      cause,
    });
  }
}

function cellText(value: unknown): string {
  if (value instanceof Date) return value.toJSON()?.replace(/(T00:00:00)?\.000Z$/, "") ?? "";
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  return String(value ?? "").trim();
}
