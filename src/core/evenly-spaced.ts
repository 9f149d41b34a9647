/** At most `most` of the items, in their order: the middle one of each equal stretch. */
export function evenlySpaced<T>(items: readonly T[], most: number): T[] {
  const count = Math.max(0, Math.min(items.length, Math.floor(most)));
  return Array.from({ length: count }, (_, i) => items[Math.floor(((i + 0.5) * items.length) / count)]);
}
