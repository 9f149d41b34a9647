import { InputError } from "../../core/input-error.js";
import { once } from "../../core/once.js";
import { guessDelimiter, splitRows } from "../../io/cells/delimited.js";
import { type DecimalMark, guessDecimalMark, parseNumber } from "../../io/cells/numbers.js";
import { kernels } from "../../kernels/instance.js";
import { allocateArray, allocateCopy, withScratch } from "../../kernels/memory.js";

/** A row of a sheet, with its cells read as numbers. */
export interface Row {
  /** Counted from 1, as in an editor. */
  readonly line: number;
  /** As written. Most rows are never asked. */
  cells(): readonly string[];
  /** One for each cell: NaN if it is empty or text. */
  readonly values: Float32Array;
  /** How many cells are a number, or a word for a missing one. */
  readonly numbers: number;
  /** The columns of the first and the last of those. */
  readonly first: number;
  readonly last: number;
  /** The columns of the cells that are neither empty nor among those. */
  readonly words: readonly number[];
}

const MISSING = /^(?:-?nan|na|n\/a|#[A-Z][A-Z/0]+[!?]?|null|none|[-+]?inf(?:inity)?|-+)$/i;
/** A camera marks a reading outside its range with a sign in front, and people add the unit behind. */
const DECORATED = /^[<>*~]? ?([-+−\d.,e]{1,30})\s?(?:[°º]\s?[CF]?|℃|℉|K)?$/;

/** `23,456` could be thousands in a table, but no temperature is written so. */
function decimalMarkOf(rows: readonly (readonly string[])[]): DecimalMark {
  const bare = rows
    .flatMap((cells) => cells.filter(Boolean).slice(0, 50))
    .map((cell) => DECORATED.exec(cell)?.[1] ?? "");
  const having = (mark: string) => bare.filter((cell) => cell.includes(mark)).length;
  return guessDecimalMark(bare) ?? (having(",") > having(".") ? "," : ".");
}

function parseRow(cells: readonly string[], line: number, mark: DecimalMark): Row {
  const values = new Float32Array(cells.length).fill(Number.NaN);
  const words: number[] = [];
  const otherMark = mark === "." ? "," : ".";
  let [numbers, first, last] = [0, -1, -1];
  for (let column = 0; column < cells.length; column++) {
    const cell = cells[column];
    if (cell === "") continue;
    // A stray `23,456` among decimal points is no 23456.
    const value = cell.includes(otherMark) ? Number.NaN : numberIn(cell, mark);
    if (Number.isNaN(value) && !MISSING.test(cell)) {
      words.push(column);
      continue;
    }
    values[column] = value;
    if (numbers++ === 0) first = column;
    last = column;
  }
  return { line, cells: () => cells, values, numbers, first, last, words };
}

function numberIn(cell: string, mark: DecimalMark): number {
  const plain = parseNumber(cell, mark);
  return Number.isNaN(plain) ? parseNumber(DECORATED.exec(cell)?.[1] ?? "", mark) : plain;
}

const LINE_FEED = 0x0a;
const NO_BYTE = 256;
const MOST_LINES = 1_000_000;
/** Lines of plain numbers never become strings. Others do, at some 40 bytes a cell. */
const MOST_CHARACTERS_AS_CELLS = 64_000_000;

/** Every row of a workbook's sheet, blank ones too. */
export function sheetRows(rows: readonly (readonly string[])[]): Row[] {
  const mark = decimalMarkOf(spread(rows));
  return rows.map((cells, index) => parseRow(cells, index + 1, mark));
}

function spread<T>(items: readonly T[]): T[] {
  const step = Math.ceil(items.length / 12);
  return items.filter((_, index) => index % step === 0);
}

/** Every line of a text, blank ones too. */
export function textRows(text: string): Row[] {
  const lines = text.split("\n", MOST_LINES + 1);
  if (lines.length > MOST_LINES) throw tooMuchText();
  // Lines from all over the file outvote a long title.
  const sample = spread(lines.filter((line) => /\d/.test(line))).join("\n");
  const delimiter = guessDelimiter(sample);
  const mark = decimalMarkOf(splitRows(sample, { delimiter }));
  const plain = plainLines(text, lines, delimiter, mark);
  const others = lines.filter((_, index) => !plain[index]);
  if (others.reduce((sum, { length }) => sum + length, 0) > MOST_CHARACTERS_AS_CELLS) throw tooMuchText();
  return lines.map((line, index) => {
    const cells = () => splitRows(line.replace(/\r$/, ""), { delimiter })[0] ?? [];
    const values = plain[index];
    return values ? plainRow(values, index + 1, once(cells)) : parseRow(cells(), index + 1, mark);
  });
}

/** The numbers of each line that has nothing else. Making a string of every cell took 10 times as long. */
function plainLines(text: string, lines: readonly string[], delimiter: string, mark: DecimalMark) {
  const bytes = new TextEncoder().encode(`${text}\n`);
  const markByte = mark === delimiter ? NO_BYTE : mark.charCodeAt(0);
  return withScratch(() => {
    const start = allocateCopy(Uint8Array, bytes).byteOffset;
    const values = allocateArray(
      Float64Array,
      1 + lines.reduce((most, { length }) => Math.max(most, length), 0),
    );
    let at = 0;
    return lines.map(() => {
      const cells = kernels().readMatrixLine(
        start + at,
        delimiter.charCodeAt(0),
        markByte,
        values.byteOffset,
      );
      at = bytes.indexOf(LINE_FEED, at) + 1;
      return cells > 0 ? new Float32Array(values.subarray(0, cells)) : undefined;
    });
  });
}

function plainRow(values: Float32Array, line: number, cells: Row["cells"]): Row {
  let [numbers, first, last] = [0, -1, -1];
  for (let column = 0; column < values.length; column++) {
    if (Number.isNaN(values[column])) continue;
    if (numbers++ === 0) first = column;
    last = column;
  }
  return { line, cells, values, numbers, first, last, words: [] };
}

function tooMuchText(): InputError {
  return new InputError("too-large", {
    problem: `the text has over ${MOST_LINES / 1e6} million lines, or over ${MOST_CHARACTERS_AS_CELLS / 1e6} MB that are not plain numbers`,
    remedy: "Export fewer frames to a file.",
  });
}
