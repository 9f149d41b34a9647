// Sums of squares of the standardised matrix Z, by column and by row. Of a sparse matrix, only the stored
// entries count.
import { Design, denseRows, integerAt, standardPair } from "./design";
import { addProduct, addTo, at, sumLanes } from "./vectors";

function standardEntry(x: f64, centres: usize, factors: usize, j: i32): f64 {
  return (x - load<f64>(at(centres, j))) * load<f64>(at(factors, j));
}

/** For every `step`th row: sums[j] += w·zⱼ and squares[j] += w·zⱼ². Both have an even length. */
export function addColumnMoments(
  designAt: usize,
  weights: usize,
  from: i32,
  to: i32,
  step: i32,
  scratch: usize,
  sums: usize,
  squares: usize,
): void {
  const design = changetype<Design>(designAt);
  const centres = design.centres;
  const factors = design.factors;
  const data = design.data;
  const indices = design.indices;
  const end = at(0, design.columns);
  for (let row = from; row < to; row += step) {
    const weight = load<f64>(at(weights, row));
    if (weight == 0) continue;
    if (design.indptr) {
      const last = integerAt(design.indptr, row + 1);
      for (let k = integerAt(design.indptr, row); k < last; k++) {
        const j = integerAt(indices, k);
        const z = inline.always(standardEntry(load<f64>(at(data, k)), centres, factors, j));
        inline.always(addTo(at(sums, j), weight * z));
        inline.always(addTo(at(squares, j), weight * z * z));
      }
      continue;
    }
    const x = inline.always(denseRows(design, row, 1, scratch));
    const w = f64x2.splat(weight);
    for (let j: usize = 0; j < end; j += 16) {
      const z = inline.always(standardPair(x, centres, factors, j));
      const weighted = f64x2.mul(w, z);
      v128.store(sums + j, f64x2.add(v128.load(sums + j), weighted));
      v128.store(squares + j, inline.always(addProduct(v128.load(squares + j), weighted, z)));
    }
  }
}

/** norms[i] ← 1 + ‖zᵢ‖², the 1 being the intercept's. */
export function squaredRowNorms(designAt: usize, from: i32, to: i32, scratch: usize, norms: usize): void {
  const design = changetype<Design>(designAt);
  for (let row = from; row < to; row++) {
    const norm = design.indptr
      ? inline.always(sparseNorm(design, row))
      : inline.always(denseNorm(design, inline.always(denseRows(design, row, 1, scratch))));
    store<f64>(at(norms, row), 1 + norm);
  }
}

function sparseNorm(design: Design, row: i32): f64 {
  const data = design.data;
  const indices = design.indices;
  const centres = design.centres;
  const factors = design.factors;
  let sum = 0.0;
  for (let k = integerAt(design.indptr, row), last = integerAt(design.indptr, row + 1); k < last; k++) {
    const z = inline.always(standardEntry(load<f64>(at(data, k)), centres, factors, integerAt(indices, k)));
    sum += z * z;
  }
  return sum;
}

function denseNorm(design: Design, x: usize): f64 {
  const centres = design.centres;
  const factors = design.factors;
  const end = at(0, design.columns & ~3);
  let even = f64x2.splat(0);
  let odd = even;
  for (let j: usize = 0; j < end; j += 32) {
    const a = inline.always(standardPair(x, centres, factors, j));
    const b = inline.always(standardPair(x, centres, factors, j + 16));
    even = f64x2.add(even, f64x2.mul(a, a));
    odd = f64x2.add(odd, f64x2.mul(b, b));
  }
  let sum = inline.always(sumLanes(f64x2.add(even, odd)));
  for (let j = end; j < at(0, design.columns); j += 8) {
    const z = inline.always(standardEntry(load<f64>(x + j), centres + j, factors + j, 0));
    sum += z * z;
  }
  return sum;
}
