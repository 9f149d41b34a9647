import fc from "fast-check";
import { expect, test } from "vitest";
import { calibrationCurve, classificationMetrics, rocCurve } from "../../../src/logistic/index.js";

const y = [0, 0, 0, 1, 1];
const p = [0.1, 0.6, 0.4, 0.4, 0.9];
const near = (value) => expect.closeTo(value, 12);
const code = (expected) => expect.objectContaining({ code: expected });

test("two classes are scored for the second", () => {
  expect(
    classificationMetrics(
      y.map((label) => ["no", "yes"][label]),
      p,
    ),
  ).toMatchObject({
    classes: ["no", "yes"],
    confusion: [
      [2, 1],
      [1, 1],
    ],
    accuracy: 0.6,
    precision: 0.5,
    recall: 0.5,
    f1: 0.5,
    // Of six pairs, four are in order and one is tied.
    rocAuc: near(4.5 / 6),
    brier: near((0.01 + 0.36 + 0.16 + 0.36 + 0.01) / 5),
    logLoss: near(-Math.log(0.9 * 0.4 * 0.6 * 0.4 * 0.9) / 5),
  });
});

test("the threshold itself counts as the event", () => {
  expect(classificationMetrics(y, p, { threshold: 0.4 }).confusion).toEqual([
    [1, 2],
    [0, 2],
  ]);
});

test("what is undefined is null, and a class that y lacks keeps its place", () => {
  const metrics = classificationMetrics([0, 0], [0.1, 0.2], { classes: [0, 1] });
  expect(metrics).toMatchObject({ accuracy: 1, precision: null, recall: null, f1: null, rocAuc: null });
});

test("several classes are scored each against the rest, and averaged", () => {
  const rows = [
    [0.7, 0.2, 0.1],
    [0.3, 0.6, 0.1],
    [0.2, 0.5, 0.3],
    [0.1, 0.5, 0.4],
  ];
  expect(classificationMetrics(["a", "a", "b", "c"], rows.flat())).toMatchObject({
    confusion: [
      [1, 1, 0],
      [0, 1, 0],
      [0, 1, 0],
    ],
    precision: near((1 + 1 / 3 + 0) / 3),
    recall: near((0.5 + 1 + 0) / 3),
    f1: near((2 / 3 + 0.5 + 0) / 3),
    rocAuc: near((1 + 0.5 + 1) / 3),
    brier: near((0.14 + 0.86 + 0.38 + 0.62) / 4),
    logLoss: near(-Math.log(0.7 * 0.3 * 0.5 * 0.4) / 4),
  });
});

const row = fc.record({
  y: fc.boolean(),
  p: fc.nat(8).map((n) => n / 8),
  weight: fc.integer({ min: 1, max: 3 }),
});
const tables = fc.array(row, { minLength: 4 }).filter((rows) => new Set(rows.map((r) => r.y)).size === 2);
const columns = (rows) => [rows.map((r) => r.y), rows.map((r) => r.p)];

test("the area under the ROC curve is the share of pairs in order", () => {
  const property = fc.property(tables, (rows) => {
    const others = rows.filter((r) => !r.y);
    const pairs = rows.filter((r) => r.y).flatMap((a) => others.map((b) => (1 + Math.sign(a.p - b.p)) / 2));
    expect(rocCurve(...columns(rows)).auc).toBeCloseTo(pairs.reduce((a, b) => a + b) / pairs.length, 12);
  });
  fc.assert(property, { seed: 2 });
});

test("a weight is a repeated row", () => {
  const property = fc.property(tables, (rows) => {
    const repeated = columns(rows.flatMap((r) => Array(r.weight).fill(r)));
    const options = { weights: rows.map((r) => r.weight) };
    const expected = classificationMetrics(...repeated);
    expect(classificationMetrics(...columns(rows), options)).toEqual({
      ...expected,
      logLoss: near(expected.logLoss),
    });
    expect(rocCurve(...columns(rows), options)).toEqual(rocCurve(...repeated));
    expect(calibrationCurve(...columns(rows), options)).toEqual(calibrationCurve(...repeated));
  });
  fc.assert(property, { seed: 3, numRuns: 40 });
});

test("a row of weight 0 may have a label that the model lacks", () => {
  const options = { classes: [0, 1], weights: [1, 1, 1, 1, 1, 0] };
  expect(classificationMetrics([...y, 7], [...p, 0.5], options)).toEqual(classificationMetrics(y, p));
});

test("calibration compares means within each bin", () => {
  expect(calibrationCurve([...y, 1], [...p, 1], { bins: 2 })).toEqual([
    { predicted: near(0.3), observed: near(1 / 3), count: 3 },
    { predicted: near(2.5 / 3), observed: near(2 / 3), count: 3 },
  ]);
});

test("bad input is refused", () => {
  expect(() => classificationMetrics(y, p.slice(1))).toThrow(code("length-mismatch"));
  expect(() => classificationMetrics(y, p, { classes: [1, 2] })).toThrow(code("unknown-label"));
  expect(() => classificationMetrics([1, 1], [0.5, 0.5])).toThrow(code("one-class"));
  expect(() => classificationMetrics(y, p, { weights: [1, 1, 1, 1, -1] })).toThrow(/weight/);
  expect(() => rocCurve([1, 1], [0.5, 0.5])).toThrow(code("one-class"));
});
