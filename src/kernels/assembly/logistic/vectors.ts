// Float64 vectors. `at(vector, i)` is the address of entry i.

export function at(vector: usize, index: i32): usize {
  return vector + ((index as usize) << 3);
}

export function addTo(cell: usize, value: f64): void {
  store<f64>(cell, load<f64>(cell) + value);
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

/**
 * Stores start + xᵣ·w for four rows xᵣ, which begin `stride` bytes apart; rows past `last` repeat it.
 * Four sums at once hide the latency of addition and share each load of w.
 */
export function dotFourRows(
  x0: usize,
  stride: usize,
  last: usize,
  w: usize,
  length: i32,
  start: f64,
  results: usize,
): void {
  const x1 = min(x0 + stride, last);
  const x2 = min(x1 + stride, last);
  const x3 = min(x2 + stride, last);
  let sum0 = f64x2.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  const end = at(0, length & ~1);
  for (let j: usize = 0; j < end; j += 16) {
    const pair = v128.load(w + j);
    sum0 = f64x2.add(sum0, f64x2.mul(pair, v128.load(x0 + j)));
    sum1 = f64x2.add(sum1, f64x2.mul(pair, v128.load(x1 + j)));
    sum2 = f64x2.add(sum2, f64x2.mul(pair, v128.load(x2 + j)));
    sum3 = f64x2.add(sum3, f64x2.mul(pair, v128.load(x3 + j)));
  }
  if (length & 1) {
    const single = v128.load64_zero(w + end);
    sum0 = f64x2.add(sum0, f64x2.mul(single, v128.load64_zero(x0 + end)));
    sum1 = f64x2.add(sum1, f64x2.mul(single, v128.load64_zero(x1 + end)));
    sum2 = f64x2.add(sum2, f64x2.mul(single, v128.load64_zero(x2 + end)));
    sum3 = f64x2.add(sum3, f64x2.mul(single, v128.load64_zero(x3 + end)));
  }
  const starts = f64x2.splat(start);
  v128.store(results, f64x2.add(starts, inline.always(sumEach(sum0, sum1))));
  v128.store(results, f64x2.add(starts, inline.always(sumEach(sum2, sum3))), 16);
}

/** (a₀ + a₁, b₀ + b₁) */
function sumEach(a: v128, b: v128): v128 {
  return f64x2.add(v128.shuffle<f64>(a, b, 0, 2), v128.shuffle<f64>(a, b, 1, 3));
}

/**
 * target += Σ factorsᵣ·xᵣ over four rows, laid out as for `dotFourRows`. Meanwhile it touches as many bytes
 * from `ahead` on, since WebAssembly has no other way to prefetch.
 */
export function addFourRows(
  x0: usize,
  stride: usize,
  last: usize,
  factors: usize,
  length: i32,
  ahead: usize,
  target: usize,
): void {
  const x1 = min(x0 + stride, last);
  const x2 = min(x1 + stride, last);
  const x3 = min(x2 + stride, last);
  const r0 = v128.load64_splat(factors);
  const r1 = v128.load64_splat(factors, 8);
  const r2 = v128.load64_splat(factors, 16);
  const r3 = v128.load64_splat(factors, 24);
  const end = at(0, length & ~1);
  for (let j: usize = 0; j < end; j += 16) {
    load<i32>(ahead + 4 * j);
    const first = f64x2.add(f64x2.mul(r0, v128.load(x0 + j)), f64x2.mul(r1, v128.load(x1 + j)));
    const second = f64x2.add(f64x2.mul(r2, v128.load(x2 + j)), f64x2.mul(r3, v128.load(x3 + j)));
    v128.store(target + j, f64x2.add(v128.load(target + j), f64x2.add(first, second)));
  }
  if (length & 1) {
    const first = load<f64>(factors) * load<f64>(x0 + end) + load<f64>(factors, 8) * load<f64>(x1 + end);
    const second =
      load<f64>(factors, 16) * load<f64>(x2 + end) + load<f64>(factors, 24) * load<f64>(x3 + end);
    store<f64>(target + end, load<f64>(target + end) + (first + second));
  }
}
