// The two products with a block of X. Coefficients and gradients hold, for each output, the intercept and
// then a number a column. Scores and residuals hold, for each output, `blockRows` numbers.
import { Design, denseRows, integerAt } from "./design";
import { addFourRows, addTo, at, dotFourRows } from "./vectors";

/** scores ← intercept + X·w, for dense rows x. */
function denseScores(design: Design, x: usize, count: i32, w: usize, scores: usize): void {
  const columns = design.columns;
  const stride = at(0, columns);
  const last = at(x, (count - 1) * columns);
  const intercept = load<f64>(w);
  for (let i = 0; i < count; i += 4) {
    inline.always(dotFourRows(at(x, i * columns), stride, last, w + 8, columns, intercept, at(scores, i)));
  }
}

/** gradient += Xᵀ·residuals, without the intercept. Residuals past `count` are 0. Prefetches `next`. */
export function addDenseGradient(
  design: Design,
  x: usize, next: usize, count: i32, residuals: usize, gradient: usize,
): void {
  const columns = design.columns;
  const stride = at(0, columns);
  const last = at(x, (count - 1) * columns);
  for (let i = 0; i < count; i += 4) {
    const ahead = at(next, i * columns);
    inline.always(addFourRows(at(x, i * columns), stride, last, at(residuals, i), columns, ahead, gradient + 8));
  }
}

function sparseScores(design: Design, first: i32, count: i32, w: usize, scores: usize): void {
  const data = design.data;
  const indices = design.indices;
  for (let i = 0; i < count; i++) {
    const end = integerAt(design.indptr, first + i + 1);
    let k = integerAt(design.indptr, first + i);
    let even = load<f64>(w);
    let odd = 0.0;
    for (; k + 1 < end; k += 2) {
      even += load<f64>(at(data, k)) * load<f64>(at(w, integerAt(indices, k)), 8);
      odd += load<f64>(at(data, k), 8) * load<f64>(at(w, integerAt(indices + 4, k)), 8);
    }
    if (k < end) even += load<f64>(at(data, k)) * load<f64>(at(w, integerAt(indices, k)), 8);
    store<f64>(at(scores, i), even + odd);
  }
  // Rows are taken in fours from here on, and the spare ones must be numbers.
  for (let i = count; i & 3; i++) store<f64>(at(scores, i), 0);
}

export function addSparseGradient(
  design: Design,
  first: i32,
  count: i32,
  residuals: usize,
  gradient: usize,
): void {
  const data = design.data;
  const indices = design.indices;
  const slopes = gradient + 8;
  for (let i = 0; i < count; i++) {
    const residual = load<f64>(at(residuals, i));
    const end = integerAt(design.indptr, first + i + 1);
    let k = integerAt(design.indptr, first + i);
    for (; k + 1 < end; k += 2) {
      const terms = f64x2.mul(f64x2.splat(residual), v128.load(at(data, k)));
      inline.always(addTo(at(slopes, integerAt(indices, k)), f64x2.extract_lane(terms, 0)));
      inline.always(addTo(at(slopes, integerAt(indices + 4, k)), f64x2.extract_lane(terms, 1)));
    }
    if (k < end) addTo(at(slopes, integerAt(indices, k)), residual * load<f64>(at(data, k)));
  }
}

/**
 * The scores of every output, for the block that starts at row `first`. Returns the address of its rows as
 * float64, if they are dense. `scores` comes from `allocateBlockScratch`, which leaves room for those.
 */
export function blockScores(
  design: Design,
  first: i32,
  count: i32,
  coefficients: usize,
  outputs: i32,
  scores: usize,
): usize {
  let x: usize = 0;
  if (!design.indptr) x = denseRows(design, first, count, at(scores, (outputs + 1) * design.blockRows));
  for (let k = 0; k < outputs; k++) {
    const w = at(coefficients, k * (design.columns + 1));
    if (design.indptr) sparseScores(design, first, count, w, at(scores, k * design.blockRows));
    else denseScores(design, x, count, w, at(scores, k * design.blockRows));
  }
  return x;
}

/** The scores of rows `from` up to `to`, with those of each output `stride` apart. */
export function linearScores(
  designAt: usize,
  coefficients: usize,
  outputs: i32,
  from: i32,
  to: i32,
  scratch: usize,
  stride: i32,
  result: usize,
): void {
  const design = changetype<Design>(designAt);
  for (let first = from; first < to; first += design.blockRows) {
    const count = min(design.blockRows, to - first);
    blockScores(design, first, count, coefficients, outputs, scratch);
    for (let k = 0; k < outputs; k++) {
      memory.copy(at(result, k * stride + first), at(scratch, k * design.blockRows), at(0, count));
    }
  }
}
