import { InputError } from "../../core/input-error.js";
import { commonest } from "../../table/cells/delimited.js";
import { checkGrid } from "../faults.js";
import { noMatrix } from "./find-blocks.js";
import type { Row } from "./parse-rows.js";

export interface Matrix {
  readonly width: number;
  readonly height: number;
  readonly values: Float32Array;
  /** Whether any cell has a decimal mark. */
  readonly decimals: boolean;
  /** A cell as it was written, which may carry a unit. */
  readonly sample: string;
}

const WHOLE = /^[-+]?\d+$/;

/** The numbers of a block, without its row and column numbers. `sheet` is every row of the file. */
export function readBlock(block: readonly Row[], sheet: readonly Row[]): Matrix {
  const [top, second] = block;
  const numbered =
    second && countsUp(top.cells.slice(top.first, top.last + 1), second.cells.slice(top.first));
  const body = numbered ? block.slice(1) : block;
  let left = body.reduce((least, { first }) => Math.min(least, first), Infinity);
  const right = rightEdge(body);
  const columnAt = (column: number) => body.map(({ cells }) => cells[column]);
  if (countsUp(columnAt(left), columnAt(left + 1))) left++;
  const rows = withEmptyRows(body, sheet, right);
  const [width, height] = [right + 1 - left, rows.length];
  if (width < 2 || height < 2) throw noMatrix("this is text, but holds no matrix of numbers");
  checkIsNoTable(body, sheet[top.line - 2], width);
  for (const row of body) checkRow(row, left, right);
  checkGrid(width, height);
  const values = new Float32Array(width * height);
  for (const [y, row] of rows.entries()) values.set(row.values.subarray(left, right + 1), y * width);
  const decimals = body.some(({ cells }) =>
    cells.slice(left, right + 1).some((cell) => /\d[.,]\d|^[.,]\d|e-\d/i.test(cell)),
  );
  return { width, height, values, decimals, sample: body[0].cells[body[0].last] };
}

/** The last column. Where rows are of one length but for a few, those few are at fault, longer or shorter. */
function rightEdge(body: readonly Row[]): number {
  const usual = commonest(body.map(({ cells }) => cells.length));
  return body.reduce((most, { last, cells }) => (cells.length === usual ? Math.max(most, last) : most), 0);
}

/** Whether cells number the rows or columns from 0 or 1, and their neighbours do not rise in step with them. */
function countsUp(cells: readonly string[], neighbours: readonly string[]): boolean {
  const rises = (line: readonly string[]) =>
    cells.every((_, i) => WHOLE.test(line[i]) && Number(line[i]) === Number(line[0]) + i);
  return cells.length > 1 && ["0", "1"].includes(cells[0]) && rises(cells) && !rises(neighbours);
}

/** In an image whose missing pixels are empty cells, a row of nothing but delimiters is a row of pixels. */
function withEmptyRows(body: readonly Row[], sheet: readonly Row[], right: number): readonly Row[] {
  const widest = body.reduce((most, { numbers }) => Math.max(most, numbers), 0);
  if (body.filter(({ numbers }) => numbers < widest).length < body.length / 2) return body;
  const isRow = (index: number) =>
    sheet[index]?.cells.length > right && sheet[index].words.length + sheet[index].numbers === 0;
  let [start, end] = [body[0].line - 1, body[body.length - 1].line];
  while (isRow(start - 1)) start--;
  while (isRow(end)) end++;
  return sheet.slice(start, end).filter(({ cells }) => cells.length > right);
}

/** Folders of images also hold tables of results. Those have named columns, or words in many rows. */
function checkIsNoTable(body: readonly Row[], above: Row | undefined, width: number): void {
  const names = above?.words.map((column) => above.cells[column].replace(/\d+/g, "")) ?? [];
  const isNamed = names.length >= width && new Set(names).size > Math.max(2, names.length / 2);
  const isWordy =
    body.filter(({ words, first }) => words.some((column) => column > first)).length > body.length / 2;
  if (isNamed || isWordy) throw noMatrix("this is a table of records, not a matrix of temperatures");
}

function checkRow(row: Row, left: number, right: number): void {
  const { line, cells, words, last } = row;
  const word = words.find((column) => column >= left && column <= right);
  if (word !== undefined) {
    throw new InputError("not-a-number", {
      at: { row: line },
      problem: `cell ${word + 1} holds "${cells[word].slice(0, 40)}", which is not a number like the others`,
      remedy: "Correct the cell, or leave it empty if the pixel has no temperature.",
    });
  }
  if (cells.length > right && last <= right) return;
  throw new InputError("ragged-row", {
    at: { row: line },
    problem: `found ${last + 1 - left} values, but other rows have ${right + 1 - left}`,
    remedy: "The file may be cut short or edited. Export it again.",
  });
}
