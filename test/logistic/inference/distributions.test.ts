import { expect, test } from "vitest";
import { chiSquareP, criticalZ } from "../../../src/logistic/inference/distributions.js";

// R 4: pchisq(statistic, df, lower.tail = FALSE) and qnorm((1 - level) / 2, lower.tail = FALSE).
test.each([
  [0, 1, 1],
  [1e-9, 1, 0.999974768674784],
  [2.9, 1, 0.0885795525797769],
  [3.01, 1, 0.082752291072356],
  [1300, 1, 1.13037284414927e-284],
  [4, 2, 0.135335283236613],
  [9.1, 7, 0.245555998896675],
  [700, 30, 4.91078417630291e-128],
  [950, 999, 0.864268182286397],
  [1002, 999, 0.467339217445666],
  [3000, 999, 9.47797307516923e-199],
])("P(χ² ≥ %d) with %d degrees of freedom", (statistic, df, expected) => {
  // The exponent's own rounding is of its size times 1e-16.
  expect(chiSquareP(statistic, df) / expected).toBeCloseTo(1, 11);
});

test.each([
  [0.01, 0.0125334695080693],
  [0.5, 0.674489750196082],
  [0.95, 1.95996398454005],
  [0.999999, 4.89163847569293],
])("the critical z of the level %d", (level, expected) => {
  expect(criticalZ(level) / expected).toBeCloseTo(1, 12);
});
