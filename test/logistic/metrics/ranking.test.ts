import { expect, test } from "vitest";
import { precisionRecallCurve, rocCurve } from "../../../src/logistic/index.js";

const celsius = [33, 34, 34, 35, 35, 36, 37];
const y = [0, 0, 1, 0, 1, 1, 1];

test("thresholds and Youden's cut-off are in the scores' own unit", () => {
  const { thresholds, youden } = rocCurve(y, celsius);
  expect(thresholds).toEqual([null, 37, 36, 35, 34, 33]);
  expect(youden).toEqual({ threshold: 36, sensitivity: 0.5, specificity: 1 });
  expect(
    rocCurve(
      y,
      celsius.map((value) => value - 100),
    ).youden.threshold,
  ).toBe(-64);
});

test("DeLong's error comes from the placements, and copies within a cluster do not shrink it", () => {
  const [events, others] = [
    [3 / 6, 5 / 6, 1, 1],
    [1, 7 / 8, 5 / 8],
  ];
  const variance = (values) =>
    values.reduce((sum, v) => sum + (v - 5 / 6) ** 2, 0) / (values.length - 1) / values.length;
  const expected = Math.sqrt(variance(events) + variance(others));
  const twice = (values) => [...values, ...values];
  expect(rocCurve(y, celsius).standardError).toBeCloseTo(expected, 12);
  expect(rocCurve(twice(y), twice(celsius), { clusters: twice([...y.keys()]) }).standardError).toBeCloseTo(
    expected,
    12,
  );
  expect(rocCurve(y, celsius, { weights: y.map(() => 99.5) }).standardError).toBeCloseTo(expected, 12);
  expect(rocCurve(y, celsius, { weights: y.map(() => 2) })).toEqual(rocCurve(twice(y), twice(celsius)));
  expect(rocCurve([0, 1], [1, 2])).toMatchObject({ auc: 1, standardError: null, interval: null });
});

test("precision and recall are those of each threshold", () => {
  const { precisions, recalls, averagePrecision } = precisionRecallCurve(y, celsius);
  expect(recalls).toEqual([0.25, 0.5, 0.75, 1, 1]);
  expect(precisions).toEqual([1, 1, 3 / 4, 4 / 6, 4 / 7].map((value) => expect.closeTo(value, 12)));
  expect(averagePrecision).toBeCloseTo((2 + 3 / 4 + 4 / 6) / 4, 12);
});
