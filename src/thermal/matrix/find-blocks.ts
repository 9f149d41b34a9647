import { InputError } from "../../core/input-error.js";
import type { Row } from "./row.js";

/** Rows of numbers that follow one another. */
type Block = Row[];

export function noMatrix(problem = "this is text or a workbook, but holds no matrix of numbers"): InputError {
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
