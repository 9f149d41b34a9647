/** Gives a function that makes the value of a key, unless it is among the `count` last asked for. */
export function recent<T>(count: number): (key: string, make: () => Promise<T>) => Promise<T> {
  const kept = new Map<string, Promise<T>>();
  return (key, make) => {
    const value = kept.get(key) ?? make();
    kept.delete(key);
    kept.set(key, value);
    for (const oldest of kept.keys()) if (kept.size > count) kept.delete(oldest);
    value.catch(() => kept.delete(key));
    return value;
  };
}
