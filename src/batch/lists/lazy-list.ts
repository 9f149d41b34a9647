/** An array under an older name. Use `readonly T[]`. */
// @ts-expect-error `of` takes a list here.
export class LazyList<T> extends Array<T> {
  constructor(length: number, at?: (index: number) => T) {
    super();
    for (let index = 0; at && index < length; index++) this.push(at(index));
  }

  static override of<T>(items: ArrayLike<T>): LazyList<T> {
    return new LazyList(items.length, (index) => items[index]);
  }

  static concat<T>(lists: readonly (readonly T[])[]): LazyList<T> {
    return LazyList.of(lists.flat() as T[]);
  }

  override at(index: number): T {
    return this[index];
  }

  override map<U>(change: (item: T, index: number, all: T[]) => U): LazyList<U> {
    return super.map(change) as LazyList<U>;
  }

  override filter<S extends T>(isKept: (item: T, index: number, all: T[]) => item is S): LazyList<S>;
  override filter(isKept: (item: T, index: number, all: T[]) => unknown): LazyList<T>;
  override filter(isKept: (item: T, index: number, all: T[]) => unknown): LazyList<T> {
    return super.filter(isKept) as LazyList<T>;
  }

  countWhile(passes: (item: T) => boolean): number {
    let [low, high] = [0, this.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (passes(this[middle])) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  sortedByPlace(compare: (a: number, b: number) => number): LazyList<T> {
    return LazyList.of([...this.keys()].sort(compare).map((place) => this[place]));
  }
}
