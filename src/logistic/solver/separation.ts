// Data are separated when some direction of the parameters moves rows only towards their own classes (Albert
// and Anderson, 1984). The loss then has no minimum. It falls for ever along that direction, and the rows that it
// moves get probabilities of 0 or 1. If the other rows cannot determine a parameter, that parameter is infinite.
import { kernels } from "../../kernels/instance.js";
import { allocateCopy, withScratch } from "../../kernels/memory.js";
import { rowsToSample } from "../design/gram.js";
import { columnMoments } from "../design/standardize.js";
import { factorHessian, heldParameters, hessianFits, lossHessian } from "../hessian.js";
import type { Problem } from "../problem.js";
import { rowArray } from "../vectors.js";

/** A parameter is undetermined if the uncertain rows leave it no more than this share of its own. */
const FLAT_SHARE = 1e-11;

/** At the point last evaluated. A row is certain if weight × the probability of a wrong class is at most `cutoff`. */
export function isSeparated(problem: Problem, cutoff: number): boolean {
  if (!hessianFits(problem)) return hasCertainColumn(problem, cutoff);
  const lacksRank = (sampleRows?: number) =>
    withScratch(() => factorUncertainRows(problem, cutoff, sampleRows).undetermined.length > 0);
  // More rows only determine more, so a sample settles the usual case.
  const sampleRows = rowsToSample(problem.design, 200 + 8 * problem.width);
  return lacksRank(sampleRows) && (sampleRows >= problem.design.rows || lacksRank());
}

/** The Hessian that the uncertain rows would give if each had the same curvature, and its factors. */
export function factorUncertainRows(problem: Problem, cutoff: number, sampleRows?: number) {
  const hessian = lossHessian(problem, { kind: "uncertain", cutoff, sampleRows });
  return {
    hessian,
    ...factorHessian(allocateCopy(Float64Array, hessian), heldParameters(problem), FLAT_SHARE),
  };
}

/** Where no Hessian fits in memory, single columns are tried: does one vary only in rows that are certain? */
function hasCertainColumn({ design, outputs, pointer }: Problem, cutoff: number): boolean {
  return withScratch(() => {
    const uncertain = rowArray(design.rows);
    for (let k = 0; k < outputs; k++) {
      kernels().markUncertainRows(pointer, k, k, cutoff, 0, uncertain.length, uncertain.byteOffset);
      const squares = withScratch(() => columnMoments({ design }, uncertain).squares.slice());
      if (design.factors.some((factor, j) => factor > 0 && squares[j] === 0)) return true;
    }
    return false;
  });
}
