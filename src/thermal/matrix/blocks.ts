import { InputError } from "../../core/input-error.js";
import { commonest } from "../../io/cells/delimited.js";
import { checkGrid } from "../../io/faults.js";
import type { Row } from "./rows.js";

/** Rows of numbers that follow one another. */
type Block = Row[];

function noMatrix(problem = "this is text or a workbook, but holds no matrix of numbers"): InputError {
  return new InputError("no-matrix", {
    problem,
    remedy: "Export the image's temperatures, with a cell for each pixel and a row for each line.",
  });
}

/** The rows of each frame. Titles, notes and blank rows around them are passed over. */
export function findBlocks(rows: readonly Row[]): Block[] {
  const width = usualWidth(rows);
  if (width < 2) throw noMatrix();
  const blocks = splitAtText(rows, width)
    .map((block) => withoutNumericTitles(block, width))
    .filter((block) => block.some(({ numbers }) => numbers > width / 2))
    .flatMap((block) => splitAtBlankRows(block, width));
  const tallest = blocks.reduce((most, { length }) => Math.max(most, length), 0);
  if (tallest < 2) throw noMatrix();
  // In a narrow matrix, a line of a title may be as wide as a row.
  return width > 8 ? blocks : blocks.filter(({ length }) => length > 1);
}

/** The count of numbers in a row that accounts for the most numbers. */
function usualWidth(rows: readonly Row[]): number {
  const totals = new Map<number, number>();
  for (const { numbers } of rows) totals.set(numbers, (totals.get(numbers) ?? 0) + numbers);
  return [...totals].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

/** A row with a few words among many numbers stays in, to be reported: leaving it out would cut the image. */
function splitAtText(rows: readonly Row[], width: number): Block[] {
  const blocks: Block[] = [[]];
  for (const row of rows) {
    const { numbers, words } = row;
    if (numbers + words.length === 0) continue;
    const label = words[0] === 0 ? row.cells()[0] : "";
    const isData = words.length === 0 || (numbers > width / 2 && numbers > words.length && label[0] !== "#");
    if (!isData || /^frame\b/i.test(label)) blocks.push([]);
    if (isData) blocks[blocks.length - 1].push(row);
  }
  return blocks;
}

/** Such as a line with the width and the height. A sparse first row of a masked image is not one: it has gaps. */
function withoutNumericTitles(block: Block, width: number): Block {
  const start = block.findIndex(
    ({ numbers, last, values }) =>
      numbers >= width ||
      last >= 4 ||
      (values.length >= width && numbers > 0 && !values.subarray(0, last + 1).every(Number.isInteger)),
  );
  return start < 0 ? [] : block.slice(start);
}

/** Blank rows part frames only if they leave equal pieces that are each the shape of an image. */
function splitAtBlankRows(block: Block, width: number): Block[] {
  const pieces: Block[] = [];
  for (const [index, row] of block.entries()) {
    if (index === 0 || row.line > block[index - 1].line + 1) pieces.push([]);
    pieces[pieces.length - 1].push(row);
  }
  const height = pieces[0].length;
  return height > Math.max(1, 0.7 * width) && pieces.every(({ length }) => length === height)
    ? pieces
    : [block];
}

export interface Matrix {
  readonly width: number;
  readonly height: number;
  readonly values: Float32Array;
  /** Whether any cell has a decimal mark. */
  readonly decimals: boolean;
  /** A cell as it was written, which may carry a unit. */
  readonly sample: string;
}

/** The numbers of a block, without its row and column numbers. `sheet` is every row of the file. */
export function readBlock(block: readonly Row[], sheet: readonly Row[]): Matrix {
  const [top, second] = block;
  const across = (row: Row) => row.values.subarray(top.first, top.last + 1);
  const numbered = second && countsUp(across(top), across(second));
  const body = numbered ? block.slice(1) : block;
  const masked = isMasked(body);
  const left = leftEdge(body, masked);
  const right = Math.max(rightEdge(body, masked), numbered ? top.last : 0);
  const rows = masked ? withEmptyRows(body, sheet, right) : body;
  const [width, height] = [right + 1 - left, rows.length];
  if (width < 2 || height < 2) throw noMatrix();
  checkIsNoTable(body, sheet[top.line - 2], width);
  for (const row of body) checkRow(row, left, right);
  checkGrid(width, height);
  const values = new Float32Array(width * height);
  for (const [y, row] of rows.entries()) values.set(row.values.subarray(left, right + 1), y * width);
  const written = body[0].cells().slice(left, right + 1);
  const decimals =
    values.some((value) => value % 1 > 0 || value % 1 < 0) || written.some((cell) => /\d[.,]\d/.test(cell));
  return { width, height, values, decimals, sample: written.findLast(Boolean) ?? "" };
}

/** Whether most rows have empty cells. Empty rows and columns at the edges are then pixels, and no margin. */
function isMasked(body: readonly Row[]): boolean {
  const widest = body.reduce((most, { numbers }) => Math.max(most, numbers), 0);
  return body.filter(({ numbers }) => numbers < widest).length > body.length / 2;
}

/** The first column, after any margin, names or row numbers. */
function leftEdge(body: readonly Row[], masked: boolean): number {
  const left = body.reduce((least, { first }) => Math.min(least, first), Infinity);
  const down = (column: number) => Float32Array.from(body, ({ values }) => values[column]);
  if (countsUp(down(left), down(left + 1))) return left + 1;
  return masked ? body[0].words.filter((column) => column < left).length : left;
}

/** The last column. Where rows are of one length but for a few, those few are at fault, longer or shorter. */
function rightEdge(body: readonly Row[], masked: boolean): number {
  const usual = commonest(body.map(({ values }) => values.length));
  if (masked) return usual - 1;
  return body.reduce((most, { last, values }) => (values.length === usual ? Math.max(most, last) : most), 0);
}

/** Whether cells number the rows or columns from 0 or 1, and their neighbours do not rise in step with them. */
function countsUp(cells: Float32Array, neighbours: Float32Array): boolean {
  const counts = (line: Float32Array, from: number) =>
    line.filter((value, i) => Math.abs(value - from - i) < 1e-4).length > 0.9 * line.length;
  // From 2, if the first number has been lost.
  return (
    cells.length > 2 && [0, 1, 2].some((from) => counts(cells, from)) && !counts(neighbours, neighbours[0])
  );
}

function withEmptyRows(body: readonly Row[], sheet: readonly Row[], right: number): readonly Row[] {
  const isRow = (index: number) =>
    sheet[index]?.values.length > right && sheet[index].words.length + sheet[index].numbers === 0;
  let [start, end] = [body[0].line - 1, body[body.length - 1].line];
  while (isRow(start - 1)) start--;
  while (isRow(end)) end++;
  return sheet.slice(start, end).filter(({ values }) => values.length > right);
}

/** Folders of images also hold tables of results. Those have named columns, words in many rows, or few and long columns. */
function checkIsNoTable(body: readonly Row[], above: Row | undefined, width: number): void {
  const names = above?.words.map((column) => above.cells()[column].replace(/\d+/g, "")) ?? [];
  const isNamed = names.length >= width && new Set(names).size > Math.max(2, names.length / 2);
  const isWordy =
    body.filter(({ words, first }) => words.some((column) => column > first)).length > body.length / 2;
  const isList = width <= 8 && body.length > 10 * width;
  if (isNamed || isWordy || isList)
    throw noMatrix("this is a table of records, not a matrix of temperatures");
}

function checkRow(row: Row, left: number, right: number): void {
  const { line, values, words, last } = row;
  const word = words.find((column) => column >= left && column <= right);
  if (word !== undefined) {
    throw new InputError("not-a-number", {
      at: { row: line },
      problem: `cell ${word + 1} holds "${row.cells()[word].slice(0, 40)}", which is not a number like the others`,
      remedy: "Correct the cell, or leave it empty if the pixel has no temperature.",
    });
  }
  if (values.length > right && last <= right) return;
  throw new InputError("ragged-row", {
    at: { row: line },
    problem: `found ${last + 1 - left} values, but other rows have ${right + 1 - left}`,
    remedy: "The file may be cut short or edited. Export it again.",
  });
}
