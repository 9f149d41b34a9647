// Solvers work on standardised columns, so that neither a column's unit nor its origin matters.
// The centres and spreads need only be roughly right: they change the route, not the optimum.
import { withScratch } from "../kernels/memory.js";
import { runTasks } from "../kernels/threads.js";
import { type Design, splitRows } from "./design.js";
import { addScaled, zeros } from "./vectors.js";

const ROWS_FOR_CENTRE = 15;
const ROWS_FOR_SPREAD = 2048;
/** A column that varies by less than this share of its size is constant but for rounding. */
const LEAST_VARIATION = 1e-11;
/** A sparse column is centred only if it lies this many times its range from 0. */
const FAR_FROM_ZERO = 100;
const ENTRIES_A_TASK = 100_000;
const MOST_TASKS = 16;

/** Sets the design's centres and factors. A constant column gets the factor 0, and so the coefficient 0. */
export function standardize(design: Design, weights: Float64Array): void {
  const { rows, columns, centres, factors, indptr } = design;
  centreOnMedians(design, spacedRows(weights, rows));
  withScratch(() => {
    const step = indptr ? 1 : Math.floor(rows / ROWS_FOR_SPREAD) | 1;
    const moments = { sums: zeros(columns), squares: zeros(columns) };
    columnMoments(design, weights, moments, step);
    // Only all the rows can tell a constant column from a rare one.
    const needsAll = step > 1 && moments.squares.includes(0);
    if (needsAll) columnMoments(design, weights, moments);
    for (let j = 0; j < columns; j++) {
      const deviation = Math.sqrt(moments.squares[j] * (needsAll ? 1 : step));
      const isRepresentable = deviation > 0 && Number.isFinite(deviation);
      const spread = (isRepresentable ? deviation : Math.abs(moments.sums[j])) / factors[j];
      factors[j] = spread > LEAST_VARIATION * Math.abs(centres[j]) && spread > 1e-300 ? 1 / spread : 0;
    }
  });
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

export interface Moments {
  /** Σᵢ wᵢ·zᵢⱼ */
  readonly sums: Float64Array;
  /** Σᵢ wᵢ·zᵢⱼ² */
  readonly squares: Float64Array;
}

/** Fills in the weighted moments of the standardised columns, over every `step`th row. */
export function columnMoments(
  design: Design,
  weights: Float64Array,
  { sums, squares }: Moments,
  step = 1,
): void {
  const { rows, columns, data, pointer } = design;
  const entries = data.length / step;
  const bounds = splitRows(rows, Math.min(entries / Math.max(ENTRIES_A_TASK, 32 * columns), MOST_TASKS));
  withScratch(() => {
    const parts = bounds.slice(1).map(() => ({ sums: zeros(columns + 1), squares: zeros(columns + 1) }));
    runTasks(parts.length, (kernels, task) => {
      const part = parts[task];
      kernels.addColumnMoments(
        pointer,
        weights.byteOffset,
        bounds[task],
        bounds[task + 1],
        step,
        part.sums.byteOffset,
        part.squares.byteOffset,
      );
    });
    sums.fill(0);
    squares.fill(0);
    for (const part of parts) {
      addScaled(sums, 1, part.sums);
      addScaled(squares, 1, part.squares);
    }
  });
}

/** Writes 1 + ‖zᵢ‖² for each row. It is NaN or infinite where the row holds such a value. */
export function measureRowNorms({ rows, data, pointer }: Design, norms: Float64Array): void {
  const bounds = splitRows(rows, Math.min(data.length / ENTRIES_A_TASK, MOST_TASKS));
  runTasks(bounds.length - 1, (kernels, task) => {
    kernels.squaredRowNorms(pointer, bounds[task], bounds[task + 1], norms.byteOffset);
  });
}
