import { withScratch } from "../../kernels/memory.js";
import { factorCholesky } from "../cholesky.js";
import { weightedGram } from "../gram.js";
import { type Problem, rowArray } from "../problem.js";

/** A column is redundant if the earlier ones explain all but this share of its variation. */
const REDUNDANT_SHARE = 1e-12;
/** A sample in which each column has this much to itself clears them all, since rank only grows with rows. */
const CLEAR_SHARE = 1e-6;
const SAMPLE_ROWS_A_COLUMN = 20;

/**
 * Finds the columns that are combinations of the intercept and earlier columns, as R does, and holds their
 * coefficients at 0 in all later work on the problem. Returns whether each column is one.
 */
export function setAsideRedundantColumns(problem: Problem): boolean[] {
  const { design, width } = problem;
  const step = Math.floor(design.rows / (SAMPLE_ROWS_A_COLUMN * width));
  const dependentInSample = step > 4 ? dependentColumns(problem, step, CLEAR_SHARE) : undefined;
  const redundant = dependentInSample?.every((isDependent, j) => !isDependent || design.factors[j] === 0)
    ? dependentInSample
    : dependentColumns(problem, 1, REDUNDANT_SHARE);
  for (const [j, isRedundant] of redundant.entries()) if (isRedundant) design.factors[j] = 0;
  return redundant;
}

function dependentColumns({ design, weights, width }: Problem, step: number, tolerance: number): boolean[] {
  return withScratch(() => {
    const counted = rowArray(design.rows);
    for (let row = 0; row < design.rows; row += step) counted[row] = Math.sign(weights[row]);
    const shares = factorCholesky(weightedGram(design, counted), width, { tolerance });
    return Array.from(shares.subarray(1), (share) => share === 0);
  });
}
