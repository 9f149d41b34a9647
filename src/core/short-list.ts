/** `a, b and 3 more`. Only the items that are shown are formatted. */
export function shortList<T>(
  items: readonly T[],
  most: number,
  format: (item: T) => string = String,
): string {
  const shown = items
    .slice(0, most)
    .map((item) => format(item))
    .join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}
