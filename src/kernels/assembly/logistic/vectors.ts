// Float64 vectors. `at(vector, i)` is the address of entry i.

export function at(vector: usize, index: i32): usize {
  return vector + ((index as usize) << 3);
}

/** Two entries of the type X, as float64. */
export function loadPair<X>(address: usize): v128 {
  return sizeof<X>() == 8 ? v128.load(address) : f64x2.promote_low_f32x4(v128.load64_zero(address));
}

export function addTo(cell: usize, value: f64): void {
  store<f64>(cell, load<f64>(cell) + value);
}

export function addPairTo(cells: usize, pair: v128): void {
  v128.store(cells, f64x2.add(v128.load(cells), pair));
}

export function sumLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/** sum + a·b */
export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

/** a·b */
export function dotVectors(a: usize, b: usize, length: i32): f64 {
  let even = f64x2.splat(0);
  let odd = even;
  let i = 0;
  for (; i + 4 <= length; i += 4) {
    even = inline.always(addProduct(even, v128.load(at(a, i)), v128.load(at(b, i))));
    odd = inline.always(addProduct(odd, v128.load(at(a, i), 16), v128.load(at(b, i), 16)));
  }
  let sum = inline.always(sumLanes(f64x2.add(even, odd)));
  for (; i < length; i++) sum += load<f64>(at(a, i)) * load<f64>(at(b, i));
  return sum;
}

/** target ← a + factor·b. The target may be either of the others. */
export function combineVectors(target: usize, a: usize, factor: f64, b: usize, length: i32): void {
  const factors = f64x2.splat(factor);
  let i = 0;
  for (; i + 2 <= length; i += 2) {
    v128.store(at(target, i), inline.always(addProduct(v128.load(at(a, i)), factors, v128.load(at(b, i)))));
  }
  if (i < length) store<f64>(at(target, i), load<f64>(at(a, i)) + factor * load<f64>(at(b, i)));
}

export function fillVector(target: usize, value: f64, length: i32): void {
  for (let i = 0; i < length; i++) store<f64>(at(target, i), value);
}

/** The length is even. */
export function divideVector(target: usize, divisor: f64, length: i32): void {
  const divisors = f64x2.splat(divisor);
  for (let i = 0; i < length; i += 2)
    v128.store(at(target, i), f64x2.div(v128.load(at(target, i)), divisors));
}

/** Of numbers that are not negative. The length is a multiple of 4. */
export function greatestEntry(vector: usize, length: i32): f64 {
  let greatest = f64x2.splat(0);
  for (let i = 0; i < length; i += 4) {
    greatest = f64x2.pmax(greatest, f64x2.pmax(v128.load(at(vector, i)), v128.load(at(vector, i), 16)));
  }
  return Math.max(f64x2.extract_lane(greatest, 0), f64x2.extract_lane(greatest, 1));
}

/** The least of the entries that are above 0. The length is even. */
export function leastPositiveEntry(vector: usize, length: i32): f64 {
  let least = f64x2.splat(Infinity);
  for (let i = 0; i < length; i += 2) {
    const pair = v128.load(at(vector, i));
    least = f64x2.pmin(least, v128.bitselect(pair, least, f64x2.gt(pair, f64x2.splat(0))));
  }
  return Math.min(f64x2.extract_lane(least, 0), f64x2.extract_lane(least, 1));
}
