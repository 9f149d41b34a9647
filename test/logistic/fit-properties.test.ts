import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom, shuffledIndexes } from "../../src/core/random.js";
import { withScratch } from "../../src/kernels/memory.js";
import { factorCholesky, solveCholesky } from "../../src/logistic/cholesky.js";
import { describeFit } from "../../src/logistic/fit.js";
import { lossHessian } from "../../src/logistic/hessian.js";
import { fit, predictProba } from "../../src/logistic/index.js";
import { loadProblem } from "../../src/logistic/load-problem.js";
import { newPoint } from "../../src/logistic/solver/minimize.js";
import { penalisedLoss } from "../../src/logistic/solver/objective.js";
import { zeros } from "../../src/logistic/vectors.js";
import { largestDifference, plainObjective, simulate, toDense, toSparse } from "./reference.js";

const shapes = fc.record({
  rows: fc.integer({ min: 200, max: 400 }),
  columns: fc.integer({ min: 1, max: 9 }),
  classes: fc.integer({ min: 2, max: 4 }),
  density: fc.constantFrom(1, 0.6),
  seed: fc.nat(),
});
const forAnyProblem = (check) =>
  fc.assert(
    fc.property(shapes, (shape) => check(simulate(shape), seededRandom(shape.seed + 1))),
    { seed: 7, numRuns: 25 },
  );

/** Runs a check at a random point of the objective, for each layout of the matrix. */
function atAnyPoint(l2, check) {
  forAnyProblem((made, random) => {
    const X = made.X.map((row) => row.map(Math.fround));
    const weights = made.y.map(() => Math.floor(4 * random()));
    for (const matrix of [X, toDense(X, Float32Array), toSparse(X), toSparse(X, Float32Array)]) {
      withScratch(() => {
        const problem = loadProblem(matrix, made.y, { weights });
        const objective = penalisedLoss(problem, { l1: 0, l2 });
        const theta = Array.from({ length: objective.size }, () => 4 * random() - 2);
        const nudged = (j, step) => {
          const point = newPoint(theta.length);
          point.position.set(theta);
          point.position[j] += step;
          objective.evaluate(point);
          return point;
        };
        const plain = plainObjective(describeFit(problem, { theta: Float64Array.from(theta) }), X, made.y, {
          l2,
          weights,
        });
        check({ problem, size: theta.length, nudged, plain });
      });
    }
  });
}

// Central differences with this step are good to about 1e-10.
const STEP = 1e-5;

test("the kernels' objective is the formula's, and its gradient matches finite differences", () => {
  atAnyPoint(0.3, ({ size, nudged, plain }) => {
    const { value, gradient } = nudged(0, 0);
    expect(value / plain.value).toBeCloseTo(1, 13);
    const differences = Array.from(
      { length: size },
      (_, j) => (nudged(j, STEP).value - nudged(j, -STEP).value) / (2 * STEP),
    );
    expect(largestDifference(gradient, differences)).toBeLessThan(1e-8);
  });
});

test("the Hessian matches finite differences of the gradient", () => {
  atAnyPoint(0, ({ problem, size, nudged }) => {
    const differences = Array.from({ length: size }, (_, j) => {
      const below = nudged(j, -STEP).gradient;
      return Array.from(nudged(j, STEP).gradient, (above, i) => (above - below[i]) / (2 * STEP));
    });
    nudged(0, 0);
    expect(largestDifference(lossHessian(problem), differences)).toBeLessThan(1e-8);
  });
});

test("Cholesky's factors solve a system, and set a dependent column aside", () => {
  withScratch(() => {
    // min(i, j) + 1 has the factor L of all ones. The third column here repeats the second.
    const levels = [1, 2, 2, 3, 4, 5];
    const x = [1, -2, 0, 3, 0.5, 4];
    const [matrix, b] = [zeros(36), zeros(6)];
    matrix.set(levels.flatMap((i) => levels.map((j) => Math.min(i, j))));
    b.set(levels.map((i) => levels.reduce((sum, j, at) => sum + Math.min(i, j) * x[at], 0)));
    expect(Array.from(factorCholesky(matrix, 6))).toEqual([1, 1 / 2, 0, 1 / 3, 1 / 4, 1 / 5]);
    solveCholesky(matrix, b);
    expect(largestDifference(b, x)).toBeLessThan(1e-14);
  });
});

const PENALTIES = [{}, { l2: 0.01 }, { l1: 0.01, l2: 0.001 }];

test("the order of the rows does not matter", () => {
  forAnyProblem(({ X, y }, random) => {
    const order = Array.from(shuffledIndexes(X.length, random));
    for (const options of PENALTIES) {
      const shuffled = fit(
        order.map((row) => X[row]),
        order.map((row) => y[row]),
        options,
      );
      expect(largestDifference(shuffled.coefficients, fit(X, y, options).coefficients)).toBeLessThan(1e-6);
    }
  });
});

test("repeating a row is the same as weighting it", () => {
  forAnyProblem(({ X, y }, random) => {
    const weights = y.map(() => Math.floor(4 * random()));
    const repeat = (values) => values.flatMap((value, row) => new Array(weights[row]).fill(value));
    for (const options of PENALTIES) {
      const weighted = fit(X, y, { ...options, weights });
      expect(
        largestDifference(weighted.coefficients, fit(repeat(X), repeat(y), options).coefficients),
      ).toBeLessThan(1e-6);
    }
  });
});

test("without a penalty, the scale and origin of a column do not matter", () => {
  forAnyProblem(({ X, y }, random) => {
    const changes = X[0].map(() => ({ scale: 10 ** (60 * random() - 30), shift: 1e4 * (random() - 0.5) }));
    const changed = X.map((row) => row.map((x, j) => (x + changes[j].shift) * changes[j].scale));
    expect(
      largestDifference(predictProba(fit(changed, y), changed), predictProba(fit(X, y), X)),
    ).toBeLessThan(1e-6);
  });
});

test("whatever the values, the model is finite and no worse than guessing", () => {
  const value = fc.oneof(
    fc.constantFrom(0, 1, -1, 1e-9, 1e9, 5e6),
    fc.double({ min: -1e3, max: 1e3, noNaN: true }),
  );
  const rows = fc.array(fc.tuple(value, value, value, fc.nat(2)), { minLength: 2, maxLength: 12 });
  const property = fc.property(rows, fc.constantFrom(...PENALTIES, { l1: 0.01 }), (table, options) => {
    const [X, y] = [table.map((row) => row.slice(0, 3)), table.map((row) => row[3])];
    fc.pre(new Set(y).size > 1);
    const model = fit(X, y, { ...options, maxIterations: 100 });
    expect(
      [...model.coefficients.flat(), ...model.intercepts, ...predictProba(model, X)].every(Number.isFinite),
    ).toBe(true);
    expect(model.objective).toBeLessThan(Math.log(model.classes.length) + 1e-12);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});
