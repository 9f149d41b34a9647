// The two products with a block of X. Coefficients and gradients hold, for each output, the intercept and
// then a number a column, unless X is sparse. Scores and residuals hold, for each output, `blockRows` numbers.
import { Design, prefetchRows, rowAddress } from "./design";
import { addFourRows, dotFourRows } from "./four-rows";
import { addSparseGradient, sparseScores } from "./sparse-products";
import { addTo, at, sumLanes } from "./vectors";

/** scores ← b + X·w, for the block that starts at row `first`, of the rows up to `to`. */
export function blockScores(
  design: Design,
  first: i32,
  to: i32,
  coefficients: usize,
  outputs: i32,
  scores: usize,
): void {
  const count = min(design.blockRows, to - first);
  if (design.indptr) {
    if (design.isFloat32) sparseScores<f32>(design, first, count, coefficients, outputs, scores);
    else sparseScores<f64>(design, first, count, coefficients, outputs, scores);
    return;
  }
  prefetchRows(design, first, count);
  if (design.isFloat32) multiply<f32>(design, first, to, coefficients, outputs, scores);
  else multiply<f64>(design, first, to, coefficients, outputs, scores);
  for (let k = 0; k < outputs; k++) {
    const z = at(scores, k * design.blockRows);
    const intercept = v128.load64_splat(at(coefficients, k * (design.columns + 1)));
    for (let i = 0; i < ((count + 3) & ~3); i += 2)
      v128.store(at(z, i), f64x2.add(v128.load(at(z, i)), intercept));
  }
}

/** gradient += (1, X)ᵀ·residuals, for the same block. Residuals past its last row are 0. */
export function addBlockGradient(
  design: Design,
  first: i32,
  to: i32,
  gradient: usize,
  outputs: i32,
  residuals: usize,
): void {
  const count = min(design.blockRows, to - first);
  if (design.indptr) {
    if (design.isFloat32) addSparseGradient<f32>(design, first, count, residuals, outputs, gradient);
    else addSparseGradient<f64>(design, first, count, residuals, outputs, gradient);
    return;
  }
  if (design.isFloat32) addTransposed<f32>(design, first, to, gradient, outputs, residuals);
  else addTransposed<f64>(design, first, to, gradient, outputs, residuals);
  for (let k = 0; k < outputs; k++) {
    const r = at(residuals, k * design.blockRows);
    let sum = f64x2.splat(0);
    for (let i = 0; i < count; i += 2) sum = f64x2.add(sum, v128.load(at(r, i)));
    addTo(at(gradient, k * (design.columns + 1)), inline.always(sumLanes(sum)));
  }
}

function multiply<X>(
  design: Design,
  first: i32,
  to: i32,
  coefficients: usize,
  outputs: i32,
  scores: usize,
): void {
  const columns = design.columns;
  const stride = (columns as usize) * sizeof<X>();
  const nextVector = at(0, columns + 1);
  const nextFour = at(0, design.blockRows);
  const count = min(design.blockRows, to - first);
  const start = rowAddress(design, first);
  const last = start + stride * (count - 1);
  for (let k = 0; k < outputs; k += 2) {
    const w = coefficients + nextVector * k + 8;
    for (let i = 0; i < count; i += 4) {
      const x = start + stride * i;
      const z = at(scores + nextFour * k, i);
      if (k + 1 < outputs)
        inline.always(dotFourRows<X>(x, stride, last, columns, w, z, true, nextVector, nextFour));
      else inline.always(dotFourRows<X>(x, stride, last, columns, w, z, false, 0, 0));
    }
  }
}

function addTransposed<X>(
  design: Design,
  first: i32,
  to: i32,
  gradient: usize,
  outputs: i32,
  residuals: usize,
): void {
  const columns = design.columns;
  const stride = (columns as usize) * sizeof<X>();
  const nextVector = at(0, columns + 1);
  const nextFour = at(0, design.blockRows);
  const count = min(design.blockRows, to - first);
  const start = rowAddress(design, first);
  const last = start + stride * (count - 1);
  for (let k = 0; k < outputs; k += 2) {
    const g = gradient + nextVector * k + 8;
    for (let i = 0; i < count; i += 4) {
      const x = start + stride * i;
      const r = at(residuals + nextFour * k, i);
      if (k + 1 < outputs)
        inline.always(addFourRows<X>(x, stride, last, columns, r, g, true, nextVector, nextFour));
      else inline.always(addFourRows<X>(x, stride, last, columns, r, g, false, 0, 0));
    }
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
    blockScores(design, first, to, coefficients, outputs, scratch);
    for (let k = 0; k < outputs; k++) {
      memory.copy(at(result, k * stride + first), at(scratch, k * design.blockRows), at(0, count));
    }
  }
}

/** gradient += (1, X)ᵀ·residuals over rows `from` up to `to`, for one output. */
export function addTransposedProduct(
  designAt: usize,
  residuals: usize,
  from: i32,
  to: i32,
  gradient: usize,
): void {
  const design = changetype<Design>(designAt);
  for (let first = from; first < to; first += design.blockRows) {
    if (!design.indptr) prefetchRows(design, first, min(design.blockRows, to - first));
    addBlockGradient(design, first, to, gradient, 1, at(residuals, first));
  }
}
