// Sums of squares of the standardised matrix Z, by column and by row. Of a sparse matrix, only the stored
// entries count.
import { Design, entryAt, integerAt, rowAddress, standardPair, storedEntry } from "./design";
import { floorLog2 } from "./elementary";
import { addPairTo, addTo, at, sumLanes } from "./vectors";

function standardEntry(x: f64, centres: usize, factors: usize, j: i32): f64 {
  return (x - load<f64>(at(centres, j))) * load<f64>(at(factors, j));
}

/**
 * For every `step`th row: sums[j] += w·zⱼ and squares[j] += w·zⱼ². If `withSizes`, also counts[j] += w and
 * logs[j] += w·⌊log₂|zⱼ|⌋ where zⱼ is not 0. These vectors follow each other, `gap` bytes apart, from `sums` on.
 */
export function addColumnMoments(
  designAt: usize,
  weights: usize,
  from: i32,
  to: i32,
  step: i32,
  withSizes: i32,
  sums: usize,
  gap: usize,
): void {
  const design = changetype<Design>(designAt);
  for (let row = from; row < to; row += step) {
    const weight = load<f64>(at(weights, row));
    if (weight == 0) continue;
    if (design.indptr) inline.always(addSparseMoments(design, row, weight, withSizes, sums, gap));
    else if (design.isFloat32) inline.always(addDenseMoments<f32>(design, row, weight, withSizes, sums, gap));
    else inline.always(addDenseMoments<f64>(design, row, weight, withSizes, sums, gap));
  }
}

function addSparseMoments(
  design: Design,
  row: i32,
  weight: f64,
  withSizes: i32,
  sums: usize,
  gap: usize,
): void {
  const data = design.data;
  const isFloat32 = design.isFloat32;
  const indices = design.indices;
  const centres = design.centres;
  const factors = design.factors;
  for (let k = integerAt(design.indptr, row), last = integerAt(design.indptr, row + 1); k < last; k++) {
    const j = integerAt(indices, k);
    const z = inline.always(
      standardEntry(inline.always(storedEntry(data, isFloat32, k)), centres, factors, j),
    );
    const sum = at(sums, j);
    inline.always(addTo(sum, weight * z));
    inline.always(addTo(sum + gap, weight * z * z));
    if (!withSizes || z == 0) continue;
    inline.always(addTo(sum + 2 * gap, weight));
    inline.always(
      addTo(sum + 3 * gap, weight * f64x2.extract_lane(inline.always(floorLog2(f64x2.splat(z))), 0)),
    );
  }
}

function addDenseMoments<T>(
  design: Design,
  row: i32,
  weight: f64,
  withSizes: i32,
  sums: usize,
  gap: usize,
): void {
  const x = rowAddress(design, row);
  const centres = design.centres;
  const factors = design.factors;
  const weights = f64x2.splat(weight);
  for (let j: usize = 0, end = at(0, design.columns); j < end; j += 16) {
    const z = inline.always(standardPair<T>(x, centres, factors, j));
    const weighted = f64x2.mul(weights, z);
    const sum = sums + j;
    inline.always(addPairTo(sum, weighted));
    inline.always(addPairTo(sum + gap, f64x2.mul(weighted, z)));
    if (!withSizes) continue;
    const counted = v128.and(weights, f64x2.ne(z, f64x2.splat(0)));
    inline.always(addPairTo(sum + 2 * gap, counted));
    inline.always(addPairTo(sum + 3 * gap, f64x2.mul(counted, inline.always(floorLog2(z)))));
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
  const data = design.data;
  const isFloat32 = design.isFloat32;
  const indices = design.indices;
  const centres = design.centres;
  const factors = design.factors;
  let sum = 0.0;
  for (let k = integerAt(design.indptr, row), last = integerAt(design.indptr, row + 1); k < last; k++) {
    const z = inline.always(
      standardEntry(inline.always(storedEntry(data, isFloat32, k)), centres, factors, integerAt(indices, k)),
    );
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
    const z = inline.always(standardEntry(entryAt<T>(x, j), centres, factors, j));
    sum += z * z;
  }
  return sum;
}
