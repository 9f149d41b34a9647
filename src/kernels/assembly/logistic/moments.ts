// Sums of squares of the standardised matrix Z, by column and by row. Of a sparse matrix, only the stored
// entries count.
import { Design, entryAt, integerAt, rowAddress, standardEntry, standardPair } from "./design";
import { addPairTo, addTo, at, sumLanes } from "./vectors";

/** For every `step`th row: sums[j] += w·zⱼ and squares[j] += w·zⱼ². Both have a spare entry. */
export function addColumnMoments(
  designAt: usize,
  weights: usize,
  from: i32,
  to: i32,
  step: i32,
  sums: usize,
  squares: usize,
): void {
  const design = changetype<Design>(designAt);
  for (let row = from; row < to; row += step) {
    const weight = load<f64>(at(weights, row));
    if (weight == 0) continue;
    if (design.indptr) inline.always(addSparseMoments(design, row, weight, sums, squares));
    else if (design.isFloat32) inline.always(addDenseMoments<f32>(design, row, weight, sums, squares));
    else inline.always(addDenseMoments<f64>(design, row, weight, sums, squares));
  }
}

function addSparseMoments(design: Design, row: i32, weight: f64, sums: usize, squares: usize): void {
  for (let k = integerAt(design.indptr, row), last = integerAt(design.indptr, row + 1); k < last; k++) {
    const j = integerAt(design.indices, k);
    const z = inline.always(standardEntry(design, k));
    inline.always(addTo(at(sums, j), weight * z));
    inline.always(addTo(at(squares, j), weight * z * z));
  }
}

function addDenseMoments<T>(design: Design, row: i32, weight: f64, sums: usize, squares: usize): void {
  const x = rowAddress(design, row);
  const centres = design.centres;
  const factors = design.factors;
  const weights = f64x2.splat(weight);
  for (let j: usize = 0, end = at(0, design.columns); j < end; j += 16) {
    const z = inline.always(standardPair<T>(x, centres, factors, j));
    const weighted = f64x2.mul(weights, z);
    inline.always(addPairTo(sums + j, weighted));
    inline.always(addPairTo(squares + j, f64x2.mul(weighted, z)));
  }
}

/** norms[i] ← 1 + ‖zᵢ‖², the 1 being the intercept's. */
export function squaredRowNorms(designAt: usize, from: i32, to: i32, norms: usize): void {
  const design = changetype<Design>(designAt);
  for (let row = from; row < to; row++) {
    let norm: f64;
    if (design.indptr) norm = inline.always(sparseNorm(design, row));
    else if (design.isFloat32) norm = inline.always(denseNorm<f32>(design, row));
    else norm = inline.always(denseNorm<f64>(design, row));
    store<f64>(at(norms, row), 1 + norm);
  }
}

function sparseNorm(design: Design, row: i32): f64 {
  let sum = 0.0;
  for (let k = integerAt(design.indptr, row), last = integerAt(design.indptr, row + 1); k < last; k++) {
    const z = inline.always(standardEntry(design, k));
    sum += z * z;
  }
  return sum;
}

function denseNorm<T>(design: Design, row: i32): f64 {
  const x = rowAddress(design, row);
  const centres = design.centres;
  const factors = design.factors;
  const end = at(0, design.columns & ~3);
  let even = f64x2.splat(0);
  let odd = even;
  for (let j: usize = 0; j < end; j += 32) {
    const a = inline.always(standardPair<T>(x, centres, factors, j));
    const b = inline.always(standardPair<T>(x, centres, factors, j + 16));
    even = f64x2.add(even, f64x2.mul(a, a));
    odd = f64x2.add(odd, f64x2.mul(b, b));
  }
  let sum = inline.always(sumLanes(f64x2.add(even, odd)));
  for (let j = design.columns & ~3; j < design.columns; j++) {
    const z = (entryAt<T>(x, j) - load<f64>(at(centres, j))) * load<f64>(at(factors, j));
    sum += z * z;
  }
  return sum;
}
