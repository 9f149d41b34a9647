import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { reservedBytes } from "../../src/kernels/memory.js";
import { fit, limitThreads, predict, predictProba, withMatrix } from "../../src/logistic/index.js";
import { dataPath, describeRealData } from "../support/real-data.js";
import {
  largestDifference,
  optimalityError,
  plainObjective,
  simulate,
  T,
  toDense,
  toSparse,
} from "./reference.js";

// In T the odds are 1:3 at x = 0 and 3:1 at x = 1.
function expectFitOfT(model) {
  expect(model.status).toBe("converged");
  expect(model.intercepts[0]).toBeCloseTo(-Math.log(3), 9);
  expect(model.coefficients[0][0]).toBeCloseTo(Math.log(9), 9);
}

describe("a table of two groups", () => {
  test.each([
    ["arrays", T.X],
    ["float64", toDense(T.X)],
    ["float32", toDense(T.X, Float32Array)],
    ["sparse rows", toSparse(T.X)],
  ])("gives the log odds ratio, from %s", (_, X) => expectFitOfT(fit(X, T.y)));

  test.each([
    ["5,000,000 + 20,000x", (x) => 5e6 + 2e4 * x],
    ["a timestamp", (x) => 1.7e9 + 60 * x],
    ["1e-100·x", (x) => 1e-100 * x],
    ["1e-200·x", (x) => 1e-200 * x],
    ["1e200·x", (x) => 1e200 * x],
  ])("gives the same probabilities for %s", (_, transform) => {
    const X = T.X.map(([x]) => [transform(x)]);
    for (const matrix of [X, toSparse(X)]) {
      const model = fit(matrix, T.y);
      expect(model.status).toBe("converged");
      expect(largestDifference(predictProba(model, [X[0], X[7]]), [0.25, 0.75])).toBeLessThan(1e-7);
    }
  });

  test.each([
    [false, true],
    ["no", "yes"],
    [1, 2],
    [-1, 1],
    [0.5, 1000],
    ["9", "10"],
  ])("keeps the labels %s and %s, whichever comes first", (...classes) => {
    const model = fit(
      T.X.toReversed(),
      T.y.toReversed().map((k) => classes[k]),
    );
    expectFitOfT(model);
    expect(model.classes).toEqual(classes);
    expect(predict(model, [[0], [1]])).toEqual(classes);
  });

  test("is not disturbed by redundant or constant columns", () => {
    const model = fit(
      T.X.map(([x], i) => [x, 1 - x, x, 7, 0, i % 2 ? 0.3 : 0.1 + 0.2]),
      T.y,
    );
    expect(model.status).toBe("converged");
    expect(largestDifference(model.coefficients, [Math.log(9), 0, 0, 0, 0, 0])).toBeLessThan(1e-6);
    expect(model.coefficients[0].slice(3)).toEqual([0, 0, 0]);
  });

  test("may be four weighted rows, which are left as they were", () => {
    const [X, y, weights] = [
      toDense([[0], [0], [1], [1]]),
      Int32Array.of(0, 1, 0, 1),
      Float64Array.of(3, 1, 1, 3),
    ];
    const before = structuredClone([X, y, weights]);
    expectFitOfT(fit(X, y, { weights }));
    expectFitOfT(fit(X, y, { weights, classWeights: "balanced" }));
    expect([X, y, weights]).toEqual(before);
  });

  test("ignores rows of weight 0, and a class that has no others", () => {
    const X = [[1e6, 5], ...T.X.map(([x]) => [x, 2]), [-3, 9]];
    const model = fit(X, [-1, ...T.y, 1], { weights: [0, ...T.y.map(() => 1e-30), 0] });
    expectFitOfT(model);
    expect(model.classes).toEqual([0, 1]);
    expect(model.coefficients[0][1]).toBe(0);
  });

  test("class weights multiply the odds", () => {
    expect(fit(T.X, T.y, { classWeights: { 1: 5 } }).intercepts[0]).toBeCloseTo(Math.log(5 / 3), 9);
    expect(fit([[], [], [], []], [0, 0, 0, 1]).intercepts[0]).toBeCloseTo(-Math.log(3), 9);
    expect(fit([[], [], [], []], [0, 0, 0, 1], { classWeights: "balanced" }).intercepts[0]).toBeCloseTo(0, 9);
  });

  test.each([2, 40, -500])("an offset of %d·x comes off the slope", (slope) => {
    const offsets = T.X.map(([x]) => slope * x);
    const model = fit(T.X, T.y, { offsets });
    expect(model.coefficients[0][0]).toBeCloseTo(Math.log(9) - slope, 7);
    expect(predictProba(model, T.X, { offsets })[7]).toBeCloseTo(0.75, 7);
  });

  test("survives JSON", () => {
    const model = fit(T.X, T.y, { l1: 1 });
    expect(JSON.parse(JSON.stringify(model))).toEqual(model);
  });
});

describe("the solver's options", () => {
  const { X, y } = simulate({ rows: 2000, columns: 10 });
  const best = fit(X, y);

  test("maxIterations stops the fit, and says so", () => {
    expect(fit(X, y, { maxIterations: 1 })).toMatchObject({ status: "iteration-limit", iterations: 1 });
  });

  test("tolerance trades precision for steps", () => {
    const l2 = 1e-4;
    const [rough, precise] = [fit(X, y, { l2, tolerance: 1e-3 }), fit(X, y, { l2 })];
    expect(rough.status).toBe("converged");
    expect(rough.iterations).toBeLessThan(precise.iterations);
    expect(plainObjective(rough, X, y, { l2 }).value / precise.objective - 1).toBeLessThan(1e-3);
    expect(fit(X, y, { tolerance: 0 }).status).toBe("converged");
  });

  test("a good start saves steps, and a bad one does no harm", () => {
    expect(fit(X, y, { start: best }).iterations).toBeLessThan(2);
    const start = { coefficients: [X[0].map(() => 1e300)], intercepts: [0] };
    expect(largestDifference(fit(X, y, { start }).coefficients, best.coefficients)).toBeLessThan(1e-6);
  });

  test("the objective is reported as the formula gives it", () => {
    const options = { l1: 0.01, l2: 0.1 };
    const model = fit(X, y, options);
    expect(model.objective).toBeCloseTo(plainObjective(model, X, y, options).value, 12);
  });
});

// Each takes a different route through the solver; the optimality conditions are checked by the plain formula.
test.each([
  ["a sampled Hessian", { rows: 5001, columns: 21 }, {}],
  ["a start from a sample", { rows: 30_002, columns: 11, classes: 4 }, { l2: 1e-4 }],
  ["nearly equal columns", { rows: 3000, columns: 20, correlation: 1 - 1e-9 }, {}],
  ["L1 on correlated columns", { rows: 3000, columns: 40, correlation: 0.999 }, { l1: 1e-4 }],
  ["L1 with an even number of classes", { rows: 1500, columns: 15, classes: 4 }, { l1: 3e-3 }],
  ["L1 with more columns than rows", { rows: 50, columns: 200 }, { l1: 0.01 }],
  ["many classes", { rows: 2000, columns: 4, classes: 30 }, { l2: 1e-3 }],
  ["a Hessian only later", { rows: 700, columns: 500, correlation: 0.9 }, { l2: 1e-5 }],
  ["no Hessian", { rows: 400, columns: 3000, density: 0.01 }, { l2: 1e-4 }],
  ["no Hessian, L1 and softmax", { rows: 400, columns: 1000, classes: 3, density: 0.02 }, { l1: 1e-3 }],
])("reaches the optimum with %s", (_, shape, options) => {
  const { X, y } = simulate(shape);
  const model = fit(shape.density ? toSparse(X) : X, y, { ...options, tolerance: 1e-13 });
  expect(model.status).toBe("converged");
  // A gap of 1e-13 allows a gradient of √(2·gap·curvature), and no curvature here is above 25.
  expect(optimalityError(model, X, y, options)).toBeLessThan(2e-6);
});

test.each([2, 3, 10, 13])(
  "reaches the optimum of a wide dense table that is mostly zeros, with %d classes",
  (classes) => {
    const { X, y } = simulate({ rows: 131, columns: Math.ceil(2600 / (classes - 1)), classes, density: 0.1 });
    const model = fit(X, y, { l2: 1e-2, tolerance: 1e-13 });
    expect(optimalityError(model, X, y, { l2: 1e-2 })).toBeLessThan(2e-6);
  },
);

describe("a large table sorted by label, with heavy tails, a rare class and rare columns", () => {
  const made = simulate({ rows: 60_000, columns: 12, classes: 3, seed: 4 });
  const order = Array.from(made.y.keys()).sort((a, b) => made.y[a] - made.y[b]);
  const X = order.map((row, i) => {
    const [a, b, ...rest] = made.X[row];
    const isRare = i % 5000 === 7 || i === 59_995;
    // The last two columns differ in a few rows only.
    return [Math.exp(3 * a), 5e6 + 2e4 * b, Number(isRare), ...rest, rest[0] + Number(i % 6000 === 11)];
  });
  const y = order.map((row, i) => (i % 3000 === 5 ? 3 : made.y[row]));
  const l2 = 1 / X.length;
  const dense = toDense(X);

  test("comes within 1e-7 of the optimum by default", () => {
    const best = fit(dense, y, { l2, tolerance: 1e-15 });
    const { value, gradient } = plainObjective(best, X, y, { l2 });
    const sizes = [
      1,
      ...X[0].map((_, j) => Math.sqrt(X.reduce((sum, row) => sum + row[j] ** 2, 0) / X.length)),
    ];
    expect(Math.max(...gradient.flatMap((row) => row.map((g, j) => Math.abs(g) / sizes[j])))).toBeLessThan(
      1e-7,
    );
    expect(plainObjective(fit(dense, y, { l2 }), X, y, { l2 }).value / value - 1).toBeLessThan(1e-7);
  });

  test("gives the same bits on one thread as on all, and needs no more memory the next time", () => {
    const onAll = fit(dense, y, { l2 });
    const reserved = reservedBytes();
    limitThreads(1);
    const onOne = fit(dense, y, { l2 });
    limitThreads(Number.POSITIVE_INFINITY);
    expect(onOne).toEqual(onAll);
    expect(reservedBytes()).toBe(reserved);
  });

  test("gives the same bits from data that are in the kernels' memory", () => {
    const inPlace = withMatrix(dense.rows, dense.columns, (lent) => {
      lent.data.set(dense.data);
      const model = fit(lent, y, { l2 });
      expect(largestDifference(lent.data, dense.data)).toBe(0);
      return { model, probabilities: predictProba(model, lent) };
    });
    expect(inPlace.model).toEqual(fit(dense, y, { l2 }));
    expect(largestDifference(inPlace.probabilities, predictProba(inPlace.model, dense))).toBe(0);
  });
});

describeRealData("published fits", () => {
  test("testSet.txt gives 14.752147, 1.253583 and −2.002673", () => {
    const lines = readFileSync(dataPath("tables", "testSet.txt"), "utf8").trim().split("\n");
    const rows = lines.map((line) => line.split("\t").map(Number));
    const model = fit(
      rows.map((row) => row.slice(0, 2)),
      rows.map((row) => row[2]),
    );
    const estimates = [...model.intercepts, ...model.coefficients[0]];
    expect(estimates.map((value) => value.toFixed(6))).toEqual(["14.752147", "1.253583", "-2.002673"]);
  });
});
