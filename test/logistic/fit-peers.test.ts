import { expect, test } from "vitest";
import { fit } from "../../src/logistic/index.js";
import recorded from "./fixtures/peer-fits.json";
import { largestDifference } from "./reference.js";

// The fixture, made by bench/peers/record_fits.py, holds each tool's version and call.
function bothForms({ rows, columns, data, indices, indptr }) {
  const nested = Array.from({ length: rows }, (_, i) => {
    const row = new Array(columns).fill(0);
    for (let k = indptr[i]; k < indptr[i + 1]; k++) row[indices[k]] = data[k];
    return row;
  });
  const parts = {
    data: Float64Array.from(data),
    indices: Int32Array.from(indices),
    indptr: Int32Array.from(indptr),
  };
  return [nested, { rows, columns, ...parts }];
}

test.each(recorded.fits)("$problem, dense and sparse, agrees with $call", (expected) => {
  const problem = recorded.problems[expected.problem];
  for (const X of bothForms(problem)) {
    const model = fit(X, problem.y, { ...expected.options, tolerance: 1e-14 });
    expect(model.status).toBe("converged");
    expect(largestDifference(model.coefficients, expected.coefficients)).toBeLessThan(2e-6);
    expect(largestDifference(model.intercepts, expected.intercepts)).toBeLessThan(2e-6);
    if (!expected.options.l1) continue;
    const zerosOf = ({ coefficients }) => coefficients.flat().map((w) => w === 0);
    expect(zerosOf(model)).toEqual(zerosOf(expected));
    expect(zerosOf(model)).toContain(true);
  }
});
