import { expect, test } from "vitest";
import { assignFolds, crossValidate, fit, fitPath } from "../../src/logistic/index.js";
import { largestDifference, optimalityError, plainObjective, simulate } from "./reference.js";

const { X, y } = simulate({ rows: 150, columns: 25, classes: 3, seed: 2 });
const nonZeros = ({ coefficients }) => coefficients.flat().filter((w) => w !== 0).length;

test.each([0, 0.5, 1])("every step of a path with l1Ratio %d is the optimum for its penalty", (l1Ratio) => {
  const path = fitPath(X, y, { l1Ratio, strengths: [0.001, 0.1, 0.01] });
  expect(path.map(({ l1, l2 }) => [l1, l2])).toEqual(
    [0.1, 0.01, 0.001].map((s) => [s * l1Ratio, s * (1 - l1Ratio)]),
  );
  for (const { model, ...penalty } of path) expect(optimalityError(model, X, y, penalty)).toBeLessThan(1e-6);
});

test("an L1 path starts just where the first coefficient is about to enter", () => {
  const path = fitPath(X, y, { l1Ratio: 1, strengths: 6 });
  expect(path).toHaveLength(6);
  expect(nonZeros(path[0].model)).toBe(0);
  expect(nonZeros(fit(X, y, { l1: 0.999 * path[0].l1 }))).toBe(1);
});

test("a candidate's score is that of separate fits, each judged on the rows it has not seen", () => {
  const weights = y.map((_, row) => 1.5 + (row % 3));
  const { candidates, foldOfRow } = crossValidate(X, y, { folds: 3, strengths: [0.5, 0.02], weights });
  for (const { l2, logLoss, standardError } of candidates) {
    const losses = [0, 1, 2].map((fold) => {
      const part = (values, isHeld) => values.filter((_, row) => (foldOfRow[row] === fold) === isHeld);
      const model = fit(part(X, false), part(y, false), { l2, weights: part(weights, false) });
      return plainObjective(model, part(X, true), part(y, true), { weights: part(weights, true) }).value;
    });
    const mean = (losses[0] + losses[1] + losses[2]) / 3;
    expect(logLoss).toBeCloseTo(mean, 6);
    expect(standardError).toBeCloseTo(Math.hypot(...losses.map((loss) => loss - mean)) / Math.sqrt(2 * 3), 6);
  }
});

test.each([
  [0, 1],
  [1, 1],
  [0, 1e4],
  [1, 1e-4],
])(
  "with l1Ratio %d and columns of size %d, the best strength is inside the range and refitted",
  (l1Ratio, size) => {
    const scaled = X.map((row) => row.map((x) => x * size));
    const { model, l1, l2, logLoss, candidates } = crossValidate(scaled, y, { l1Ratio });
    const losses = candidates.map((candidate) => candidate.logLoss);
    expect(logLoss).toBe(Math.min(...losses));
    expect(logLoss).toBeLessThan(Math.min(losses[0], losses.at(-1)));
    expect(
      largestDifference(model.coefficients, fit(scaled, y, { l1, l2 }).coefficients) * size,
    ).toBeLessThan(1e-5);
  },
);

test("folds share out every class evenly, and depend on the seed alone", () => {
  const foldsFrom = (seed) => crossValidate(X, y, { seed, folds: 4, strengths: [1] }).foldOfRow;
  const folds = foldsFrom(5);
  for (const k of [0, 1, 2]) {
    const counts = [0, 1, 2, 3].map(
      (fold) => y.filter((label, row) => label === k && folds[row] === fold).length,
    );
    expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
  }
  expect(foldsFrom(5)).toEqual(folds);
  expect(foldsFrom(6)).not.toEqual(folds);
});

test("counts are folded as the cases that they stand for", () => {
  // Bliss's beetles (1935): the log dose, then how many died and how many lived.
  const doses = [
    [1.69, 6, 53],
    [1.72, 13, 47],
    [1.76, 18, 44],
    [1.78, 28, 28],
    [1.81, 52, 11],
    [1.84, 53, 6],
    [1.86, 61, 1],
    [1.88, 60, 0],
  ];
  const rows = doses.flatMap(([dose]) => [[dose], [dose]]);
  const [dead, weights] = [doses.flatMap(() => [1, 0]), doses.flatMap(([, ...counts]) => counts)];
  const expand = (values) => values.flatMap((value, row) => Array(weights[row]).fill(value));
  const [counted, expanded] = [
    crossValidate(rows, dead, { weights }),
    crossValidate(expand(rows), expand(dead)),
  ];
  // The two draw different folds, which may choose neighbouring strengths.
  expect(Math.abs(counted.model.coefficients[0][0] / expanded.model.coefficients[0][0] - 1)).toBeLessThan(
    0.04,
  );
  expect(counted.logLoss).toBeCloseTo(expanded.logLoss, 1);
  const folds = assignFolds(dead, { weights: weights.map((count) => 1e9 * count) });
  expect(weights.map((_, row) => folds.reduce((sum, held) => sum + held[row], 0) / 1e9)).toEqual(weights);
});

test("a group is held out whole, and a class that one group holds is refused", () => {
  const groups = y.map((_, row) => `cow ${row % 12}`);
  const { foldOfRow } = crossValidate(X, y, { groups, folds: 4, strengths: [1] });
  expect(foldOfRow).toEqual(y.map((_, row) => foldOfRow[row % 12]));
  expect(new Set(foldOfRow).size).toBe(4);
  expect(() =>
    assignFolds(
      groups.map((group) => group === "cow 3"),
      { groups },
    ),
  ).toThrow(/too few groups/);
});
