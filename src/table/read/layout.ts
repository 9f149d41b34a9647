import { commonest, isBlank } from "../../io/cells/delimited.js";
import { chooseHeader, type HeaderOptions } from "./header.js";
import { type Evidence, evidenceIn, isComment, isUnits, type Row, toRow } from "./sample-row.js";

export interface LayoutOptions extends HeaderOptions {
  /** How many rows at the top to ignore. Titles, comments and blank rows are skipped without it. */
  readonly skip?: number;
}

/** Where a table starts among the first rows of a file. Rows count from 0. */
export interface Layout {
  readonly width: number;
  readonly header?: Row;
  readonly start: number;
  /** The row of units below the header. */
  readonly units?: Row;
  /** The other rows above the data that hold something. */
  readonly skipped: number;
}

const isRule = (row: Row) => row.cells.every((cell) => /^([-=:+ ]{2,})?$/.test(cell));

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
    fitting.find((row) => isFull(row) && !isComment(row) && weigh(row).words.length === 0) ?? fitting.at(-1);
  if (!first) return { width, start: sample.length, skipped: 0 };

  const above = all.filter((row) => row.index < first.index);
  const isTitle = (row: Row) => row.filled > width && isBlank(sample[row.index + 1]);
  const candidates = [...above.map(withoutCommentMark).filter((row) => !isTitle(row)), first].filter(isFull);
  const header = chooseHeader(candidates, { first, fitting, weigh, width }, options);
  const firstData = header
    ? all.find(
        (row) =>
          row.index > header.index &&
          !isRule(row) &&
          !(isUnits(row, weigh(row)) && weigh(row).words.length > 0),
      )
    : (above.find((row) => !isComment(row) && looksLikeData(row, weigh(row), width)) ?? first);
  const start = firstData?.index ?? sample.length;
  const others = all.filter((row) => row.index < start && row.index !== header?.index);
  const units = header && others.find((row) => row.index > header.index && !isRule(row));
  return { width, header, units, start, skipped: others.length - (units ? 1 : 0) };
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

function looksLikeData(row: Row, { words, numbers }: Evidence, width: number): boolean {
  if (row.cells.length !== width) return row.values.every((value) => !Number.isNaN(value));
  return numbers.length > 0 && (words.length === 0 || row.filled === width) && !row.cells[0].endsWith(":");
}
