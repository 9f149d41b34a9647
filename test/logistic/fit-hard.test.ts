import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom, standardNormal } from "../../src/core/random.js";
import { fit, infer, sigmoid } from "../../src/logistic/index.js";
import { judge } from "./hard-tables.js";
import { toSparse } from "./reference.js";

// ./count-hard-tables.ts judges 5,000.
test("fit and infer agree with a plain Newton solver on hard tables", () => {
  const property = fc.property(fc.nat(), (seed) => void expect(judge(seed).faults).toEqual([]));
  fc.assert(property, { seed: 1, numRuns: 60, endOnFailure: true });
});

// In each, one level has a single outcome, and the weights span six orders. Linear programming confirms the separation.
test.each([13229, 13529, 13606, 14048, 14464])(
  "light rows that are separated are reported (table %d)",
  (seed) => {
    expect(judge(seed)).toEqual({ faults: [], hasOptimum: false, status: "separated" });
  },
);

test("a million non-events in one row give the log odds of the counts", () => {
  const X = [[0], [0], [1], [1], [0]];
  const weights = [7, 3e6, 5, 2, 1];
  const { terms, model } = infer(X, [1, 0, 1, 0, 0], { weights });
  expect(model.status).toBe("converged");
  expect(terms[0].estimate).toBeCloseTo(Math.log(7 / (3e6 + 1)), 9);
  expect(terms[1].standardError).toBeCloseTo(Math.sqrt(1 / 7 + 1 / (3e6 + 1) + 1 / 5 + 1 / 2), 9);
});

/** Messages sent over a year and answered within seconds, where only the wait matters. */
function messages(rows, unit) {
  const random = seededRandom(4);
  const cases = Array.from({ length: rows }, () => {
    const [sent, wait] = [Math.round(1.7e12 + 3e10 * random()) / unit, Math.ceil(1000 * random())];
    const load = standardNormal(random);
    return { sent, wait, load, label: random() < sigmoid(0.003 * wait + load - 1.5) };
  });
  return {
    hard: cases.map(({ sent, wait, load }) => [sent, sent + wait, load]),
    easy: cases.map(({ sent, wait, load }) => [sent - 1.7e12 / unit, wait, load]),
    y: cases.map(({ label }) => label),
  };
}

test.each([
  [1500, 1, {}],
  [1500, 1, { l2: 0.0005 }],
  [1500, 1, { l1: 0.0005 }],
  [20_000, 1000, {}],
  [20_000, 1000, { l2: 0.0005 }],
])("of two close timestamps, the later stands for the wait (%d rows, unit %d, %j)", (rows, unit, options) => {
  const { hard, easy, y } = messages(rows, unit);
  const model = fit(hard, y, options);
  expect(model.status).toBe("converged");
  expect(model.iterations).toBeLessThan(100);
  // The penalty is on two coefficients rather than one, which is a difference of 1e-5 at most.
  expect(model.coefficients[0][1] / fit(easy, y, options).coefficients[0][1]).toBeCloseTo(1, 4);
});

test("so it does beside more indicators than a Hessian could hold", () => {
  const { hard, easy, y } = messages(1500, 1);
  const widened = (rows) => {
    const narrow = toSparse(rows.map((row) => [...row, 1]));
    return {
      ...narrow,
      columns: 3000,
      indices: narrow.indices.map((j, k) => (j === 3 ? 3 + (k % 2003) : j)),
    };
  };
  const [found, expected] = [hard, easy].map((rows) => fit(widened(rows), y, { l2: 0.01 }));
  expect(found.status).toBe("converged");
  expect(found.coefficients[0][1] / expected.coefficients[0][1]).toBeCloseTo(1, 4);
});
