// The two products with a block of X. Coefficients and gradients hold, for each output, the intercept and
// then a number a column, unless X is sparse. Scores and residuals hold, for each output, `blockRows` numbers.
import { Design, rowAddress } from "./design";
import { addFourRows, dotFourRows } from "./four-rows";
import { addSparseGradient, sparseScores } from "./sparse-products";
import { addTo, at, sumLanes } from "./vectors";

/** scores ← X·w, for the dense rows x. */
function denseScores<T>(
  design: Design,
  x: usize,
  count: i32,
  coefficients: usize,
  outputs: i32,
  scores: usize,
): void {
  const columns = design.columns;
  const stride = (columns as usize) * sizeof<T>();
  const last = x + stride * (count - 1);
  const step = at(0, design.blockRows);
  for (let k = 0; k < outputs; k += 2) {
    const w = at(coefficients, k * (columns + 1) + 1);
    for (let i = 0; i < count; i += 4) {
      const results = at(scores + step * k, i);
      if (k + 1 < outputs)
        inline.always(
          dotFourRows<T>(x + stride * i, stride, last, columns, w, results, true, at(8, columns), step),
        );
      else inline.always(dotFourRows<T>(x + stride * i, stride, last, columns, w, results, false, 0, 0));
    }
  }
}

function addDenseGradient<T>(
  design: Design,
  x: usize,
  next: usize,
  count: i32,
  residuals: usize,
  outputs: i32,
  gradient: usize,
): void {
  const columns = design.columns;
  const stride = (columns as usize) * sizeof<T>();
  const last = x + stride * (count - 1);
  const step = at(0, design.blockRows);
  for (let k = 0; k < outputs; k += 2) {
    const g = at(gradient, k * (columns + 1) + 1);
    for (let i = 0; i < count; i += 4) {
      const rows = x + stride * i;
      const r = at(residuals + step * k, i);
      if (k + 1 < outputs)
        inline.always(
          addFourRows<T>(rows, stride, last, columns, r, g, next + stride * i, true, at(8, columns), step),
        );
      else inline.always(addFourRows<T>(rows, stride, last, columns, r, g, next + stride * i, false, 0, 0));
    }
  }
}

/** The scores of every output, for the block that starts at row `first`. */
export function blockScores(
  design: Design,
  first: i32,
  count: i32,
  coefficients: usize,
  outputs: i32,
  scores: usize,
): void {
  const blockRows = design.blockRows;
  if (design.indptr) {
    sparseScores(design, first, count, coefficients, outputs, scores);
    return;
  }
  const x = rowAddress(design, first);
  if (design.isFloat32) denseScores<f32>(design, x, count, coefficients, outputs, scores);
  else denseScores<f64>(design, x, count, coefficients, outputs, scores);
  for (let k = 0; k < outputs; k++) {
    const w = at(coefficients, k * (design.columns + 1));
    const z = at(scores, k * blockRows);
    const intercept = v128.load64_splat(w);
    for (let i = 0; i < ((count + 3) & ~3); i += 2)
      v128.store(at(z, i), f64x2.add(v128.load(at(z, i)), intercept));
  }
}

/**
 * gradient += (1, X)ᵀ·residuals, for the same block. Residuals past `count` are 0.
 * If `prefetch`, a whole block follows this one.
 */
export function addBlockGradient(
  design: Design,
  first: i32,
  count: i32,
  prefetch: bool,
  residuals: usize,
  outputs: i32,
  gradient: usize,
): void {
  if (design.indptr) {
    addSparseGradient(design, first, count, residuals, outputs, gradient);
    return;
  }
  const x = rowAddress(design, first);
  const next = prefetch ? rowAddress(design, first + design.blockRows) : x;
  if (design.isFloat32) addDenseGradient<f32>(design, x, next, count, residuals, outputs, gradient);
  else addDenseGradient<f64>(design, x, next, count, residuals, outputs, gradient);
  for (let k = 0; k < outputs; k++) {
    const g = at(gradient, k * (design.columns + 1));
    const r = at(residuals, k * design.blockRows);
    let sum = f64x2.splat(0);
    for (let i = 0; i < count; i += 2) sum = f64x2.add(sum, v128.load(at(r, i)));
    addTo(g, inline.always(sumLanes(sum)));
  }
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
