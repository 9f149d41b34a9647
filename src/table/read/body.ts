import { InputError } from "../../core/input-error.js";
import { counted } from "../../core/wording.js";
import { forEachRow, WHITESPACE } from "../../io/cells/delimited.js";
import { decodeText } from "../../io/text.js";
import { startThreads } from "../../kernels/threads.js";
import { type Body, ColumnReader, LINE_BREAK_STAND_IN } from "./column-reader.js";

/** Small enough that a piece, its numbers and its words stay in the processor's cache. */
const PIECE_BYTES = 131_072;
const PIECES_AT_ONCE = 40;
/** Fewer are read before a thread has started. */
const FEWEST_BYTES_FOR_THREADS = 13e6;
const LINE_FEED = 0x0a;
/** ASCII's unit separator, which joins cells that a parser has already split. */
const JOINER = "\x1f";

/** A comment, a Markdown fence or DOS's end mark, but neither a spreadsheet's error nor an id such as `#12`. */
const COMMENT = /^\s*(```|\cZ|"?#(?![A-Z/0]+[!?]|N\/A|\d))/;

export interface BodyOptions {
  readonly name?: string;
  readonly width: number;
  /** How many rows lie above the first one of data. */
  readonly start: number;
  readonly decimal?: string;
  readonly notes: string[];
}

/** Starts the threads if a text of this size repays them. They get ready while the caller fetches it. */
export function prepareToRead(bytes: number): void {
  if (bytes > FEWEST_BYTES_FOR_THREADS) startThreads();
}

/** The columns of delimited text. Once a piece has more than enclosing quotes, the CSV parser splits the rest. */
export function readTextBody(bytes: Uint8Array, delimiter: string, options: BodyOptions): Body {
  const { width, decimal, name } = options;
  const starts = [0];
  for (let at = 0; at < bytes.length; starts.push(at))
    at = bytes.indexOf(LINE_FEED, at + Math.max(PIECE_BYTES, 256 * width)) + 1 || bytes.length;
  const pieces = starts.slice(1).map((end, i) => endedLines(bytes.subarray(starts[i], end)));
  prepareToRead(bytes.length);
  return readBody(bytes.length, { ...options, delimiter }, (reader) => {
    let read = 0;
    for (let first = 0; first === read && first < pieces.length; first += PIECES_AT_ONCE)
      read += reader.add(pieces.slice(first, first + PIECES_AT_ONCE), { delimiter, decimal, quote: '"' });
    const firstRow = reader.rowNumber;
    const onBadQuotes = (row: number) => {
      throw new InputError("bad-quotes", {
        at: { file: name, row: firstRow + row },
        problem: "a cell opens with a quote that does not close at its end",
        remedy: 'Remove the stray quote. Inside a quoted cell, a quote is written twice: "5"" nail".',
      });
    };
    // As the kernel does, the parser is to keep the quotes of "NA".
    const rest = decodeText(bytes.subarray(starts[read])).replace(/(?<!")"NA"(?!")/g, '"""NA"""');
    addRows(reader, decimal, (add) => forEachRow(rest, { delimiter, onBadQuotes }, add));
  });
}

function endedLines(lines: Uint8Array): Uint8Array {
  if (lines.at(-1) === LINE_FEED) return lines;
  const ended = new Uint8Array(lines.length + 1).fill(LINE_FEED, -1);
  ended.set(lines);
  return ended;
}

export function readSheetBody(rows: readonly string[][], options: BodyOptions): Body {
  return readBody(0, options, (reader) =>
    addRows(reader, options.decimal, (add) => rows.slice(options.start).forEach(add)),
  );
}

function addRows(
  reader: ColumnReader,
  decimal: string | undefined,
  supply: (add: (cells: string[]) => void) => void,
): void {
  let piece = "";
  const flush = () => {
    if (piece) reader.add([new TextEncoder().encode(piece)], { delimiter: JOINER, decimal });
    piece = "";
  };
  supply((cells) => {
    piece += `${cells.join(JOINER).replaceAll("\n", LINE_BREAK_STAND_IN)}\n`;
    if (piece.length > PIECE_BYTES) flush();
  });
  flush();
}

/** A line of another width is a comment, or a note in words below the table. Anything else is refused. */
function readBody(
  expectedBytes: number,
  options: BodyOptions & { delimiter?: string },
  fill: (reader: ColumnReader) => void,
): Body {
  const worded: { cells: number; row: number }[] = [];
  const reader = new ColumnReader(options.width, expectedBytes, options.start + 1, (line, cells, row) => {
    if (COMMENT.test(line)) return;
    const isProse = /^\W*(\d+ )?\p{L}/u.test(line) && (cells <= 2 || / \p{L}+ /u.test(line));
    if (!isProse || worded.length >= 20) throw raggedRow(worded[0] ?? { cells, row }, options);
    worded.push({ cells, row });
  });
  fill(reader);
  const body = reader.finish();
  if (worded.length > 0) {
    if (worded[0].row < (body.rowNumbers.at(-1) ?? Infinity)) throw raggedRow(worded[0], options);
    options.notes.push(
      `Skipped ${counted(worded.length, "line")} of text below the table, from row ${worded[0].row}.`,
    );
  }
  return body;
}

function raggedRow(
  { cells, row }: { cells: number; row: number },
  { name, width, delimiter }: { name?: string; width: number; delimiter?: string },
): InputError {
  const separator = delimiter === WHITESPACE ? "a space" : JSON.stringify(delimiter ?? ",");
  const fix =
    cells > width ? `Put quotes around any cell that holds ${separator}` : "Write NA for each missing cell";
  const cause = delimiter === "," ? ` ${SPLIT_NUMBERS_ADVICE}` : "";
  return new InputError("ragged-row", {
    at: { file: name, row },
    problem: `found ${counted(cells, "cell")}, but the other rows have ${width}`,
    remedy: `${fix}, or pass \`delimiter\` if the rows were split wrongly.${cause}`,
  });
}

/** Numbers such as 21,5 or 1,234 fall apart in a comma-separated file unless they are quoted. */
export const SPLIT_NUMBERS_ADVICE =
  "If numbers are written with a comma (21,5), it has split them: save the table with semicolons or as .xlsx.";

/**
 * Rows such as `21,5, 7, 1` split evenly, and without a header nothing else would show the fault. So they are
 * refused if every comma that has no space after it lies inside what could be one number.
 */
export function checkNumbersAreWhole(lines: readonly string[], firstRow: number, file?: string): void {
  const filled = lines.filter((line) => line.trim() !== "").map((line) => line.trim().split(/, +/));
  const hasComma = (cell: string) => cell.includes(",");
  const isSuspect = (cells: string[]) =>
    cells.length > 1 &&
    cells.some(hasComma) &&
    cells.filter(hasComma).every((cell) => /^[-+]?\d+,\d+$/.test(cell));
  if (filled.length === 0 || !filled.every(isSuspect) || lines.some((line) => /\d\.\d/.test(line))) return;
  throw new InputError("ambiguous-number", {
    at: { file, row: firstRow },
    problem: `"${filled[0].find(hasComma)}" could be one number or two, since commas also separate the cells`,
    remedy: `${SPLIT_NUMBERS_ADVICE} If they are two, pass \`delimiter: ","\`.`,
  });
}
