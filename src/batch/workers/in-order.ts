import { Readable } from "node:stream";

/** Keeps work on up to `window` items under way, and gives the results in the order of the items. */
export async function* mapInOrder<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  window: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  yield* Readable.from(items, { highWaterMark: 1 }).map((item) => work(item), { concurrency: window });
}

/** Makes a queue in which each piece of work starts when the one before it has ended, well or badly. */
export function inTurn(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}
