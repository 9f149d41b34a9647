import { InputError } from "../../core/input-error.js";
import { type ZipMember, zipPieces } from "../../core/zip-pieces.js";
import type { Cell } from "./write-cells.js";

// The least that ECMA-376 asks of a workbook. It is written here because a table may be too long to hold
// in memory, as write-excel-file must.

const SHEET_ROWS = 1_048_576;
const SHEET_COLUMNS = 16_384;
/** A zip file without its 64-bit extension counts bytes in 32 bits. */
const SHEET_BYTES = 2 ** 32 - 1;
const LETTERS_A_PIECE = 65_536;

const XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const SPREADSHEET = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const FROZEN_HEADER =
  '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>';

export interface WorkbookOptions {
  readonly sheet?: string;
}

/** A workbook of one sheet, whose first row is a header. Text is stored as text, never as a formula. */
export async function formatXlsx(
  rows: Iterable<readonly Cell[]>,
  options: WorkbookOptions = {},
): Promise<Uint8Array> {
  return new Uint8Array(await new Blob([...xlsxPieces(rows, options)]).arrayBuffer());
}

/** `formatXlsx` in pieces to be written one after another. The rows are read once, and none is kept. */
export function* xlsxPieces(
  rows: Iterable<readonly Cell[]>,
  { sheet = "Sheet1" }: WorkbookOptions = {},
): Generator<Uint8Array<ArrayBuffer>> {
  const parts = Object.entries({ ...fixedParts(sheet), "xl/worksheets/sheet1.xml": sheetXml(rows) });
  const members = parts.map(([name, texts]): ZipMember => [name, encoded(texts)]);
  yield* zipPieces(members, { compress: true, date: new Date(2000, 0, 1) });
}

function* encoded(texts: Iterable<string>): Generator<Uint8Array> {
  let size = 0;
  for (const text of texts) {
    const bytes = new TextEncoder().encode(text);
    size += bytes.length;
    if (size > SHEET_BYTES) throw tooLarge("4 GiB");
    yield bytes;
  }
}

function fixedParts(sheet: string): Record<string, string[]> {
  if (!/^[^'[\]:*?/\\]([^[\]:*?/\\]{0,29}[^'[\]:*?/\\])?$/.test(sheet)) {
    throw new InputError("bad-option", {
      problem: `a sheet cannot be named "${sheet}"`,
      remedy: "Use 1 to 31 characters, without [ ] : * ? / \\ or an apostrophe at either end.",
    });
  }
  const type = (part: string, kind: string) =>
    `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml"/>`;
  const relation = (kind: string, target: string) => [
    `${XML}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">`,
    `<Relationship Id="rId1" Type="${RELATIONS}/${kind}" Target="${target}"/></Relationships>`,
  ];
  return {
    "[Content_Types].xml": [
      `${XML}<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
      `${type("workbook", "sheet.main")}${type("worksheets/sheet1", "worksheet")}</Types>`,
    ],
    "_rels/.rels": relation("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": relation("worksheet", "worksheets/sheet1.xml"),
    "xl/workbook.xml": [
      `${XML}<workbook ${SPREADSHEET} xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews>`,
      `<sheets><sheet name="${escapeXml(sheet)}" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    ],
  };
}

function* sheetXml(rows: Iterable<readonly Cell[]>): Generator<string> {
  let [text, number] = [`${XML}<worksheet ${SPREADSHEET}>${FROZEN_HEADER}<sheetData>`, 0];
  for (const row of rows) {
    if (++number > SHEET_ROWS || row.length > SHEET_COLUMNS)
      throw tooLarge(`${SHEET_ROWS} rows and ${SHEET_COLUMNS} columns`);
    const cells = row.map((cell, column) => cellXml(cell, columnName(column) + number));
    text += `<row r="${number}">${cells.join("")}</row>`;
    if (text.length < LETTERS_A_PIECE) continue;
    yield text;
    text = "";
  }
  yield `${text}</sheetData></worksheet>`;
}

function cellXml(cell: Cell, address: string): string {
  if (cell === null || cell === undefined || Number.isNaN(cell)) return "";
  if (typeof cell === "boolean") return `<c r="${address}" t="b"><v>${Number(cell)}</v></c>`;
  if (Number.isFinite(cell)) return `<c r="${address}"><v>${cell}</v></c>`;
  return `<c r="${address}" t="inlineStr"><is><t xml:space="preserve">${escapeXml(String(cell))}</t></is></c>`;
}

/** A, B… Z, AA, AB… */
function columnName(column: number): string {
  return (
    (column < 26 ? "" : columnName(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26))
  );
}

/** XML has no way to hold most control characters. A spreadsheet reads `_x0041_` as "A" unless its `_` is spelt so too. */
function escapeXml(text: string): string {
  return text
    .replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd")
    .replace(/_(?=x[\dA-Fa-f]{4}_)/g, "_x005F_")
    .replace(/[&<>"\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function tooLarge(limit: string): InputError {
  return new InputError("too-large", {
    problem: `a sheet holds at most ${limit}`,
    remedy: "Write CSV instead.",
  });
}
