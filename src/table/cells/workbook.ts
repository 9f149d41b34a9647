import { unzipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { InputError } from "../../core/input-error.js";
import { checkTableSize, type UnpackOptions, type Worksheet } from "./unpack.js";

export async function readSheet(bytes: Uint8Array, { name, sheet }: UnpackOptions): Promise<Worksheet> {
  const sheets = (await readSheets(bytes, name)).filter(({ data }) => data.length > 0);
  // A first sheet of one row or one column is a cover or a note.
  const first = sheets.find(({ data }) => data.length > 1 && data[0].length > 1) ?? sheets[0];
  const chosen = sheet === undefined ? first : sheets.find((candidate) => candidate.sheet === sheet);
  if (!chosen) {
    const names = sheets.map((other) => JSON.stringify(other.sheet)).join(", ");
    throw new InputError("no-such-sheet", {
      at: { file: name },
      problem: sheets.length ? `no sheet named "${sheet}" holds anything` : "every sheet is empty",
      remedy: sheets.length ? `Choose one of ${names}.` : "Check that this is the right file.",
    });
  }
  return {
    rows: chosen.data.map((row) => row.map(cellText)),
    sheet: chosen.sheet,
    otherSheets: sheets.filter((other) => other !== chosen).map((other) => other.sheet),
  };
}

async function readSheets(bytes: Uint8Array, file: string | undefined) {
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
