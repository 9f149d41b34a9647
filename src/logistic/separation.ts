// Data are separated when some direction of the parameters moves rows only towards their own classes (Albert
// and Anderson, 1984). The loss then has no minimum: it falls for ever along that direction, while the rows
// that it moves become certain. The uncertain rows, which it leaves alone, say nothing about it. So at the
// end of a fit, separation shows as a rank that the uncertain rows lack and the whole data have.

import { kernels } from "../kernels/instance.js";
import { allocateArray, allocateCopy, withScratch } from "../kernels/memory.js";
import { factorCholesky } from "./cholesky.js";
import { columnMoments } from "./design/moments.js";
import { weightedGram } from "./gram.js";
import { type HessianOptions, hessianFits, lossHessian, pinFreeDirections } from "./hessian.js";
import type { Problem } from "./problem.js";
import { rowArray } from "./vectors.js";

/** The separated rows' losses add up to the gap that the fit left, of which only an estimate is known. */
const GAP_SAFETY = 1e4;
/** The whole data are judged more leniently, so that a borderline column cannot count for one side only. */
const DEPENDENT_IN_UNCERTAIN_ROWS = 1e-11;
const DEPENDENT_IN_ALL_ROWS = 1e-9;

/** Whether an unpenalised fit, last evaluated within `gap` of the least loss, ran along a separating direction. */
export function isSeparated(problem: Problem, gap: number): boolean {
  const cutoff = GAP_SAFETY * gap;
  if (!hessianFits(problem)) return hasCertainColumn(problem, cutoff);
  // Rank only grows with more rows, so a sample of full rank settles the usual case.
  const sampleRows = 200 + 8 * problem.width;
  const inSample = undeterminedDirections(problem, { cutoff, sampleRows });
  if (inSample === 0) return false;
  const redundant = redundantColumns(problem) * (problem.classes.length - 1);
  return inSample > redundant && undeterminedDirections(problem, { cutoff }) > redundant;
}

function undeterminedDirections(problem: Problem, options: HessianOptions): number {
  const size = problem.outputs * problem.width;
  return withScratch(() => {
    const hessian = allocateArray(Float64Array, size * size);
    lossHessian(problem, hessian, options);
    pinFreeDirections(problem, hessian);
    const shares = factorCholesky(hessian, size, { tolerance: DEPENDENT_IN_UNCERTAIN_ROWS });
    return shares.filter((share) => share === 0).length;
  });
}

/** How many columns, constant ones aside, are combinations of earlier ones. */
function redundantColumns({ design, weights, width }: Problem): number {
  return withScratch(() => {
    const counted = allocateCopy(Float64Array, weights);
    kernels().markWeightsAbove(counted.byteOffset, 0, 0, counted.length);
    const shares = factorCholesky(weightedGram(design, counted), width, { tolerance: DEPENDENT_IN_ALL_ROWS });
    return design.factors.filter((factor, j) => factor > 0 && shares[j + 1] === 0).length;
  });
}

/** Where no Hessian fits in memory, single columns are tried: does one vary only in rows that are certain? */
function hasCertainColumn({ design, outputs, pointer }: Problem, cutoff: number): boolean {
  return withScratch(() => {
    const uncertain = rowArray(design.rows);
    for (let k = 0; k < outputs; k++) {
      kernels().curvatureWeights(pointer, k, k, 0, uncertain.length, uncertain.byteOffset);
      kernels().markWeightsAbove(uncertain.byteOffset, cutoff, 0, uncertain.length);
      const squares = withScratch(() => columnMoments({ design }, uncertain).squares.slice());
      if (design.factors.some((factor, j) => factor > 0 && squares[j] === 0)) return true;
    }
    return false;
  });
}
