// From scores to probabilities, losses and residuals, and the passes over X that join them up.
import { Design, integerAt } from "./design";
import { expOfNegative, logOnePlus, ones } from "./elementary";
import { addBlockGradient, blockScores } from "./products";
import { Rows } from "./rows";
import { addProduct, at, combineVectors, sumLanes } from "./vectors";

function labelPair(labels: usize, row: i32): v128 {
  return f64x2.convert_low_i32x4_s(v128.load64_zero(labels + ((row as usize) << 2)));
}

/** σ(z) = 1/(1 + e^−z), from e = e^−|z|, which cannot overflow. */
function sigmoid(z: v128, e: v128): v128 {
  return f64x2.div(v128.bitselect(e, ones(), f64x2.lt(z, f64x2.splat(0))), f64x2.add(ones(), e));
}

/**
 * With s = 1 − 2y and u = s·z, the loss of a row is log(1 + eᵘ) = max(u, 0) + log1p(e^−|u|), and its
 * derivative in z is s·σ(u). Returns the weighted loss, and replaces the scores by weighted derivatives.
 */
function binaryLoss(rows: Rows, first: i32, count: i32, scores: usize, exponentials: usize): f64 {
  const labels = rows.labels;
  const weights = at(rows.weights, first);
  const probabilities = at(rows.probabilities, first);
  // Two short loops let the processor overlap more rows than one long one.
  for (let i = 0; i < count; i += 2) {
    v128.store(
      at(exponentials, i),
      inline.always(expOfNegative(f64x2.neg(f64x2.abs(v128.load(at(scores, i)))))),
    );
  }
  let total = f64x2.splat(0);
  // Rows of equal weight share one logarithm: Σ log(1 + e) = log(1 + excess), with excess = Π(1 + e) − 1.
  let weight = v128.load(weights);
  let excess = total;
  for (let i = 0; i < count; i += 2) {
    const nextWeight = v128.load(at(weights, i));
    if (v128.any_true(v128.xor(weight, nextWeight))) {
      total = inline.always(addProduct(total, weight, inline.always(logOnePlus(excess))));
      weight = nextWeight;
      excess = f64x2.splat(0);
    }
    const y = inline.always(labelPair(labels, first + i));
    const s = f64x2.sub(ones(), f64x2.add(y, y));
    const u = f64x2.mul(s, v128.load(at(scores, i)));
    const e = v128.load(at(exponentials, i));
    const wrong = inline.always(sigmoid(u, e));
    v128.store(at(probabilities, i), wrong);
    v128.store(at(scores, i), f64x2.mul(f64x2.mul(weight, s), wrong));
    excess = inline.always(addProduct(e, excess, f64x2.add(ones(), e)));
    total = inline.always(addProduct(total, weight, f64x2.pmax(u, f64x2.splat(0))));
  }
  return inline.always(sumLanes(inline.always(addProduct(total, weight, inline.always(logOnePlus(excess))))));
}

/** Replaces two rows' scores, `step` bytes apart for each class, by e^(z − max z). Returns max z. */
function exponentiateScores(scores: usize, step: usize, classes: i32): v128 {
  const end = scores + step * classes;
  let greatest = v128.load(scores);
  for (let z = scores + step; z < end; z += step) greatest = f64x2.pmax(greatest, v128.load(z));
  for (let z = scores; z < end; z += step) {
    v128.store(z, inline.always(expOfNegative(f64x2.sub(v128.load(z), greatest))));
  }
  return greatest;
}

/**
 * The loss of a row is log Σₖ e^zₖ − z_y, and its derivative in zₖ is pₖ − [k = y]. The terms of the other
 * classes are summed apart, since 1 − p_y would lose their digits when a row is fitted well.
 */
function softmaxLoss(rows: Rows, first: i32, count: i32, scores: usize, blockRows: i32): f64 {
  const classes = rows.outputs;
  const labels = rows.labels;
  const step = at(0, blockRows);
  const stride = rows.stride;
  let total = f64x2.splat(0);
  for (let i = 0; i < count; i += 2) {
    const own0 = at(scores, integerAt(labels, first + i) * blockRows + i);
    const own1 = at(scores, integerAt(labels, first + i + 1) * blockRows + i + 1);
    const ownScore = f64x2(load<f64>(own0), load<f64>(own1));
    const greatest = inline.always(exponentiateScores(at(scores, i), step, classes));
    const own = f64x2(load<f64>(own0), load<f64>(own1));
    const y = inline.always(labelPair(labels, first + i));
    let others = f64x2.splat(0);
    for (let k = 0, number = f64x2.splat(0); k < classes; k++, number = f64x2.add(number, ones())) {
      others = f64x2.add(others, v128.and(v128.load(at(scores, k * blockRows + i)), f64x2.ne(y, number)));
    }
    const inverseSum = f64x2.div(ones(), f64x2.add(own, others));
    const weight = v128.load(at(rows.weights, first + i));
    const probabilities = at(rows.probabilities, first + i);
    for (let k = 0; k < classes; k++) {
      const p = f64x2.mul(v128.load(at(scores, k * blockRows + i)), inverseSum);
      v128.store(at(probabilities, k * stride), p);
      v128.store(at(scores, k * blockRows + i), f64x2.mul(weight, p));
    }
    const ownResidual = f64x2.neg(f64x2.mul(weight, f64x2.mul(others, inverseSum)));
    v128.store64_lane(own0, ownResidual, 0);
    v128.store64_lane(own1, ownResidual, 1);
    const logSum = inline.always(logOnePlus(f64x2.add(f64x2.sub(own, ones()), others)));
    total = inline.always(addProduct(total, weight, f64x2.add(f64x2.sub(greatest, ownScore), logSum)));
  }
  return inline.always(sumLanes(total));
}

/**
 * One pass over rows `from` up to `to`: `result`, all zeros, gets the weighted loss, and from its third
 * number on the gradient. Each block is used for both products while it is in the cache, so X is read once.
 */
export function lossAndGradient(
  designAt: usize,
  rowsAt: usize,
  coefficients: usize,
  from: i32,
  to: i32,
  scratch: usize,
  result: usize,
): void {
  const design = changetype<Design>(designAt);
  const rows = changetype<Rows>(rowsAt);
  const blockRows = design.blockRows;
  const spare = at(scratch, rows.outputs * blockRows);
  let loss = 0.0;
  let lost = 0.0;
  for (let first = from; first < to; first += blockRows) {
    const count = min(blockRows, to - first);
    const padded = (count + 3) & ~3;
    blockScores(design, first, to, coefficients, rows.outputs, scratch);
    for (let k = 0; rows.offsets && k < rows.outputs; k++) {
      const scores = at(scratch, k * blockRows);
      combineVectors(scores, scores, 1, at(rows.offsets, k * rows.stride + first), count);
    }
    const blockLoss =
      rows.outputs == 1
        ? binaryLoss(rows, first, padded, scratch, spare)
        : softmaxLoss(rows, first, padded, scratch, blockRows);
    // Kahan's summation: the line search compares losses that agree to a dozen digits.
    const sum = loss + (blockLoss + lost);
    lost = blockLoss + lost - (sum - loss);
    loss = sum;
    addBlockGradient(design, first, to, result + 16, rows.outputs, scratch);
  }
  store<f64>(result, loss);
}

/**
 * Row-major probabilities of rows `from` up to `to`: σ(z) for one output, else the softmax. A score that is
 * not finite gives NaN, by which the caller finds bad input without reading X again.
 */
export function classProbabilities(
  designAt: usize,
  coefficients: usize,
  outputs: i32,
  offsets: usize,
  from: i32,
  to: i32,
  scratch: usize,
  result: usize,
): void {
  const design = changetype<Design>(designAt);
  const blockRows = design.blockRows;
  for (let first = from; first < to; first += blockRows) {
    const count = min(blockRows, to - first);
    blockScores(design, first, to, coefficients, outputs, scratch);
    if (offsets) combineVectors(scratch, scratch, 1, at(offsets, first), count);
    for (let i = 0; i < count; i += 2) {
      const z = v128.load(at(scratch, i));
      const zeroOrNaN = f64x2.sub(z, z);
      const target = at(result, (first + i) * outputs);
      if (outputs == 1) {
        const e = inline.always(expOfNegative(f64x2.neg(f64x2.abs(z))));
        v128.store(target, f64x2.add(zeroOrNaN, inline.always(sigmoid(z, e))));
      } else {
        storeSoftmax(at(scratch, i), blockRows, outputs, zeroOrNaN, target);
      }
    }
  }
}

function storeSoftmax(scores: usize, blockRows: i32, classes: i32, start: v128, target: usize): void {
  exponentiateScores(scores, at(0, blockRows), classes);
  let sum = start;
  for (let k = 0; k < classes; k++) sum = f64x2.add(sum, v128.load(at(scores, k * blockRows)));
  for (let k = 0; k < classes; k++) {
    const p = f64x2.div(v128.load(at(scores, k * blockRows)), sum);
    v128.store64_lane(at(target, k), p, 0);
    v128.store64_lane(at(target, classes + k), p, 1);
  }
}
