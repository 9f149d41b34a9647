// Each likelihood is held against its definition, written plainly, with derivatives by differences.
import { inverse, Matrix } from "ml-matrix";
import { describe, expect, test } from "vitest";
import {
  diagnostics,
  fit,
  infer,
  marginalEffects,
  predict,
  predictIntervals,
  predictProba,
  sigmoid,
} from "../../../src/logistic/index.js";
import { largestDifference, plainProbabilities, simulate, T, toSparse } from "../reference.js";

const code = (expected) => expect.objectContaining({ code: expected });
const column = (items, name) => items.map((item) => item[name]);
const dot = (a, b) => a.reduce((sum, value, j) => sum + value * b[j], 0);
const total = (values) => values.reduce((a, b) => a + b, 0);
/** Good to about 1e-8, and taken twice to about 1e-6. */
const gradient = (f, at) =>
  at.map((value, j) => (f(at.with(j, value + 1e-4)) - f(at.with(j, value - 1e-4))) / 2e-4);

const { X, y: three } = simulate({ rows: 120, columns: 2, classes: 3, seed: 5, density: 0.8 });
const two = three.map((k) => Number(k > 0));
const offsets = X.map((_, row) => (row % 3) / 4);
const sets = X.map((_, row) => row % 17);

function ordinalProbabilities([a, b, ...cuts], row, offset = 0) {
  const below = [0, ...cuts.map((cut) => sigmoid(cut - dot([a, b], row) - offset)), 1];
  return below.slice(1).map((p, k) => p - below[k]);
}

function softmaxProbabilities(terms, row) {
  const coefficients = [[0, 0], terms.slice(1, 3), terms.slice(4)];
  return plainProbabilities({ intercepts: [0, terms[0], terms[3]], coefficients }, row);
}

/** Σ over all choices of `count` scores, of e to their sum. */
const overChoices = ([first, ...rest], count) =>
  count === 0
    ? 1
    : first === undefined
      ? 0
      : Math.exp(first) * overChoices(rest, count - 1) + overChoices(rest, count);

const trials = X.map((_, row) => 2 + (row % 4));
const eachRow = (logLikelihood) => X.map((row, i) => (terms) => logLikelihood(terms, row, i));

// Each model is its options, and the log-likelihood of each independent unit.
describe.each([
  ["softmax", three, {}, eachRow((terms, row, i) => Math.log(softmaxProbabilities(terms, row)[three[i]]))],
  [
    "no intercept",
    two,
    { intercept: false },
    eachRow((terms, row, i) => Math.log(sigmoid((2 * two[i] - 1) * dot(terms, row)))),
  ],
  [
    "ordinal",
    three,
    { ordinal: [2, 0, 1], offsets },
    eachRow((terms, row, i) => Math.log(ordinalProbabilities(terms, row, offsets[i])[(three[i] + 1) % 3])),
  ],
  [
    "trials",
    three,
    { trials, offsets },
    eachRow((terms, row, i) => {
      const p = sigmoid(dot(terms, [1, ...row]) + offsets[i]);
      return Math.log(
        overChoices(Array(trials[i]).fill(0), three[i]) * p ** three[i] * (1 - p) ** (trials[i] - three[i]),
      );
    }),
  ],
  [
    "matched sets of several cases",
    two,
    { strata: sets, offsets },
    [...new Set(sets)].map((set) => (terms) => {
      const rows = [...sets.keys()].filter((i) => sets[i] === set);
      const score = (i) => dot(terms, X[i]) + offsets[i];
      const cases = rows.filter((i) => two[i]);
      return total(cases.map(score)) - Math.log(overChoices(rows.map(score), cases.length));
    }),
  ],
])("%s", (_, y, options, units) => {
  const logLikelihood = (terms) => total(units.map((unit) => unit(terms)));
  const result = infer(X, y, { ...options, termTests: [{ name: "second", columns: [1] }] });
  const estimates = column(result.terms, "estimate");
  const information = estimates.map((_, j) => gradient((at) => -gradient(logLikelihood, at)[j], estimates));
  const bread = inverse(new Matrix(information));

  test("is at the maximum, with the inverse information as its covariance", () => {
    expect(result.logLikelihood).toBeCloseTo(logLikelihood(estimates), 9);
    expect(
      largestDifference(
        gradient(logLikelihood, estimates),
        estimates.map(() => 0),
      ),
    ).toBeLessThan(1e-6);
    expect(largestDifference(result.covariance, bread.to2DArray())).toBeLessThan(1e-5);
    expect(JSON.parse(JSON.stringify(result))).toEqual(result);
  });

  test("has the sandwich of its units' gradients as its robust covariance", () => {
    const scores = new Matrix(units.map((unit) => gradient(unit, estimates)));
    const expected = bread.mmul(scores.transpose().mmul(scores)).mmul(bread).to2DArray();
    for (const matrix of [X, toSparse(X)])
      expect(
        largestDifference(infer(matrix, y, { ...options, robust: true }).covariance, expected),
      ).toBeLessThan(1e-5);
  });

  test("tests a term against the fit without it", () => {
    const nested = infer(
      X.map(([a]) => [a]),
      y,
      options,
    );
    expect(result.termTests[0].df).toBe(result.terms.length - nested.terms.length);
    expect(result.termTests[0].statistic).toBeCloseTo(nested.deviance - result.deviance, 8);
    expect(result.nullDeviance).toBeCloseTo(
      infer(
        X.map(() => []),
        y,
        options,
      ).deviance,
      8,
    );
  });

  test("gives `fit` the same model", () => {
    expect(fit(X, y, options)).toEqual(result.model);
  });
});

describe.each([
  ["softmax", {}, softmaxProbabilities],
  ["ordinal", { ordinal: [0, 1, 2] }, ordinalProbabilities],
])("the delta method for %s", (_, options, probabilities) => {
  const result = infer(X, three, options);
  const estimates = column(result.terms, "estimate");
  const errorOf = (f) => {
    const slopes = gradient(f, estimates);
    return Math.sqrt(
      dot(
        slopes,
        result.covariance.map((row) => dot(row, slopes)),
      ),
    );
  };

  test("gives each class's interval", () => {
    const { standardErrors, probabilities: found } = predictIntervals(result, X.slice(0, 1));
    const logit = (p) => Math.log(p / (1 - p));
    expect(largestDifference(found, probabilities(estimates, X[0]))).toBeLessThan(1e-12);
    const expected = [0, 1, 2].map((k) => errorOf((terms) => logit(probabilities(terms, X[0])[k])));
    expect(largestDifference(standardErrors, expected)).toBeLessThan(1e-6);
  });

  test("gives each class's marginal effects", () => {
    const mean = (f) => total(X.map(f)) / X.length;
    const means = [
      (terms, k) => mean((row) => gradient((x) => probabilities(terms, x)[k], row)[0]),
      (terms, k) => mean(([a]) => probabilities(terms, [a, 2])[k] - probabilities(terms, [a, 0])[k]),
    ].flatMap((effect) => [0, 1, 2].map((k) => (terms) => effect(terms, k)));
    const found = marginalEffects(result, X, [
      { name: "a", derivative: { 0: 1 } },
      { name: "b", from: { 1: 0 }, to: { 1: 2 } },
    ]);
    expect(
      largestDifference(
        column(found, "estimate"),
        means.map((f) => f(estimates)),
      ),
    ).toBeLessThan(1e-7);
    expect(largestDifference(column(found, "standardError"), means.map(errorOf))).toBeLessThan(1e-6);
  });
});

test("an ordinal model of two classes is the ordinary one", () => {
  const [ordinal, plain] = [infer(X, two, { ordinal: [0, 1] }), infer(X, two)];
  expect(ordinal.model.cutpoints[0]).toBeCloseTo(-plain.model.intercepts[0], 9);
  for (const name of ["probabilities", "lower"])
    expect(
      largestDifference(predictIntervals(ordinal, X)[name], predictIntervals(plain, X)[name]),
    ).toBeLessThan(1e-9);
  expect(predict(ordinal.model, X)).toEqual(predict(plain.model, X));
});

test("a penalty leaves the cut-points alone", () => {
  const model = fit(X, three, { ordinal: [0, 1, 2], l1: 10, l2: 10 });
  const shares = [0, 1, 2].map((k) => three.filter((label) => label === k).length / three.length);
  expect(largestDifference(predictProba(model, [X[0]]), shares)).toBeLessThan(1e-9);
});

test("matched pairs give the ratio of the discordant ones, and name what they cannot estimate", () => {
  // The case alone is exposed in six pairs, the control in two, and both in one. Only cases have the marker.
  const pairs = [...Array(6).fill([1, 0]), ...Array(2).fill([0, 1]), [1, 1], [0, 0], [1, 0]];
  const rows = pairs.flatMap((pair, set) =>
    pair.map((exposed, i) => [exposed, 40 + set, Number(set > 8 && i === 0)]),
  );
  const result = infer(
    rows,
    rows.map((_, i) => 1 - (i % 2)),
    { strata: rows.map((_, i) => i >> 1), termNames: ["exposed", "age", "marker"] },
  );
  expect(result.terms[0].estimate).toBeCloseTo(Math.log(3), 8);
  expect(result.terms[0].standardError).toBeCloseTo(Math.sqrt(1 / 6 + 1 / 2), 8);
  expect(result).toMatchObject({ redundant: ["age"], separated: ["marker"] });
  expect(() => predictIntervals(result, rows)).toThrow(code("no-covariance"));
});

test.each([
  [two, {}, ["(intercept)", "leak"]],
  [three, { ordinal: [0, 1, 2] }, ["leak", "0|1", "1|2"]],
])("a column that separates the outcome alone is the one that is named", (y, options, separated) => {
  const rows = X.map((row, i) => [...row, 100 * y[i] + (i % 50)]);
  const result = infer(rows, y, { ...options, termNames: ["a", "b", "leak"] });
  expect(result).toMatchObject({ separated, separating: ["leak"] });
  expect(result.notes[0].message).toMatch(/leak alone/);
});

test("copies of a row in one cluster add nothing, and counts are independent copies", () => {
  const copies = (values) => values.flatMap((value) => Array(8).fill(value));
  const errors = (result) => column(result.terms, "standardError");
  const clustered = infer(copies(X), copies(two), { clusters: copies([...X.keys()]) });
  const robust = errors(infer(X, two, { robust: true }));
  expect(
    largestDifference(
      errors(clustered),
      robust.map((error) => error * Math.sqrt(120 / 119)),
    ),
  ).toBeLessThan(1e-9);
  expect(clustered).toMatchObject({
    errors: "clustered",
    clusters: 120,
    intervalMethod: "wald",
    likelihoodRatio: null,
  });
  for (const kind of ["HC0", "HC1", "HC3"]) {
    const counted = infer(X, two, { robust: kind, weights: X.map(() => 8) });
    expect(
      largestDifference(errors(counted), errors(infer(copies(X), copies(two), { robust: kind }))),
    ).toBeLessThan(1e-9);
  }
  // The size of sampling weights says nothing.
  for (const options of [
    { weights: X.map(() => 2000.5) },
    { weights: X.map(() => 2000), weightKind: "sampling" },
  ]) {
    const sampled = infer(X, two, options);
    expect(largestDifference(errors(sampled), errors(clustered))).toBeLessThan(1e-9);
    expect(sampled).toMatchObject({ observations: 120, aic: null, notes: [code("sampling-weights")] });
  }
});

test("with robust errors, one column's test is the square of its z", () => {
  const { terms, termTests } = infer(X, two, { robust: true, termTests: [{ name: "a", columns: [0] }] });
  expect(termTests[0]).toMatchObject({ test: "wald", statistic: expect.closeTo(terms[1].z ** 2, 9) });
});

test("a prediction's error keeps its digits far from the origin", () => {
  const moved = T.X.map(([x]) => [1.7e9 + x]);
  expect(predictIntervals(infer(moved, T.y), moved).standardErrors[0]).toBeCloseTo(Math.sqrt(4 / 3), 5);
});

test("the residuals of counts add up to their deviance and Pearson's statistic, and leverages to the terms", () => {
  const result = infer(X, three, { trials });
  const { devianceResiduals, pearsonResiduals, leverage, gvif } = diagnostics(result, X, three, { trials });
  expect(dot(devianceResiduals, devianceResiduals)).toBeCloseTo(result.deviance, 8);
  expect(dot(pearsonResiduals, pearsonResiduals)).toBeCloseTo(result.pearsonChiSquare, 8);
  expect(total(leverage)).toBeCloseTo(3, 9);
  const [, [, a, ab], [, , b]] = result.covariance;
  expect(gvif[0].gvif).toBeCloseTo(1 / (1 - ab ** 2 / (a * b)), 9);
});

test.each([
  [{ trials, ordinal: [0, 1, 2] }, "bad-option"],
  [{ strata: sets, weights: trials }, "bad-option"],
  [{ robust: true, intervals: "profile" }, "bad-option"],
  [{ robust: "HC3" }, "bad-option"],
  [{ termTests: [{ name: "a", columns: [2] }] }, "bad-option"],
  [{ ordinal: [0, 1] }, "unknown-label"],
  [{ trials: trials.map(() => 1) }, "bad-row-value"],
  [{ strata: sets }, "not-binary"],
  [{ clusters: sets.map(() => "one") }, "too-few-clusters"],
  [{ clusters: sets.with(7, null) }, "bad-label"],
  [{ clusters: [1, 2] }, "length-mismatch"],
])("options %# are refused", (options, expected) =>
  expect(() => infer(X, three, options)).toThrow(code(expected)),
);
