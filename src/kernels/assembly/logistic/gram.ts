import { Design, integerAt, prefetchRows, rowAddress, standardEntry, standardPair } from "./design";
import { addPairTo, addProduct, addTo, at } from "./vectors";

/** Rows gathered before they are multiplied. src/logistic/design/gram.ts makes room for as many. */
const PANEL_ROWS = 96;

/**
 * result ← Σ wᵢ·zᵢzᵢᵀ over rows `from` up to `to`, where zᵢ is the standardised row and then a 1. Only the
 * lower triangle is meaningful. Its rows are `stride` apart, a multiple of 4. Rows of weight 0 cost nothing.
 */
export function gramOfRows(
  designAt: usize,
  weights: usize,
  from: i32,
  to: i32,
  stride: i32,
  panel: usize,
  result: usize,
): void {
  const design = changetype<Design>(designAt);
  // An odd number of cache lines a row, so that a column of the panel spreads over the whole cache.
  const rowBytes = ((at(0, stride) + 63) & ~63) | 64;
  memory.fill(result, 0, at(0, stride * stride));
  if (!design.indptr) memory.fill(panel, 0, rowBytes * PANEL_ROWS);
  const chosen = panel + rowBytes * PANEL_ROWS;
  for (let row = from; row < to; ) {
    // Finding the rows first, without a branch on the weight, lets the processor fetch several at once.
    let count = 0;
    for (; row < to && count < PANEL_ROWS; row++) {
      store<i32>(chosen + 4 * count, row);
      count += (load<f64>(at(weights, row)) != 0) as i32;
    }
    for (let i = 0; i < count && !design.indptr; i++) prefetchRows(design, integerAt(chosen, i), 1);
    for (let i = 0; i < count; i++) {
      const number = integerAt(chosen, i);
      const weight = load<f64>(at(weights, number));
      if (design.indptr) addSparseRow(design, number, weight, stride, result);
      else if (design.isFloat32) gatherRow<f32>(design, number, Math.sqrt(weight), panel + rowBytes * i);
      else gatherRow<f64>(design, number, Math.sqrt(weight), panel + rowBytes * i);
    }
    if (!design.indptr) addPanel(panel, count, rowBytes, stride, result);
  }
}

/** Only the products of stored entries, which may be in any order, and may repeat a column. */
function addSparseRow(design: Design, row: i32, weight: f64, stride: i32, result: usize): void {
  const indices = design.indices;
  const first = integerAt(design.indptr, row);
  const interceptRow = at(result, design.columns * stride);
  addTo(at(interceptRow, design.columns), weight);
  for (let a = first, end = integerAt(design.indptr, row + 1); a < end; a++) {
    const i = integerAt(indices, a);
    const weighted = weight * inline.always(standardEntry(design, a));
    inline.always(addTo(at(interceptRow, i), weighted));
    for (let b = first; b <= a; b++) {
      const j = integerAt(indices, b);
      const product = weighted * inline.always(standardEntry(design, b));
      inline.always(
        addTo(at(result, max(i, j) * stride + min(i, j)), i == j && b < a ? 2 * product : product),
      );
    }
  }
}

/** target ← root·(z, 1) */
function gatherRow<X>(design: Design, row: i32, root: f64, target: usize): void {
  const x = rowAddress(design, row);
  const centres = design.centres;
  const factors = design.factors;
  const end = at(0, design.columns);
  const roots = f64x2.splat(root);
  for (let j: usize = 0; j < end; j += 16) {
    v128.store(target + j, f64x2.mul(roots, inline.always(standardPair<X>(x, centres, factors, j))));
  }
  store<f64>(target + end, root);
}

/** result += panelᵀ·panel, in tiles of four by four, which fill the registers. */
function addPanel(panel: usize, rows: i32, rowBytes: usize, stride: i32, result: usize): void {
  const end = panel + rowBytes * rows;
  for (let i = 0; i < stride; i += 4) {
    for (let j = 0; j <= i; j += 4) {
      let a0 = f64x2.splat(0);
      let a1 = a0;
      let b0 = a0;
      let b1 = a0;
      let c0 = a0;
      let c1 = a0;
      let d0 = a0;
      let d1 = a0;
      let right = at(panel, j);
      for (let left = at(panel, i); left < end; left += rowBytes, right += rowBytes) {
        const low = v128.load(right);
        const high = v128.load(right, 16);
        const a = v128.load64_splat(left);
        a0 = inline.always(addProduct(a0, a, low));
        a1 = inline.always(addProduct(a1, a, high));
        const b = v128.load64_splat(left, 8);
        b0 = inline.always(addProduct(b0, b, low));
        b1 = inline.always(addProduct(b1, b, high));
        const c = v128.load64_splat(left, 16);
        c0 = inline.always(addProduct(c0, c, low));
        c1 = inline.always(addProduct(c1, c, high));
        const d = v128.load64_splat(left, 24);
        d0 = inline.always(addProduct(d0, d, low));
        d1 = inline.always(addProduct(d1, d, high));
      }
      inline.always(addTileRow(at(result, i * stride + j), a0, a1));
      inline.always(addTileRow(at(result, (i + 1) * stride + j), b0, b1));
      inline.always(addTileRow(at(result, (i + 2) * stride + j), c0, c1));
      inline.always(addTileRow(at(result, (i + 3) * stride + j), d0, d1));
    }
  }
}

function addTileRow(target: usize, low: v128, high: v128): void {
  inline.always(addPairTo(target, low));
  inline.always(addPairTo(target + 16, high));
}

/** Turns a result of `gramOfRows` into a whole symmetric matrix of the given size, with the intercept first. */
export function unpackGram(gram: usize, stride: i32, size: i32, result: usize): void {
  for (let i = 0; i < size; i++) {
    const row = i + 1 == size ? 0 : i + 1;
    for (let j = 0; j <= i; j++) {
      const column = j + 1 == size ? 0 : j + 1;
      const value = load<f64>(at(gram, i * stride + j));
      store<f64>(at(result, row * size + column), value);
      store<f64>(at(result, column * size + row), value);
    }
  }
}
