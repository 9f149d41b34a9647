import Papa from "papaparse";
import { InputError } from "../../core/input-error.js";
import { isNumber } from "./numbers.js";

/** As a delimiter, a space stands for any run of spaces and tabs. */
export const WHITESPACE = " ";

/** In order of preference: `21,5;22,5` splits evenly at the comma too. */
const DELIMITERS = ["\t", ";", "|", ",", WHITESPACE];
const SAMPLE_LINES = 120;
const SAMPLE_CHARACTERS = 48_000;

export interface SplitOptions {
  readonly delimiter: string;
  /** Told of a row (from 0) whose quotes do not pair up. Without it, such a row is taken as it comes. */
  readonly onBadQuotes?: (row: number) => void;
}

/** Calls `onRow` with the cells of each row, blank rows included. Lines must end in `\n` or `\r\n`. */
export function forEachRow(text: string, options: SplitOptions, onRow: (cells: string[]) => void): void {
  const { delimiter, onBadQuotes } = options;
  let row = 0;
  Papa.parse<string[]>(withoutPadding(text.replaceAll("\r\n", "\n"), delimiter), {
    delimiter,
    newline: "\n",
    step({ data, errors }) {
      if (errors.length > 0) onBadQuotes?.(row);
      row++;
      onRow(data.map((cell) => cell.trim()));
    },
  });
}

export function splitRows(text: string, options: SplitOptions): string[][] {
  const rows: string[][] = [];
  forEachRow(text, options, (cells) => rows.push(cells));
  return rows;
}

/** The parser knows neither runs of spaces nor a space before an opening quote. */
function withoutPadding(text: string, delimiter: string): string {
  if (delimiter === WHITESPACE) {
    return text.replace(/("[^"\n]*")|[ \t]+/g, (_, quoted) => quoted ?? " ").replace(/^ | $/gm, "");
  }
  if (!text.includes(' "')) return text;
  const start = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(new RegExp(`(^|${start}) *((?:"[^"]*")+)`, "gm"), "$1$2");
}

/** The first whole lines: enough to see past any title to the table, yet quick to parse several times. */
export function firstLines(text: string): string {
  let end = 0;
  for (let lines = 0, long = 0; lines < SAMPLE_LINES && (end < SAMPLE_CHARACTERS || long < 24); lines++) {
    const next = text.indexOf("\n", end) + 1;
    if (next === 0) return text;
    if (next - end > 200) long++;
    end = next;
  }
  return text.slice(0, end);
}

export function isBlank(cells: readonly string[]): boolean {
  return cells.every((cell) => cell === "");
}

/** The commonest of some counts; of equally common ones, the largest. */
export function commonest(counts: readonly number[]): number {
  const tally = new Map<number, number>();
  for (const count of counts) tally.set(count, (tally.get(count) ?? 0) + 1);
  return [...tally].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** The delimiter that gives equally wide rows whose cells hold no other delimiter. */
export function guessDelimiter(text: string): string {
  const sample = firstLines(text);
  let best = { delimiter: "\t", score: 0 };
  for (const delimiter of DELIMITERS) {
    if (!sample.includes(delimiter) && delimiter !== WHITESPACE) continue;
    const score = scoreSplit(splitRows(sample, { delimiter }));
    if (score > best.score + 0.005) best = { delimiter, score };
    if (score === 1) break;
  }
  return best.delimiter;
}

const LOOKS_UNSPLIT = /[\t;|,]|^[-+]?[\d.]+ +[-+]?[\d.]+$/;

function scoreSplit(allRows: readonly string[][]): number {
  const rows = allRows.filter((cells) => !isBlank(cells) && !cells[0].startsWith("#"));
  const width = commonest(rows.map((cells) => cells.length).filter((length) => length > 1));
  const even = rows.filter((cells) => cells.length === width);
  if (even.length === 0) return 0;
  // Rows above the first full one may be a title, and so count for little.
  const above = rows.indexOf(even[0]);
  const cells = even.flatMap((row) => row.slice(0, 40));
  const clean = cells.filter((cell) => !LOOKS_UNSPLIT.test(cell) || isNumber(cell));
  return (even.length / (rows.length - 0.75 * above)) * (0.1 + (0.9 * clean.length) / cells.length);
}

export function checkDelimiter(delimiter: string): void {
  if (/^[\t -~]$/.test(delimiter) && !/["\w.+-]/.test(delimiter)) return;
  throw new InputError("bad-option", {
    problem: `${JSON.stringify(delimiter)} cannot be a delimiter`,
    remedy: 'Give one character, such as "," or ";". A space stands for any run of spaces and tabs.',
  });
}
