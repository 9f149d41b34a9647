import { describe, expect, test } from "vitest";
import { fit, predict } from "../../src/logistic/index.js";
import { plainObjective, simulate, toDense, toSparse } from "./reference.js";

const ROWS = 25_000;
const l2 = 1 / ROWS;

// A row that is classified with certainty adds no loss, so the optimum is that of the table without it.
describe.each([2, 3])(
  "with %d classes, a huge code for a missing value does not end a fit early",
  (classes) => {
    const { X, y } = simulate({ rows: ROWS, columns: 5, classes, strength: 2, density: 0.9 });
    const clean = fit(toDense(X), y, { l2, tolerance: 1e-13 });

    test.each([
      [1e7, 0, toDense],
      [1e9, 0, toDense],
      [1e9, 12_346, toDense],
      [1e12, 12_346, toDense],
      [1e9, 12_346, toSparse],
    ])("if it is %d, in row %d", (code, row, layOut) => {
      const outlier = X[0].with(2, code);
      const [rows, labels] = [
        X.toSpliced(row, 0, outlier),
        y.toSpliced(row, 0, predict(clean, [outlier])[0]),
      ];
      const model = fit(layOut(rows), labels, { l2: (l2 * ROWS) / (ROWS + 1) });
      expect(model.status).toBe("converged");
      expect(plainObjective(model, X, y, { l2 }).value / clean.objective - 1).toBeLessThan(1e-7);
    });
  },
);

test("columns that share their outliers can be told apart", () => {
  const { X, y } = simulate({ rows: 300, columns: 3, strength: 2 });
  // Both labels for the row (1e7, 1e7, 0) force the first two slopes to cancel, which is a fit to their difference.
  const outlier = [1e7, 1e7, 0];
  const model = fit([...X, outlier, outlier], [...y, 0, 1]);
  const constrained = fit(
    X.map(([a, b, c]) => [a - b, c]),
    y,
  );
  expect(model.status).toBe("converged");
  expect(model.iterations).toBeLessThan(50);
  expect(model.coefficients[0][0]).toBeCloseTo(constrained.coefficients[0][0], 4);
});
