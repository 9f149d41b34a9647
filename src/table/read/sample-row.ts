// One of a file's first rows, as evidence of where its table starts.
import { parseAmount } from "../../io/cells/numbers.js";
import { isMissingNumber, tidy } from "../../io/cells/spelling.js";

export interface Row {
  readonly index: number;
  readonly cells: readonly string[];
  readonly values: readonly number[];
  readonly filled: number;
}

/** What a row holds in the columns that are mostly numbers. */
export interface Evidence {
  readonly words: string[];
  readonly numbers: number[];
}

/** Enough columns to tell a header from data, however wide the table is. */
export const JUDGED_COLUMNS = 60;
const UNIT =
  /^(|-|[([].*[)\]]|%|°.?|deg ?[cf]|[kcmµ]?([mgslvaw]|pa|hz|mol)|mmhg|bpm|rpm|ppm|h|min|sec|yrs?|(year|month|week|day|hour)s?|\p{Sc}|\w{1,4}\/\w{1,4})$/iu;

export const isComment = (row: Row) => row.cells[0].startsWith("#");

export function toRow(raw: readonly string[], index: number): Row {
  const cells = raw.map(tidy);
  const values = cells.slice(0, JUDGED_COLUMNS).map((cell) => {
    const value = parseAmount(cell, ".");
    return Number.isNaN(value) ? parseAmount(cell, ",") : value;
  });
  return { index, cells, values, filled: cells.filter(Boolean).length };
}

export function evidenceIn(body: readonly Row[]): (row: Row) => Evidence {
  const numeric = (body[0]?.values ?? []).map((_, column) => {
    const present = body.filter((row) => !isMissingNumber(row.cells[column]));
    return present.filter((row) => !Number.isNaN(row.values[column])).length > present.length / 2;
  });
  return ({ cells, values }) => ({
    words: cells.filter((cell, i) => numeric[i] && Number.isNaN(values[i]) && !isMissingNumber(cell)),
    numbers: values.filter((value, i) => numeric[i] && !Number.isNaN(value)),
  });
}

/** Whether a row is all units, or mostly so above the numbers. Single letters may as well be names. */
export function isUnits(row: Row, { words, numbers }: Evidence): boolean {
  const isAllUnits = row.cells.every((cell) => UNIT.test(cell));
  if (isAllUnits) return row.cells.some((cell) => !isMissingNumber(cell));
  const units = words.filter((cell) => UNIT.test(cell));
  return (
    numbers.length === 0 && units.length > words.length / 2 && units.some((cell) => !/^[a-z]$/i.test(cell))
  );
}
