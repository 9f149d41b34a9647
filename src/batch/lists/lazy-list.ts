import { bisectRight } from "d3-array";

/**
 * A list whose items are made when they are asked for. An object for each file of a study would be most of a
 * run's memory; with these, a file costs its name and a few numbers.
 */
export class LazyList<T> implements Iterable<T> {
  constructor(
    readonly length: number,
    readonly at: (index: number) => T,
  ) {}

  static of<T>(items: ArrayLike<T>): LazyList<T> {
    return new LazyList(items.length, (index) => items[index]);
  }

  static concat<T>(lists: readonly LazyList<T>[]): LazyList<T> {
    const starts = [0];
    for (const [number, { length }] of lists.entries()) starts.push(starts[number] + length);
    return new LazyList(starts[lists.length], (index) => {
      const number = bisectRight(starts, index) - 1;
      return lists[number].at(index - starts[number]);
    });
  }

  *[Symbol.iterator](): Generator<T> {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }

  *entries(): Generator<[index: number, item: T]> {
    for (let index = 0; index < this.length; index++) yield [index, this.at(index)];
  }

  /** `change` runs each time that an item is asked for. */
  map<U>(change: (item: T, index: number) => U): LazyList<U> {
    return new LazyList(this.length, (index) => change(this.at(index), index));
  }

  filter(isKept: (item: T, index: number) => boolean): LazyList<T> {
    const kept = new Uint32Array(this.length);
    let count = 0;
    for (const [index, item] of this.entries()) if (isKept(item, index)) kept[count++] = index;
    return count === this.length ? this : LazyList.of(kept.slice(0, count)).map(this.at);
  }

  find(isWanted: (item: T) => boolean): T | undefined {
    for (const item of this) if (isWanted(item)) return item;
    return undefined;
  }

  /** How many items at the start pass a test that all the later ones fail; by bisection. */
  countWhile(passes: (item: T) => boolean): number {
    let [low, high] = [0, this.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (passes(this.at(middle))) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  slice(start: number, end: number): T[] {
    const length = Math.min(end, this.length) - start;
    return Array.from({ length }, (_, index) => this.at(start + index));
  }

  /** Stable. `compare` is given places in this list, not items. */
  sortedByPlace(compare: (a: number, b: number) => number): LazyList<T> {
    const places = new Uint32Array(this.length).map((_, index) => index);
    return LazyList.of(places.sort(compare)).map(this.at);
  }
}
