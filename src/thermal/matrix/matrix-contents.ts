import { InputError } from "../../core/input-error.js";
import { quote, quoteList } from "../../core/wording.js";
import type { Sheet } from "../../io/cells/sheets.js";
import { unpack } from "../../io/cells/unpack.js";
import { checkFrameCount, damaged } from "../../io/faults.js";
import type { Contents } from "../format.js";
import { numberContents } from "../number-grid.js";
import type { ReadOptions } from "../read-options.js";
import { findBlocks, type Matrix, readBlock } from "./blocks.js";
import { type Row, sheetRows, textRows } from "./rows.js";
import { statedNoData, statedSize, statedUnit } from "./titles.js";

const MOST_TITLES = 200;
const LONGEST_TITLE = 300;

/** Finds the matrices in text or in a workbook, and what the text around them says of their unit. */
export async function matrixContents(bytes: Uint8Array, options: ReadOptions): Promise<Contents> {
  const content = await unpack(bytes);
  const { rows, captions, warnings } =
    typeof content === "string"
      ? { rows: textRows(content), captions: [], warnings: [] }
      : matrixSheet(content);
  const blocks = findBlocks(rows);
  checkFrameCount(blocks.length);
  const matrices = blocks.map((block) => readBlock(block, rows));
  const titles = titlesOf(rows, new Set(blocks.flat()))
    .concat(captions.slice(0, MOST_TITLES))
    .map((title) => title.slice(0, LONGEST_TITLE));
  checkSizes(matrices, blocks, titles);
  const [{ width, height, sample, values: first }] = matrices;
  const stated = statedUnit(titles, sample);
  const decimals = matrices.some((matrix) => matrix.decimals);
  const numbers = (index: number) => matrices[index].values;
  const frames = matrices.length;
  const noData = statedNoData(titles);
  return numberContents(
    { width, height, frames, decimals, stated, noData, first, numbers, warnings },
    options,
  );
}

/** The text of the rows outside the matrices, and of any words in the corner of one. */
function titlesOf(rows: readonly Row[], matrixRows: ReadonlySet<Row>): string[] {
  return rows
    .filter((row) => row.words.length > 0 || (row.numbers > 0 && !matrixRows.has(row)))
    .slice(0, MOST_TITLES)
    .map((row) => (matrixRows.has(row) ? row.words.map((column) => row.cells()[column]) : row.cells()))
    .map((cells) => cells.filter(Boolean).join(" "));
}

function checkSizes(matrices: readonly Matrix[], blocks: readonly Row[][], titles: readonly string[]): void {
  const [{ width, height }] = matrices;
  const odd = matrices.findIndex((matrix) => matrix.width !== width || matrix.height !== height);
  if (odd > 0) {
    throw new InputError("uneven-frames", {
      at: { row: blocks[odd][0].line },
      problem: `a matrix of ${matrices[odd].width} × ${matrices[odd].height} starts here, after one of ${width} × ${height}`,
      remedy: "Remove any text from within the matrix, or export it again.",
    });
  }
  const stated = statedSize(titles, width);
  if (stated && (stated.width !== width || stated.height !== height)) {
    throw damaged(`it has ${width} × ${height} values where it announces ${stated.width} × ${stated.height}`);
  }
}

/** A sheet with fewer cells than this share of the largest is a cover, or a list of settings. */
const COVER_SHARE = 0.25;

const cellCount = ({ rows }: Sheet) => rows.length * rows[0].length;

/** The first large sheet. Later ones are not taken for frames, since they may hold the same image in other units. */
function matrixSheet(sheets: readonly Sheet[]) {
  const largest = Math.max(...sheets.map(cellCount));
  const isCover = (sheet: Sheet) => cellCount(sheet) < COVER_SHARE * largest;
  const [chosen, ...others] = sheets.filter((sheet) => !isCover(sheet));
  const covers = sheets
    .filter(isCover)
    .flatMap(({ rows }) => rows.map((cells) => cells.filter(Boolean).join(" ")));
  const leftOut = `Only the sheet ${quote(chosen.name)} is read, and not ${quoteList(
    others.map(({ name }) => name),
    3,
  )}.`;
  return {
    rows: sheetRows(chosen.rows),
    // Text from elsewhere in the file may name the unit. A sheet named F is sooner the sixth than in °F.
    captions: chosen.name.length > 1 ? [chosen.name, ...covers] : covers,
    warnings: others.length > 0 ? [leftOut] : [],
  };
}
