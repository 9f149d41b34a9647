// A value like 999999999, which stands for "missing", in a column of ordinary ones. Its row soon becomes certain,
// yet goes on supplying nearly all the curvature along that column. Steps then promise next to nothing for a
// dozen iterations, until the row's probability falls below 1/extremity and the other rows take over.
import type { CholeskyOptions } from "../cholesky.js";
import type { Problem } from "../problem.js";

/** Below this, the plateau hides no more than the default tolerance. */
const LEAST_EXTREMITY = 1e4;
/** A looser fit is asked for to save time, and crossing the plateau would take longer than all the rest. */
const LOOSEST_TOLERANCE = 1e-4;

function hasOutliers({ extremity }: Problem): boolean {
  return extremity > LEAST_EXTREMITY;
}

/** A gradient g among the other rows hides a gap of about g², while no step promises less than g/extremity. */
export function toleranceForOutliers(problem: Problem, tolerance: number): number {
  const isNeeded = hasOutliers(problem) && tolerance <= LOOSEST_TOLERANCE;
  return isNeeded ? Math.min(tolerance, Math.sqrt(tolerance) / problem.extremity) : tolerance;
}

/**
 * A column that depends on the others in a sample may not in all rows, so it is given a little curvature
 * rather than set aside. If it is truly redundant, its gradient is 0 and its coefficient stays put. Columns
 * that share an outlier have only a share of 1/extremity² to themselves, so then every digit is used.
 */
export function dependentColumns(problem: Problem): CholeskyOptions {
  return hasOutliers(problem) ? { tolerance: 1e-14, substitute: 1e-14 } : { substitute: 1e-8 };
}
