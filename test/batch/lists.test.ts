import fc from "fast-check";
import { expect, test } from "vitest";
import { indexBy } from "../../src/batch/lists/index-by.js";
import { LazyList } from "../../src/batch/lists/lazy-list.js";
import { packTexts } from "../../src/batch/lists/pack-texts.js";
import { InOrder } from "../../src/batch/threads/in-order.js";

const SEEDED = { seed: 1, numRuns: 100 };

test.each([0, 1, 1023, 1024, 1025, 3000])("%i packed texts come back as they were", (length) => {
  const texts = Array.from({ length }, (_, i) => ["", `a${i}`, "é\0", "\ud83d"][i % 4]);
  expect([...packTexts(texts)]).toEqual(texts);
});

test("a lazy list gives what an array would", () => {
  const property = fc.property(fc.array(fc.array(fc.nat(30))), (arrays) => {
    const [list, array] = [LazyList.concat(arrays.map(LazyList.of)), arrays.flat()];
    const byLastDigit = (a, b) => (a % 10) - (b % 10);
    const sorted = list.sortedByPlace((a, b) => byLastDigit(list.at(a), list.at(b)));
    expect([...sorted]).toEqual(array.toSorted(byLastDigit));
    expect(sorted.countWhile((n) => n % 10 < 4)).toBe(array.filter((n) => n % 10 < 4).length);
    expect([...list.filter((n) => n > 9).map(String)]).toEqual(array.filter((n) => n > 9).map(String));
    expect(list.slice(2, 7)).toEqual(array.slice(2, 7));
  });
  fc.assert(property, SEEDED);
});

test("an index finds all items of a key in order, and tells apart keys with one hash", () => {
  // These two words are a known collision of 32-bit FNV-1a.
  const find = indexBy(LazyList.of(["liquid", "x", undefined, "costarring", "liquid"]), (key) => key);
  const places = (key) => Array.from(find(key), ({ place }) => place);
  expect(["liquid", "costarring", "x", "y"].map(places)).toEqual([[0, 4], [3], [1], []]);
});

test("outcomes are consumed in the order of the work, with no more under way than the window", async () => {
  const consumed = [];
  const queue = new InOrder(3, (n) => void consumed.push(n));
  for (let n = 0; n < 8; n++) {
    await queue.add(new Promise((resolve) => setTimeout(resolve, n % 4 === 0 ? 10 : 0, n)));
    expect(n + 1 - consumed.length).toBeLessThanOrEqual(3);
  }
  await queue.add(Promise.reject("broken"));
  await queue.add(Promise.resolve(9));
  await expect(queue.finish()).rejects.toBe("broken");
  expect(consumed).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
});
