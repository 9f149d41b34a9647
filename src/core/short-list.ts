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
