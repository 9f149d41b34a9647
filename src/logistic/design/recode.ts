// A Hessian holds squares, so it loses twice the digits that nearly dependent columns cancel: it cannot tell
// the time at which a message was answered from that at which it was sent. Such a column is therefore replaced
// by its remainder: what the other columns leave of it, computed from the rows. The model is the same, and its
// Hessian is accurate. A column whose remainder is only rounding error is redundant, and is left out.
import { kernels } from "../../kernels/instance.js";
import { allocateArray, allocateCopy, withScratch } from "../../kernels/memory.js";
import { factorCholesky, MOST_FACTORED, solveCholesky } from "../cholesky.js";
import { addScaled, zeros } from "../vectors.js";
import { readColumns, replaceColumns } from "./copies.js";
import { type Design, describeDesign, type Remainder, withoutColumns } from "./design.js";
import { rowsToSample, weightedGram } from "./gram.js";
import { toStoredCoefficients } from "./parameters.js";
import { linearScores } from "./products.js";
import { measureNorms } from "./standardize.js";

/** A column is nearly dependent if the earlier ones explain all but this share of its variation. */
const WEAK_SHARE = 1e-7;
/** A remainder this small beside the spreads that cancelled in it is rounding. R's `glm` has the same limit. */
const ROUNDING = 1e-11;

interface MeasuredRemainder extends Remainder {
  readonly values: Float64Array;
  /** Their weighted root mean square, or 0 if that is only rounding. */
  readonly spread: number;
}

/** The same model on columns that are far from dependent. The ridge penalty `l2` counts as variation of their own. */
export function recodeColumns(design: Design, weights: Float64Array, l2: number): Design {
  if (design.factors.every((factor) => factor === 0 || l2 * factor * factor > WEAK_SHARE)) return design;
  const found =
    design.columns < MOST_FACTORED
      ? findRemainders(design, weights, l2)
      : amongFullColumns(design, weights, l2);
  // A ridge shares an effect out among redundant columns, so then they stay.
  const remainders = found.filter(({ spread }) => spread > 0 || l2 > 0);
  const redundant = found.filter((remainder) => !remainders.includes(remainder));
  const reduced = withoutColumns(
    design,
    redundant.map(({ term }) => term - 1),
  );
  if (remainders.length === 0) return reduced;
  for (const { term, spread } of remainders) {
    reduced.centres[term - 1] = 0;
    if (spread > 0) reduced.factors[term - 1] = 1 / spread;
  }
  const recoded = replaceColumns(
    { ...reduced, remainders, norms: zeros(weights.length) },
    remainders.map(({ term }) => term - 1),
    remainders.map(({ values, spread }) => (spread > 0 ? values : values.fill(0))),
  );
  measureNorms({ design: recoded });
  return recoded;
}

/** Regresses each weak column on the sound ones, then on the remainders before it (Gram and Schmidt). */
function findRemainders(design: Design, weights: Float64Array, l2: number): MeasuredRemainder[] {
  if (isSoundInSample(design, weights, l2)) return [];
  const { gram, factored, weak } = factorGram(design, weights, l2);
  const width = design.columns + 1;
  const meanProduct = (a: Float64Array, b: Float64Array) => {
    let sum = 0;
    for (let row = 0; row < design.rows; row++) sum += weights[row] * a[row] * b[row];
    return sum;
  };
  const found: MeasuredRemainder[] = [];
  for (const term of weak) {
    const theta = zeros(width);
    addScaled(theta, -1, gram.subarray(term * width, (term + 1) * width));
    solveCholesky(factored, theta);
    theta[term] = 1;
    const multiples = toStoredCoefficients(design, theta);
    multiples.set(multiples.map((multiple) => multiple / design.factors[term - 1]));
    const values = linearScores(design, multiples);
    let rounding = roundingOf(design, multiples);
    for (const earlier of found.filter(({ spread }) => spread > 0)) {
      multiples[earlier.term] = -meanProduct(values, earlier.values) / earlier.spread / earlier.spread;
      addScaled(values, multiples[earlier.term], earlier.values);
      rounding += Math.abs(multiples[earlier.term]) * roundingOf(design, earlier.multiples);
    }
    multiples[term] = 0;
    const spread = Math.sqrt(meanProduct(values, values));
    found.push({ term, multiples, values, spread: spread > rounding ? spread : 0 });
  }
  return found;
}

/** A column's own part only grows with more rows, so the usual table needs no Gram matrix of them all. */
function isSoundInSample(design: Design, weights: Float64Array, l2: number): boolean {
  const wanted = rowsToSample(design, 100 + 5 * design.columns);
  if (wanted > design.rows / 4) return false;
  return withScratch(() => {
    const sampled = allocateCopy(Float64Array, weights);
    kernels().sampleWeights(sampled.byteOffset, design.norms.byteOffset, wanted, 0, 1, 0, sampled.length);
    return factorGram(design, sampled, l2).weak.length === 0;
  });
}

function factorGram(design: Design, weights: Float64Array, l2: number) {
  const { factors } = design;
  const width = design.columns + 1;
  const gram = weightedGram(design, weights);
  const factored = allocateCopy(Float64Array, gram);
  for (let j = 1; j < width; j++)
    factored[j * width + j] += Math.min(l2 * factors[j - 1] * factors[j - 1], 1);
  const shares = factorCholesky(factored, width, { tolerance: WEAK_SHARE });
  const weak = [...shares.keys()].filter((term) => shares[term] === 0 && factors[term - 1] > 0);
  return { gram, factored, weak };
}

/** How far rounding may have moved a combination of the columns: in the caller's values, and in the regression. */
function roundingOf({ origins, centres, factors, rounding }: Design, multiples: Float64Array): number {
  return factors.reduce((sum, factor, j) => {
    const error = rounding * Math.abs(origins[j] + centres[j]) + Math.max(rounding, ROUNDING) / factor;
    return factor > 0 ? sum + Math.abs(multiples[j + 1]) * error : sum;
  }, 0);
}

/** In a design that is too wide to factor, the measurements beside its indicators: the columns that most rows store. */
function amongFullColumns(design: Design, weights: Float64Array, l2: number): MeasuredRemainder[] {
  const { rows, columns, indices, indptr } = design;
  if (!indices || !indptr) return [];
  const sampled = indices.subarray(0, indptr[Math.min(rows, 100)]);
  const counts = new Int32Array(columns);
  for (const j of sampled) counts[j]++;
  const full = [...counts.keys()].filter((j) => counts[j] > 0.9 * Math.min(rows, 100));
  if (full.length < 2 || full.length >= MOST_FACTORED) return [];
  const data = allocateArray(Float64Array, rows * full.length);
  for (const [place, column] of readColumns(design, full).entries())
    for (let row = 0; row < rows; row++) data[row * full.length + place] = column[row];
  const pick = (values: Float64Array) => Float64Array.from(full, (j) => values[j]);
  const [origins, centres, factors] = [design.origins, design.centres, design.factors].map(pick);
  const core = {
    columns: full.length,
    data,
    indices: undefined,
    indptr: undefined,
    origins,
    centres,
    factors,
  };
  return findRemainders(describeDesign({ ...design, ...core }), weights, l2).map((remainder) => {
    const multiples = zeros(columns + 1);
    multiples[0] = remainder.multiples[0];
    for (const [place, j] of full.entries()) multiples[j + 1] = remainder.multiples[place + 1];
    return { ...remainder, term: full[remainder.term - 1] + 1, multiples };
  });
}
