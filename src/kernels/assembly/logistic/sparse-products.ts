// The two products with a block of a sparse X. With several outputs, each column's coefficients lie side by
// side, padded to an even number, so that one entry serves two outputs an instruction. So do the gradient's.
// The entries are of type X.
import { Design, entryAt, integerAt } from "./design";
import { ones } from "./elementary";
import { addProduct, addTo, at, loadPair } from "./vectors";

/** As many outputs as are taken at a time: six vectors leave enough registers for the rest. */
const GROUP = 12;

/** scores ← b + X·w */
export function sparseScores<X>(
  design: Design,
  first: i32,
  count: i32,
  coefficients: usize,
  outputs: i32,
  scores: usize,
): void {
  const blockRows = design.blockRows;
  if (outputs == 1) singleScores<X>(design, first, count, coefficients, scores);
  for (let k = 0; outputs > 1 && k < outputs; k += GROUP) {
    groupScores<X>(
      design,
      first,
      count,
      at(coefficients, k),
      outputs,
      outputs - k,
      at(scores, k * blockRows),
    );
  }
  // Rows are taken in fours from here on, and the spare ones must be numbers.
  for (let i = count; i & 3; i++)
    for (let k = 0; k < outputs; k++) store<f64>(at(scores, k * blockRows + i), 0);
}

/** gradient += (1, X)ᵀ·residuals */
export function addSparseGradient<X>(
  design: Design,
  first: i32,
  count: i32,
  residuals: usize,
  outputs: i32,
  gradient: usize,
): void {
  if (outputs == 1) addSingleGradient<X>(design, first, count, residuals, gradient);
  for (let k = 0; outputs > 1 && k < outputs; k += GROUP) {
    const group = at(residuals, k * design.blockRows);
    addGroupGradient<X>(design, first, count, group, outputs, outputs - k, at(gradient, k));
  }
}

function singleScores<X>(design: Design, first: i32, count: i32, w: usize, scores: usize): void {
  const data = design.data;
  const indices = design.indices;
  for (let i = 0; i < count; i++) {
    const end = integerAt(design.indptr, first + i + 1);
    let k = integerAt(design.indptr, first + i);
    let even = 0.0;
    let odd = 0.0;
    for (; k + 1 < end; k += 2) {
      even += entryAt<X>(data, k) * load<f64>(at(w, integerAt(indices, k)), 8);
      odd += entryAt<X>(data + sizeof<X>(), k) * load<f64>(at(w, integerAt(indices + 4, k)), 8);
    }
    if (k < end) even += entryAt<X>(data, k) * load<f64>(at(w, integerAt(indices, k)), 8);
    store<f64>(at(scores, i), even + odd + load<f64>(w));
  }
}

function addSingleGradient<X>(
  design: Design,
  first: i32,
  count: i32,
  residuals: usize,
  gradient: usize,
): void {
  const data = design.data;
  const indices = design.indices;
  const slopes = gradient + 8;
  let sum = 0.0;
  for (let i = 0; i < count; i++) {
    const residual = load<f64>(at(residuals, i));
    const end = integerAt(design.indptr, first + i + 1);
    let k = integerAt(design.indptr, first + i);
    for (; k + 1 < end; k += 2) {
      const terms = f64x2.mul(f64x2.splat(residual), inline.always(loadPair<X>(data + k * sizeof<X>())));
      inline.always(addTo(at(slopes, integerAt(indices, k)), f64x2.extract_lane(terms, 0)));
      inline.always(addTo(at(slopes, integerAt(indices + 4, k)), f64x2.extract_lane(terms, 1)));
    }
    if (k < end) addTo(at(slopes, integerAt(indices, k)), residual * entryAt<X>(data, k));
    sum += residual;
  }
  addTo(gradient, sum);
}

/** The scores of the first `GROUP` of the `left` outputs that begin at w. */
function groupScores<X>(
  design: Design,
  first: i32,
  count: i32,
  w: usize,
  outputs: i32,
  left: i32,
  scores: usize,
): void {
  const data = design.data;
  const indices = design.indices;
  const stride = at(0, (outputs + 1) & ~1);
  const step = at(0, design.blockRows);
  const slopes = w + stride;
  for (let i = 0; i < count; i++) {
    let a = v128.load(w);
    let b = v128.load(w, 16);
    let c = v128.load(w, 32);
    let d = v128.load(w, 48);
    let e = v128.load(w, 64);
    let f = v128.load(w, 80);
    const end = integerAt(design.indptr, first + i + 1);
    for (let k = integerAt(design.indptr, first + i); k < end; k++) {
      const x = f64x2.splat(entryAt<X>(data, k));
      const column = slopes + stride * integerAt(indices, k);
      a = inline.always(addProduct(a, x, v128.load(column)));
      b = inline.always(addProduct(b, x, v128.load(column, 16)));
      if (left <= 4) continue;
      c = inline.always(addProduct(c, x, v128.load(column, 32)));
      d = inline.always(addProduct(d, x, v128.load(column, 48)));
      if (left <= 8) continue;
      e = inline.always(addProduct(e, x, v128.load(column, 64)));
      if (left > 10) f = inline.always(addProduct(f, x, v128.load(column, 80)));
    }
    inline.always(storeOutputs(at(scores, i), step, 0, left, a));
    inline.always(storeOutputs(at(scores, i), step, 2, left, b));
    inline.always(storeOutputs(at(scores, i), step, 4, left, c));
    inline.always(storeOutputs(at(scores, i), step, 6, left, d));
    inline.always(storeOutputs(at(scores, i), step, 8, left, e));
    inline.always(storeOutputs(at(scores, i), step, 10, left, f));
  }
}

function addGroupGradient<X>(
  design: Design,
  first: i32,
  count: i32,
  residuals: usize,
  outputs: i32,
  left: i32,
  gradient: usize,
): void {
  const data = design.data;
  const indices = design.indices;
  const stride = at(0, (outputs + 1) & ~1);
  const step = at(0, design.blockRows);
  const slopes = gradient + stride;
  for (let i = 0; i < count; i++) {
    const a = inline.always(loadOutputs(at(residuals, i), step, 0, left));
    const b = inline.always(loadOutputs(at(residuals, i), step, 2, left));
    const c = inline.always(loadOutputs(at(residuals, i), step, 4, left));
    const d = inline.always(loadOutputs(at(residuals, i), step, 6, left));
    const e = inline.always(loadOutputs(at(residuals, i), step, 8, left));
    const f = inline.always(loadOutputs(at(residuals, i), step, 10, left));
    inline.always(addToColumn(gradient, inline.always(ones()), left, a, b, c, d, e, f));
    const end = integerAt(design.indptr, first + i + 1);
    for (let k = integerAt(design.indptr, first + i); k < end; k++) {
      const column = slopes + stride * integerAt(indices, k);
      inline.always(addToColumn(column, f64x2.splat(entryAt<X>(data, k)), left, a, b, c, d, e, f));
    }
  }
}

function addToColumn(
  column: usize,
  x: v128,
  left: i32,
  a: v128,
  b: v128,
  c: v128,
  d: v128,
  e: v128,
  f: v128,
): void {
  v128.store(column, inline.always(addProduct(v128.load(column), x, a)));
  if (left <= 2) return;
  v128.store(column, inline.always(addProduct(v128.load(column, 16), x, b)), 16);
  if (left <= 4) return;
  v128.store(column, inline.always(addProduct(v128.load(column, 32), x, c)), 32);
  if (left <= 6) return;
  v128.store(column, inline.always(addProduct(v128.load(column, 48), x, d)), 48);
  if (left <= 8) return;
  v128.store(column, inline.always(addProduct(v128.load(column, 64), x, e)), 64);
  if (left > 10) v128.store(column, inline.always(addProduct(v128.load(column, 80), x, f)), 80);
}

/** Stores a row's numbers for outputs k and k + 1, which are `step` bytes apart, as far as they exist. */
function storeOutputs(row: usize, step: usize, k: i32, outputs: i32, pair: v128): void {
  if (k < outputs) v128.store64_lane(row + step * k, pair, 0);
  if (k + 1 < outputs) v128.store64_lane(row + step * (k + 1), pair, 1);
}

function loadOutputs(row: usize, step: usize, k: i32, outputs: i32): v128 {
  return f64x2(
    k < outputs ? load<f64>(row + step * k) : 0,
    k + 1 < outputs ? load<f64>(row + step * (k + 1)) : 0,
  );
}
