// Numbers such as 21,5 or 1,234 fall apart in a comma-separated file unless they are quoted.
import { InputError } from "../../core/input-error.js";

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
    remedy: `${SPLIT_NUMBERS_ADVICE} If they are two, pass --delimiter comma.`,
  });
}
