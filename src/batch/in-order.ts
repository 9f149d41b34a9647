/** Starts work on up to `window` items ahead of the consumer, and gives the results in the order of the items. */
export async function* mapInOrder<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  window: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const started: Promise<Result>[] = [];
  for await (const item of items) {
    const result = work(item);
    // A failure is thrown in its turn, below.
    result.catch(() => {});
    if (started.push(result) > window) yield started.splice(0, 1)[0];
  }
  yield* started;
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
