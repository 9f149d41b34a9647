// A penalised fit to two million entries or more keeps the matrix in float32, unless that would show.
import { describe, expect, test } from "vitest";
import { fit, limitThreads } from "../../src/logistic/index.js";
import { plainObjective, simulate, toSparse } from "./reference.js";

const [ROWS, COLUMNS] = [64_999, 31];
const l2 = 1 / ROWS;
const flat = (X) => {
  const data = new Float64Array(ROWS * COLUMNS);
  for (const [i, row] of X.entries()) data.set(row, i * COLUMNS);
  return { rows: ROWS, columns: COLUMNS, data };
};

describe.each([2, 3])("with %d classes", (classes) => {
  const made = simulate({ rows: ROWS, columns: COLUMNS, classes, seed: 9 });
  const { y } = made;

  test.each([
    ["ordinary values and a constant", (a, b) => [a, b, 0.1]],
    ["a timestamp whose seconds matter", (a, b, c) => [1.7e9 + 30 * a, b, c]],
    ["a column that is constant in float32", (a, b, c) => [2 ** 34 + 10 * a, b, c]],
    ["two columns whose small difference matters", (a, b, c) => [1e5 * a, 1e5 * a + b, c]],
    ["values past the range of float32", (a, b, c) => [1e100 * a, b, c]],
  ])("the default tolerance holds for %s", (_, change) => {
    const X = made.X.map((row) => change(row[0], row[1], row[2]).concat(row.slice(3)));
    const model = fit(flat(X), y, { l2 });
    const best = fit(flat(X), y, { l2, tolerance: 1e-13, start: model });
    const [reached, least] = [model, best].map((one) => plainObjective(one, X, y, { l2 }).value);
    expect(model.status).toBe("converged");
    expect(reached / least - 1).toBeLessThan(1e-8);
    // The gain of the last step, up to 3e-7, is predicted rather than measured.
    expect(Math.abs(model.objective / reached - 1)).toBeLessThan(1e-7);
  });

  test.each([1, 1e5])(
    "the default tolerance holds for a sparse matrix with two columns near %d·x",
    (scale) => {
      const X = made.X.map((row) => row.with(0, scale * row[0]).with(1, scale * row[0] + row[1]));
      const model = fit(toSparse(X), y, { l2 });
      const best = fit(flat(X), y, { l2, tolerance: 1e-13, start: model });
      expect(plainObjective(model, X, y, { l2 }).value / best.objective - 1).toBeLessThan(1e-8);
    },
  );

  test("nested rows on one thread give the same bits as flat ones on all", () => {
    const options = { l2, weights: y.map((_, row) => row % 3) };
    const onAll = fit(flat(made.X), y, options);
    limitThreads(1);
    const onOne = fit(made.X, y, options);
    limitThreads(Number.POSITIVE_INFINITY);
    expect(onOne).toEqual(onAll);
  });

  test.each([Number.NaN, null])("an entry that is %s is found", (value) => {
    expect(() => fit(made.X.with(40_000, made.X[0].with(30, value)), y, { l2 })).toThrow(
      /row 40001: column 31/,
    );
  });
});
