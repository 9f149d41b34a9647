const LONGEST_QUOTE = 40;

/** "1,200". Not by toLocaleString, whose first call loads locale data for about 20 ms. */
export function formatCount(count: number): string {
  return String(count).replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** "1 frame", "1,200 frames". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** `a, b and 3 more`. Only the items that are shown are formatted, or need be given if `total` is. */
export function shortList<T>(
  items: readonly T[],
  most: number,
  format: (item: T) => string = String,
  total = items.length,
): string {
  const shown = items
    .slice(0, most)
    .map((item) => format(item))
    .join(", ");
  return total > most ? `${shown} and ${total - most} more` : shown;
}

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
