// The solver works on standardised columns, so that neither a column's unit nor its origin matters.
// The centres and spreads need only be roughly right: they change the route, not the optimum.
import { type Kernels, kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { runTasks } from "../../kernels/threads.js";
import { addScaled, rowArray, zeros } from "../vectors.js";
import { readColumns, replaceColumns } from "./copies.js";
import type { Design } from "./design.js";
import type { PendingDesign } from "./load.js";

const ROWS_FOR_CENTRE = 15;
const ROWS_FOR_SPREAD = 2048;
/** A column that varies by less than this share of its size is constant but for rounding. */
const LEAST_VARIATION = 1e-14;
/** A column that lies this many spreads from 0, as a timestamp does, is shifted, or the scores would lose digits. */
const FAR_FROM_ZERO = 30;
/** The squares of a standardised column add up to the number of rows. One row with more shows a wrong spread. */
const MOST_NORM_A_ROW = 10;
const ENTRIES_A_PART = 100_000;
const MOST_PARTS = 8;
const ENTRIES_A_ROUND = 2 ** 19;

/**
 * Fetches a design's rows, and finds its centres, factors and norms. A constant column gets the factor 0, and so
 * the coefficient 0. Without an intercept to take up the difference, no column is centred.
 */
export function standardize(pending: PendingDesign, weights: Float64Array, hasIntercept: boolean): Design {
  const { fetchRows } = pending;
  const design = { ...pending.design, hasIntercept, norms: rowArray(pending.design.rows) };
  const central = hasIntercept ? spacedRows(weights, design.rows) : [];
  design.factors.fill(1);
  if (design.indptr) {
    // The kernels cannot centre a sparse column, so one that needs it is rewritten first.
    const shifted = shiftColumns(design, centreOnMedians(design, central));
    scale({ design: shifted }, weights, 1);
    return shifted;
  }
  // A sample is fetched first, so that the norms can be measured while the other rows arrive.
  const step = Math.floor(design.rows / ROWS_FOR_SPREAD) | 1;
  for (const row of central) fetchRows?.(row, row + 1);
  if (step === 1) fetchRows?.(0, design.rows);
  else for (let row = 0; row < design.rows; row += step) fetchRows?.(row, row + 1);
  const centred = centreOnMedians(design, central);
  scale({ design, fetchRows: step === 1 ? undefined : fetchRows }, weights, step);
  const far = centred.filter((j) => Math.abs(design.centres[j]) * design.factors[j] > FAR_FROM_ZERO);
  return shiftColumns(design, far, Boolean(fetchRows) && design.data instanceof Float64Array);
}

/** Sets the factors from every `step`th row, or from all if those mislead, and measures the norms. */
function scale(pending: PendingDesign, weights: Float64Array, step: number): void {
  const { design } = pending;
  const { columns, centres, origins, factors, norms } = design;
  const { sums, squares } = columnMoments(step === 1 ? pending : { design }, weights, step);
  // Only all the rows can tell a constant column from a rare one.
  if (step > 1 && squares.includes(0)) {
    scale(pending, weights, 1);
    return;
  }
  for (let j = 0; j < columns; j++) {
    const deviation = Math.sqrt(squares[j]);
    const spread = (deviation > 0 && Number.isFinite(deviation) ? deviation : Math.abs(sums[j])) / factors[j];
    const least = Math.max(LEAST_VARIATION * Math.abs(centres[j] + origins[j]), 1e-300);
    factors[j] = spread > least ? 1 / spread : 0;
  }
  measureNorms(step === 1 ? { design } : pending);
  if (step > 1 && kernels().greatestEntry(norms.byteOffset, norms.length) > MOST_NORM_A_ROW * design.rows) {
    for (let j = 0; j < columns; j++) factors[j] ||= 1;
    scale({ design }, weights, 1);
  }
}

export function measureNorms(pending: PendingDesign): void {
  const { pointer, norms } = pending.design;
  forEachPart(pending, countParts(pending.design), ({ squaredRowNorms }, from, to) =>
    squaredRowNorms(pointer, from, to, norms.byteOffset),
  );
}

/** Takes the centres of some columns out of the values themselves: in place if they are our own, dense and exact. */
function shiftColumns(design: Design, chosen: readonly number[], isInPlace = false): Design {
  const { rows, columns, data, centres, origins } = design;
  if (chosen.length === 0) return design;
  for (const j of chosen) [origins[j], centres[j]] = [centres[j], 0];
  if (!isInPlace) {
    const values = readColumns(design, chosen).map((column, i) => column.map((x) => x - origins[chosen[i]]));
    return replaceColumns(design, chosen, values);
  }
  for (let start = 0; start < rows * columns; start += columns)
    for (const j of chosen) data[start + j] -= origins[j];
  return design;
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
 * Centres the columns, of a sparse matrix only those far from 0, and returns which. A median, unlike a mean, is
 * not dragged away by an outlier. The provisional factors keep the squares of values like 1e-200 in range.
 */
function centreOnMedians(design: Design, chosen: readonly number[]): number[] {
  const { columns, data, centres, factors, indices, indptr } = design;
  if (chosen.length === 0) return [];
  const stored =
    indices && indptr && chosen.map((row) => storedEntries(design, indptr[row], indptr[row + 1]));
  const values = new Float64Array(chosen.length);
  return [...(stored ? stored[0] : Array(columns)).keys()].filter((j) => {
    for (let i = 0; i < values.length; i++)
      values[i] = stored ? (stored[i].get(j) ?? 0) : data[chosen[i] * columns + j];
    const median = values.sort()[values.length >> 1];
    const range = values[values.length - 1] - values[0];
    if (stored && !(range > 0 && Math.abs(median) > (FAR_FROM_ZERO / 4) * range)) return false;
    centres[j] = median;
    if (range > 1e-300) factors[j] = 1 / range;
    return true;
  });
}

function storedEntries({ data, indices }: Design, from: number, to: number): Map<number, number> {
  return new Map(Array.from(indices?.subarray(from, to) ?? [], (j, k) => [j, data[from + k]]));
}

/** Σᵢ wᵢ·zᵢⱼ and Σᵢ wᵢ·zᵢⱼ² for each standardised column, estimated from every `step`th row. */
export function columnMoments(pending: PendingDesign, weights: Float64Array, step = 1) {
  const { columns, pointer } = pending.design;
  // The kernel writes in pairs.
  const length = columns + 1;
  const total = zeros(2 * length);
  withScratch(() => {
    const parts = Array.from({ length: countParts(pending.design, step) }, () => zeros(total.length));
    forEachPart(pending, parts.length, ({ addColumnMoments }, from, to, part) => {
      const sums = parts[part].byteOffset;
      addColumnMoments(
        pointer,
        weights.byteOffset,
        step * Math.ceil(from / step),
        to,
        step,
        sums,
        sums + 8 * length,
      );
    });
    for (const part of parts) addScaled(total, step, part);
  });
  return { sums: total.subarray(0, columns), squares: total.subarray(length, length + columns) };
}

/** For work on every `step`th row. Each part may keep a few numbers a column, which must stay small beside its work. */
function countParts({ data, columns }: Design, step = 1): number {
  const parts = Math.floor(data.length / step / Math.max(ENTRIES_A_PART, 32 * columns));
  return Math.max(1, Math.min(parts, MOST_PARTS));
}

/**
 * Splits the rows into equal parts. Pending rows are fetched in rounds, a slice of each part at a time. Other
 * threads meanwhile work on the slices before, and touch those after, since the first use of a page costs ten
 * times as much as copying into it.
 */
function forEachPart(
  { design, fetchRows }: PendingDesign,
  parts: number,
  work: (kernels: Kernels, from: number, to: number, part: number) => void,
): void {
  const { rows, columns, data } = design;
  const rowBytes = columns * data.BYTES_PER_ELEMENT;
  const rounds = fetchRows ? Math.ceil((data.length + 1) / ENTRIES_A_ROUND) : 1;
  const start = (part: number, round: number) =>
    Math.floor((rows * (part * rounds + Math.min(round, rounds))) / (parts * rounds));
  const fetchRound = (round: number) => {
    for (let part = 0; part < parts; part++) fetchRows?.(start(part, round), start(part, round + 1));
  };
  fetchRound(0);
  for (let round = 0; round < rounds; round++) {
    const describe = (kernels: Kernels, part: number) => {
      work(kernels, start(part, round), start(part, round + 1), part);
      const [from, to] = [start(part, round + 2), start(part, round + 3)];
      if (from < to) kernels.touchPages(data.byteOffset + from * rowBytes, (to - from) * rowBytes);
    };
    runTasks(parts, describe, () => fetchRound(round + 1));
  }
}
