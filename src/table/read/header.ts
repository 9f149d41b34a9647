import { InputError } from "../../core/input-error.js";
import { quoteList } from "../../core/wording.js";
import { fold } from "../../io/cells/spelling.js";
import { type Evidence, isComment, isUnits, JUDGED_COLUMNS, type Row } from "./sample-row.js";

export interface HeaderOptions {
  readonly name?: string;
  /** Whether a row names the columns. Default: judged from the first rows. */
  readonly header?: boolean;
  /** Names that the header is expected to hold, such as a model's columns. They help to find it. */
  readonly expectedNames?: readonly string[];
}

const isIncreasing = (numbers: readonly number[]) =>
  numbers.length > 1 && numbers.every((value, i) => i === 0 || value > numbers[i - 1]);

interface Surroundings {
  /** The first row that could be data. */
  readonly first: Row;
  readonly fitting: readonly Row[];
  readonly weigh: (row: Row) => Evidence;
  readonly width: number;
}

export function chooseHeader(
  candidates: readonly Row[],
  around: Surroundings,
  options: HeaderOptions,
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
    return (
      words.length > numbers.length ||
      (words.length > 0 && isIncreasing(numbers) && repeats(row, around) === 0)
    );
  });
  if (worded.length > 0) return bestHeader(worded, around);

  const top = candidates.find((row) => row.cells.length === width && !isComment(row)) ?? first;
  const isHeader = options.header ?? judgeTopRow(top, around, expected);
  if (isHeader === undefined) {
    throw new InputError("ambiguous-header", {
      at: { file: options.name, row: top.index + 1 },
      problem: `this row could be column names or data: ${quoteList(top.cells, 6)}`,
      remedy: "Pass `header` or `header: false`.",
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
    if (row.filled !== best.filled) return row.filled > best.filled && !isUnits(row, weigh(row)) ? row : best;
    const { words, numbers } = weigh(row);
    const isPlainlyNames =
      numbers.length + repeats(row, around) === 0 && (words.length > 1 || row.index > best.index + 1);
    return isPlainlyNames && !isUnits(row, weigh(row)) ? row : best;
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
  if (words.length > 0) return undefined;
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
