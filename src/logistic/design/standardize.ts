// Solvers work on standardised columns, so that neither a column's unit nor its origin matters.
// The centres and spreads need only be roughly right: they change the route, not the optimum.
import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import type { Design } from "./design.js";
import type { PendingDesign } from "./load.js";
import { columnMoments, type Moments } from "./moments.js";
import { countParts, forEachPart } from "./row-parts.js";

const ROWS_FOR_CENTRE = 15;
const ROWS_FOR_SPREAD = 2048;
/** A column that varies by less than this share of its size is constant but for rounding. */
const LEAST_VARIATION = 1e-11;
/** A sparse column is centred only if it lies this many times its range from 0. */
const FAR_FROM_ZERO = 100;
/** The squares of a standardised column add up to the number of rows. One row with more shows a wrong spread. */
const MOST_NORM_A_ROW = 10;

/**
 * Completes a design: sets its centres and factors, fetches its rows, and writes their norms. A constant column
 * gets the factor 0, and so the coefficient 0. A sample is fetched first, so that norms can be measured while
 * the other rows arrive. Returns the `extremity` of ../problem.ts.
 */
export function standardize(pending: PendingDesign, weights: Float64Array, norms: Float64Array): number {
  const { design, fetchRows } = pending;
  const { rows, indptr } = design;
  const step = indptr ? 1 : Math.floor(rows / ROWS_FOR_SPREAD) | 1;
  const central = spacedRows(weights, rows);
  const scaleByAllRows = (source: PendingDesign) =>
    scaleAndMeasure({ design }, columnMoments(source, weights, { withSizes: true }), norms).extremity;
  return withScratch(() => {
    if (step === 1) {
      fetchRows?.(0, rows);
      centreOnMedians(design, central);
      return scaleByAllRows({ design });
    }
    for (const row of central) fetchRows?.(row, row + 1);
    for (let row = 0; row < rows; row += step) fetchRows?.(row, row + 1);
    centreOnMedians(design, central);
    const sampled = columnMoments({ design }, weights, { step, withSizes: true });
    // Only all the rows can tell a constant column from a rare one, and a sample may miss gross outliers.
    if (sampled.squares.includes(0)) return scaleByAllRows(pending);
    const { greatestNorm, extremity } = scaleAndMeasure(pending, sampled, norms);
    return greatestNorm > MOST_NORM_A_ROW * rows ? scaleByAllRows({ design }) : extremity;
  });
}

/** Sets the factors from the moments, and measures the norms. */
function scaleAndMeasure(pending: PendingDesign, moments: Moments, norms: Float64Array) {
  const { design } = pending;
  const typicalSize = scaleBySpreads(design, moments);
  forEachPart(pending, countParts(design), ({ squaredRowNorms }, from, to) =>
    squaredRowNorms(design.pointer, from, to, norms.byteOffset),
  );
  const greatestNorm = kernels().greatestEntry(norms.byteOffset, norms.length);
  return { greatestNorm, extremity: Math.sqrt(greatestNorm) / typicalSize };
}

/** Returns the least, over the standardised columns, of the geometric mean size of the entries that are not 0. */
function scaleBySpreads(
  { columns, centres, factors }: Design,
  { sums, squares, counts, logs }: Moments,
): number {
  let leastSize = 1;
  for (let j = 0; j < columns; j++) {
    const deviation = Math.sqrt(squares[j]);
    const isRepresentable = deviation > 0 && Number.isFinite(deviation);
    const unit = isRepresentable ? deviation : Math.abs(sums[j]);
    const spread = unit / factors[j];
    factors[j] = spread > LEAST_VARIATION * Math.abs(centres[j]) && spread > 1e-300 ? 1 / spread : 0;
    if (factors[j] > 0) leastSize = Math.min(leastSize, 2 ** (logs[j] / counts[j] + 0.5) / unit);
  }
  return leastSize;
}

/** A few rows that have weight, from all over the table. */
function spacedRows(weights: Float64Array, rows: number): number[] {
  const chosen: number[] = [];
  for (let row = 0; row < rows; row++) {
    if (weights[row] === 0) continue;
    chosen.push(row);
    row += Math.floor(rows / ROWS_FOR_CENTRE);
  }
  return chosen;
}

/**
 * A median, unlike a mean, is not dragged away by an outlier and leaves a constant column exactly 0.
 * The provisional factors keep the squares of values like 1e-200 in range.
 */
function centreOnMedians(design: Design, chosen: readonly number[]): void {
  const { columns, centres, factors, indices, indptr } = design;
  factors.fill(1);
  const values = new Float64Array(chosen.length);
  const candidates =
    indices && indptr ? indices.subarray(indptr[chosen[0]], indptr[chosen[0] + 1]) : Array(columns).keys();
  const entryAt = entryReader(design, chosen);
  for (const j of candidates) {
    for (let i = 0; i < values.length; i++) values[i] = entryAt(i, j);
    const median = values.sort()[values.length >> 1];
    const range = values[values.length - 1] - values[0];
    if (indptr && !(range > 0 && Math.abs(median) > FAR_FROM_ZERO * range)) continue;
    centres[j] = median;
    if (range > 1e-300) factors[j] = 1 / range;
  }
}

function entryReader({ columns, data, indices, indptr }: Design, chosen: readonly number[]) {
  if (!indices || !indptr) return (i: number, j: number) => data[chosen[i] * columns + j];
  const entries = chosen.map((row) => {
    const stored = indices.subarray(indptr[row], indptr[row + 1]);
    return new Map(Array.from(stored, (j, k) => [j, data[indptr[row] + k]]));
  });
  return (i: number, j: number) => entries[i].get(j) ?? 0;
}
