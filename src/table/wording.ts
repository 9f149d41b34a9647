import { shortList } from "../core/short-list.js";

const LONGEST_QUOTE = 40;

/** A name or a cell for a message: text is quoted, escaped and cut short, and a number is bare. */
export function quote(value: string | number): string {
  if (typeof value === "number") return String(value);
  return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
}

/** `"a", "b" and 3 more` */
export function quoteList(values: readonly (string | number)[], most = 12): string {
  return shortList(values, most, quote);
}

/** `"age" (177), "fare" (2)` */
export function describeMissing(missing: readonly { column: string; rows: number }[]): string {
  return shortList(missing, 8, ({ column, rows }) => `${quote(column)} (${rows})`);
}
