import { quote, quoteList } from "../../core/wording.js";
import type { Sheet } from "../../io/cells/sheets.js";
import { sheetRows } from "./read-rows.js";
import type { Row } from "./row.js";

/** A sheet with fewer cells than this share of the largest is a cover, or a list of settings. */
const COVER_SHARE = 0.25;

export interface MatrixSheet {
  readonly rows: readonly Row[];
  /** Text from elsewhere in the file, which may name the unit. */
  readonly captions: readonly string[];
  readonly warnings: readonly string[];
}

const cellCount = ({ rows }: Sheet) => rows.length * rows[0].length;

/** The first large sheet. Later ones are not taken for frames, since they may hold the same image in other units. */
export function matrixSheet(sheets: readonly Sheet[]): MatrixSheet {
  const largest = Math.max(...sheets.map(cellCount));
  const isCover = (sheet: Sheet) => cellCount(sheet) < COVER_SHARE * largest;
  const [chosen, ...others] = sheets.filter((sheet) => !isCover(sheet));
  const covers = sheets
    .filter(isCover)
    .flatMap(({ rows }) => rows.map((cells) => cells.filter(Boolean).join(" ")));
  const leftOut = `Only the sheet ${quote(chosen.name)} is read, and not ${quoteList(
    others.map(({ name }) => name),
    3,
  )}.`;
  return {
    rows: sheetRows(chosen.rows),
    // A sheet named F is sooner the sixth than in °F.
    captions: chosen.name.length > 1 ? [chosen.name, ...covers] : covers,
    warnings: others.length > 0 ? [leftOut] : [],
  };
}
