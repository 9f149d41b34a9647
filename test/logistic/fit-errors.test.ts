import { expect, test } from "vitest";
import { crossValidate, fit, fitPath, InputError, predict, predictProba } from "../../src/logistic/index.js";
import { simulate, T, toDense, toSparse } from "./reference.js";

const model = fit(T.X, T.y);
const threeClasses = [0, 1, 2, 0, 1, 2, 0, 1];
const withEntry = (value) => T.X.with(5, [value]);
const sparse = toSparse(T.X);

test.each([
  ["NaN", () => fit(withEntry(Number.NaN), T.y), "not-a-number", /row 6: column 1 of X is NaN/],
  ["Infinity", () => fit(toDense(withEntry(1 / 0)), T.y), "not-a-number", /row 6.*Infinity/],
  ["NaN in sparse rows", () => fit(toSparse(withEntry(Number.NaN)), T.y), "not-a-number", /row 6/],
  ["null", () => fit(withEntry(null), T.y), "not-a-number", /row 6.*null/],
  ["text", () => fit(withEntry("1,5"), T.y), "not-a-number", /the text "1,5"/],
  [
    "a plain array as data",
    () => fit({ rows: 2, columns: 1, data: [1, null] }, [0, 1]),
    "bad-matrix",
    /Float64Array/,
  ],
  ["a ragged row", () => fit(T.X.with(2, [1, 2]), T.y), "bad-matrix", /row 3: found 2 values/],
  ["a flat array", () => fit([1, 2], [0, 1]), "bad-matrix", /not an array/],
  ["no X", () => fit(undefined, T.y), "bad-matrix", /X is undefined/],
  ["too few values", () => fit({ ...toDense(T.X), columns: 2 }, T.y), "bad-matrix", /need 16/],
  [
    "an index past the columns",
    () => fit({ ...sparse, indices: Int32Array.of(0, 0, 1, 0) }, T.y),
    "bad-matrix",
    /holds 1/,
  ],
  [
    "a negative index",
    () => fit({ ...sparse, indices: Int32Array.of(0, -1, 0, 0) }, T.y),
    "bad-matrix",
    /holds -1/,
  ],
  [
    "a falling indptr",
    () => fit({ ...sparse, indptr: sparse.indptr.with(1, 3) }, T.y),
    "bad-matrix",
    /decreases/,
  ],
  ["too few labels", () => fit(T.X, [0, 1]), "length-mismatch", /8 rows, but y has 2/],
  ["a missing label", () => fit(T.X, T.y.with(3, null)), "bad-label", /row 4/],
  ["labels of two types", () => fit(T.X, T.y.with(3, "1")), "bad-label", /row 4.*string/],
  ["one class", () => fit(T.X, new Array(8).fill("a")), "one-class", /"a"/],
  ["no rows", () => fit([], []), "no-rows", /no rows/],
  ["no weight", () => fit(T.X, T.y, { weights: new Float32Array(8) }), "no-rows", /weight 0/],
  ["a negative weight", () => fit(T.X, T.y, { weights: T.y.with(1, -1) }), "bad-row-value", /row 2/],
  ["a NaN offset", () => fit(T.X, T.y, { offsets: T.y.with(1, Number.NaN) }), "bad-row-value", /row 2/],
  ["offsets for a softmax", () => fit(T.X, threeClasses, { offsets: T.y }), "bad-option", /offsets/],
  ["a weight for an unknown class", () => fit(T.X, T.y, { classWeights: { yes: 2 } }), "bad-option", /0, 1/],
  ["a negative penalty", () => fit(T.X, T.y, { l2: -1 }), "bad-option", /l2/],
  ["a misspelt option", () => fit(T.X, T.y, { L2: 1 }), "bad-option", /L2/],
  ["l2 for a path", () => fitPath(T.X, T.y, { l2: 1 }), "bad-option", /l2.*\n.*strengths/],
  ["a start of another size", () => fit(T.X, threeClasses, { start: model }), "bad-option", /3 × 1/],
  ["a strength of 0", () => fitPath(T.X, T.y, { strengths: [1, 0] }), "bad-option", /strengths/],
  ["one fold", () => crossValidate(T.X, T.y, { folds: 1 }), "bad-option", /2 to 8/],
  ["a class of one row in folds", () => crossValidate(T.X, T.y.with(0, 5)), "class-too-small", /class 5/],
  ["NaN to predict from", () => predictProba(model, withEntry(Number.NaN)), "not-a-number", /row 6/],
  ["Infinity to predict from", () => predict(model, toDense(withEntry(-1 / 0))), "not-a-number", /row 6/],
  ["other columns to predict from", () => predict(model, [[1, 2]]), "wrong-columns", /2 columns/],
  ["a model that is none", () => predict({ classes: [0, 1] }, T.X), "bad-model", /coefficients/],
  ["a threshold above 1", () => predict(model, T.X, { threshold: 50 }), "bad-option", /0 to 1/],
])("%s is refused with its cause", (_, call, code, message) => {
  expect(call).toThrow(InputError);
  expect(call).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
});

test("one NaN is found among many rows, also where the weight is 0", () => {
  const { X, y } = simulate({ rows: 20_000, columns: 3 });
  X[12_346][2] = Number.NaN;
  expect(() => fit(X, y, { weights: y.map((_, row) => row % 2) })).toThrow(/row 12347: column 3/);
});

test("a quantity is not taken for a thousand classes", () => {
  const { X } = simulate({ rows: 1001, columns: 1 });
  expect(() => fit(X, X.flat())).toThrow(expect.objectContaining({ code: "too-many-classes" }));
});

test("a problem too large for WebAssembly's memory is refused", () => {
  const X = {
    rows: 2,
    columns: 2 ** 29,
    data: new Float64Array(0),
    indices: new Int32Array(0),
    indptr: new Int32Array(3),
  };
  expect(() => fit(X, [0, 1])).toThrow(expect.objectContaining({ code: "too-large" }));
});
