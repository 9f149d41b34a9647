import { appendFileSync, writeFileSync } from "node:fs";
import { seededRandom, standardNormal } from "../../src/core/random.js";

export interface TableShape {
  readonly bytes: number;
  readonly numbers: number;
  readonly formatNumber: (value: number) => string;
  /** Columns of eight categories each, which are quoted as R quotes them, and so is the label. */
  readonly categories: number;
}

const LEVELS = ["north", "south", "east", "west", "centre", "coast", "hills, upper", "islands"];

/** Writes a CSV whose last column, y, follows a logistic model of the others. */
export function writeSimulatedTable(
  path: string,
  { bytes, numbers, formatNumber, categories }: TableShape,
): void {
  const random = seededRandom(bytes + numbers);
  const columns = numbers + categories;
  const slopes = Array.from({ length: columns }, () => (2 * standardNormal(random)) / Math.sqrt(columns));
  const labels = categories > 0 ? ['"no"', '"yes"'] : ["0", "1"];
  const drawRow = () => {
    let score = 0;
    const cells = slopes.map((slope, column) => {
      const value = column < numbers ? standardNormal(random) : Math.floor(random() * LEVELS.length);
      score += slope * (column < numbers ? value : (value - 3.5) / 2);
      return column < numbers ? formatNumber(value) : `"${LEVELS[value]}"`;
    });
    return `${cells.join()},${labels[Number(random() < 1 / (1 + Math.exp(-score)))]}\n`;
  };
  writeFileSync(path, `${slopes.map((_, column) => `x${column}`).join()},y\n`);
  for (let written = 0; written < bytes; ) {
    const piece = Array.from({ length: 500 }, drawRow).join("");
    appendFileSync(path, piece);
    written += piece.length;
  }
}
