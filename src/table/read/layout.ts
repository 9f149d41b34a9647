import { InputError } from "../../core/input-error.js";
import { commonest, isBlank } from "../cells/delimited.js";
import { parseAmount } from "../cells/numbers.js";
import { fold, isMissingNumber, tidy } from "../cells/spelling.js";
import { quoteList } from "../wording.js";

export interface LayoutOptions {
  readonly name?: string;
  /** Whether a row names the columns. Default: judged from the first rows. */
  readonly header?: boolean;
  /** How many rows at the top to ignore. Titles, comments and blank rows are skipped without it. */
  readonly skip?: number;
  /** Names that the header is expected to hold, such as a model's columns. They help to find it. */
  readonly expectedNames?: readonly string[];
}

/** Where a table starts among the first rows of a file. Rows count from 0. */
export interface Layout {
  readonly width: number;
  readonly header?: Row;
  readonly start: number;
  /** The rows above the data, other than the header, that hold something. */
  readonly skipped: number;
}

interface Row {
  readonly index: number;
  readonly cells: readonly string[];
  readonly values: readonly number[];
  readonly filled: number;
}

/** What a row holds in the columns that are mostly numbers. */
interface Evidence {
  readonly words: number;
  readonly numbers: number[];
}

/** Enough columns to tell a header from data, however wide the table is. */
const JUDGED_COLUMNS = 60;
const UNIT = /^(|-|[([].*[)\]]|%|°.?|[kcmµ]?[mgsl]|years?|days?|\w{1,4}\/\w{1,4})$/i;

const isRule = (row: Row) => row.cells.every((cell) => /^([-=:+ ]{2,})?$/.test(cell));
const isComment = (row: Row) => row.cells[0].startsWith("#");

export function findLayout(sample: readonly string[][], options: LayoutOptions): Layout {
  const all = sample.flatMap((cells, index) =>
    index < (options.skip ?? 0) || isBlank(cells) ? [] : toRow(cells, index),
  );
  const width = tableWidth(all);
  const fitting = all.filter((row) => row.cells.length === width);
  const weigh = evidenceIn(fitting.length > 2 ? fitting.slice(fitting.length >> 2 || 1) : fitting.slice(-1));
  const typical = commonest(fitting.map((row) => row.filled));
  const isFull = (row: Row) => row.filled > typical / 2 || (row.filled === 1 && width === 2 && !row.cells[0]);
  const first =
    fitting.find((row) => isFull(row) && !isComment(row) && weigh(row).words === 0) ?? fitting.at(-1);
  if (!first) return { width, start: sample.length, skipped: 0 };

  const above = all.filter((row) => row.index < first.index);
  const isTitle = (row: Row) => row.filled > width && isBlank(sample[row.index + 1]);
  const candidates = [...above.map(withoutCommentMark).filter((row) => !isTitle(row)), first].filter(isFull);
  const header = chooseHeader(candidates, { first, fitting, weigh, width }, options);
  const firstData = header
    ? all.find((row) => row.index > header.index && !isRule(row) && !(isUnits(row) && weigh(row).words > 0))
    : (above.find((row) => !isComment(row) && looksLikeData(row, weigh(row), width)) ?? first);
  const start = firstData?.index ?? sample.length;
  return { width, header, start, skipped: all.filter((row) => row.index < start).length - (header ? 1 : 0) };
}

function toRow(raw: readonly string[], index: number): Row {
  const cells = raw.map(tidy);
  const values = cells.slice(0, JUDGED_COLUMNS).map((cell) => {
    const value = parseAmount(cell, ".");
    return Number.isNaN(value) ? parseAmount(cell, ",") : value;
  });
  return { index, cells, values, filled: cells.filter(Boolean).length };
}

function tableWidth(rows: readonly Row[]): number {
  const data = rows.filter((row) => !isComment(row));
  const widths = (data.length > 1 ? data : rows).map((row) => row.cells.length);
  return commonest(widths.filter((width) => width > 1)) || 1;
}

/** NumPy writes the header as a comment. */
function withoutCommentMark(row: Row): Row {
  if (!/^# ./.test(row.cells[0]) || /^# of /.test(row.cells[0])) return row;
  return toRow([row.cells[0].slice(2), ...row.cells.slice(1)], row.index);
}

function evidenceIn(body: readonly Row[]): (row: Row) => Evidence {
  const numeric = (body[0]?.values ?? []).map((_, column) => {
    const present = body.filter((row) => !isMissingNumber(row.cells[column]));
    return present.filter((row) => !Number.isNaN(row.values[column])).length > present.length / 2;
  });
  return ({ cells, values }) => ({
    words: values.filter((value, i) => numeric[i] && Number.isNaN(value) && !isMissingNumber(cells[i]))
      .length,
    numbers: values.filter((value, i) => numeric[i] && !Number.isNaN(value)),
  });
}

function looksLikeData(row: Row, { words, numbers }: Evidence, width: number): boolean {
  if (row.cells.length !== width) return row.values.every((value) => !Number.isNaN(value));
  return numbers.length > 0 && (words === 0 || row.filled === width) && !row.cells[0].endsWith(":");
}

const isUnits = (row: Row) =>
  row.cells.every((cell) => UNIT.test(cell)) && row.cells.some((cell) => !isMissingNumber(cell));
const isIncreasing = (numbers: readonly number[]) =>
  numbers.length > 1 && numbers.every((value, i) => i === 0 || value > numbers[i - 1]);

interface Surroundings {
  /** The first row that could be data. */
  readonly first: Row;
  readonly fitting: readonly Row[];
  readonly weigh: (row: Row) => Evidence;
  readonly width: number;
}

function chooseHeader(
  candidates: readonly Row[],
  around: Surroundings,
  options: LayoutOptions,
): Row | undefined {
  if (options.header === false) return undefined;
  const { first, weigh, width } = around;
  const expected = new Set(options.expectedNames?.map(fold));
  const named = candidates.find(
    (row) => row.cells.filter((cell) => expected.has(fold(cell))).length > Math.min(expected.size, width) / 2,
  );
  if (named) return named;

  const worded = candidates.filter((row) => {
    const { words, numbers } = weigh(row);
    if (isComment(row) && row.cells.length !== width) return false;
    return words > numbers.length || (words > 0 && isIncreasing(numbers) && repeats(row, around) === 0);
  });
  if (worded.length > 0) return bestHeader(worded, around);

  const top = candidates.find((row) => row.cells.length === width && !isComment(row)) ?? first;
  const isHeader = options.header ?? judgeTopRow(top, around, expected);
  if (isHeader === undefined) {
    throw new InputError("ambiguous-header", {
      at: { file: options.name, row: top.index + 1 },
      problem: `this row could be column names or data: ${quoteList(top.cells, 6)}`,
      remedy: "Pass --header or --no-header.",
    });
  }
  return isHeader ? top : undefined;
}

/** Of several rows of words, the others are titles above the header, or units or a faulty row below it. */
function bestHeader(worded: readonly Row[], around: Surroundings): Row {
  const { weigh, width } = around;
  const misfit = (row: Row) => (row.cells.length === width ? 0 : Math.abs(row.filled - width + 0.25));
  return worded.reduce((best, row) => {
    if (misfit(row) !== misfit(best)) return misfit(row) < misfit(best) ? row : best;
    if (row.filled !== best.filled) return row.filled > best.filled && !isUnits(row) ? row : best;
    const { words, numbers } = weigh(row);
    const isPlainlyNames =
      numbers.length + repeats(row, around) === 0 && (words > 1 || row.index > best.index + 1);
    return isPlainlyNames && !isUnits(row) ? row : best;
  });
}

/** How many of a row's cells come again further down their column. Names do not, categories do. */
function repeats(row: Row, { fitting }: Surroundings): number {
  const below = fitting.filter((other) => other.index > row.index && other.cells.join() !== row.cells.join());
  const judged = row.cells.slice(0, JUDGED_COLUMNS);
  return judged.filter((cell, i) => cell && below.some((other) => other.cells[i] === cell)).length;
}

/** Whether a top row that has few or no words above numbers is a header; undefined if it could be either. */
function judgeTopRow(top: Row, around: Surroundings, expected: ReadonlySet<string>): boolean | undefined {
  const { words, numbers } = around.weigh(top);
  const repeated = repeats(top, around);
  if (words > 0) return undefined;
  if (expected.size > 0 && [...expected].every((name) => /^c\d+$/.test(name))) return false;
  const below = around.fitting.filter((row) => row.index > top.index);
  /** Whether a cell of the top row is new to a column whose other rows hold so few different values. */
  const isOutOfPlace = (i: number, share: number) =>
    new Set(below.map((row) => row.cells[i])).size <= share * below.length &&
    below.every((row) => row.cells[i] !== top.cells[i]);
  if (numbers.length === 0) {
    const judged = top.values.length;
    if (repeated <= (judged - 1) / 3) return true;
    return top.values.filter((_, i) => isOutOfPlace(i, 0.7)).length > judged / 4 ? undefined : false;
  }

  // pandas names columns 0, 1, 2…; years and wavelengths are names too.
  const counts = numbers.length >= 3 && numbers.every((value, i) => value === i);
  if (counts && numbers.length >= 6 && repeated < numbers.length / 2) return true;
  const couldBeNames = counts || (isIncreasing(numbers) && repeated === 0);
  return couldBeNames && top.values.some((_, i) => isOutOfPlace(i, 0.25)) ? undefined : false;
}
