const LONGEST_QUOTE = 40;

/** A name or a cell for a message: text is quoted, escaped and cut short, and a number is bare. */
export function quote(value: string | number): string {
  if (typeof value === "number") return String(value);
  return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
}

/** `"a", "b" and 3 more` */
export function quoteList(values: readonly (string | number)[], most = 12): string {
  const shown = values.slice(0, most).map(quote).join(", ");
  return values.length > most ? `${shown} and ${values.length - most} more` : shown;
}
