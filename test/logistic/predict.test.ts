import { expect, test } from "vitest";
import { fit, predict, predictProba, softmax } from "../../src/logistic/index.js";
import { largestDifference, plainProbabilities, simulate, toDense, toSparse } from "./reference.js";

const identity = { classes: ["cool", "hot"], coefficients: [[1]], intercepts: [0] };

test("probabilities keep their relative precision far into the tail", () => {
  const scores = Array.from({ length: 4001 }, (_, i) => -700 + i * 0.1837);
  const probabilities = predictProba(
    identity,
    scores.map((z) => [z]),
  );
  const errors = scores.map((z, i) => Math.abs(probabilities[i] * (1 + Math.exp(-z)) - 1));
  expect(Math.max(...errors)).toBeLessThan(1e-15);
  expect(Array.from(predictProba(identity, [[-1e300], [-800], [0], [1e300]]))).toEqual([0, 0, 0.5, 1]);
});

test("softmax of −900, −901 and −902 does not underflow", () => {
  const expected = [0.665241, 0.244728, 0.090031];
  expect(largestDifference(softmax([-900, -901, -902]), expected)).toBeLessThan(1e-6);
  const model = { coefficients: [[0], [0], [0]], intercepts: [-900, -901, -902] };
  expect(largestDifference(predictProba(model, [[1]]), expected)).toBeLessThan(1e-6);
});

test.each([2, 3, 4, 9, 14])(
  "with %d classes, every layout gives the formula's probabilities, alone or in a batch",
  (classes) => {
    const made = simulate({ rows: 3003, columns: 13, classes, density: 0.7 });
    const X = made.X.map((row) => row.map(Math.fround));
    const model = fit(X, made.y);
    const all = X.map((row) => plainProbabilities(model, row));
    for (const layout of [(rows) => rows, toDense, (rows) => toDense(rows, Float32Array), toSparse]) {
      const batch = predictProba(model, layout(X));
      expect(largestDifference(batch, classes === 2 ? all.map((p) => p[1]) : all)).toBeLessThan(1e-14);
      const single = predictProba(model, layout([X[3002]]));
      expect(single).toEqual(batch.slice(-single.length));
      expect(predict(model, layout(X))).toEqual(all.map((p) => p.indexOf(Math.max(...p))));
    }
  },
);

test("the threshold moves the decision, and so do offsets", () => {
  const X = [[-0.1], [0], [2]];
  expect(predict(identity, X)).toEqual(["cool", "hot", "hot"]);
  expect(predict(identity, X, { threshold: 0.8 })).toEqual(["cool", "cool", "hot"]);
  expect(predict(identity, X, { offsets: [1, -1, -3] })).toEqual(["hot", "cool", "cool"]);
  expect(predict(identity, [])).toEqual([]);
});
