import { expect, test } from "vitest";
import { argsort } from "../../src/core/argsort.js";
import { seededRandom } from "../../src/core/random.js";

test.each([0, 50, 20_000])("orders %d numbers of any sign and size as a comparison sort does", (length) => {
  const random = seededRandom(length);
  const special = [0, 1, -1, Infinity, -Infinity, Number.MIN_VALUE, 1 + Number.EPSILON];
  const values = Array.from(
    { length },
    (_, i) => special[i % 30] ?? (random() - 0.5) * 10 ** (40 * random() - 20),
  );
  expect([...argsort(values)]).toEqual([...values.keys()].sort((a, b) => values[a] - values[b] || a - b));
});
