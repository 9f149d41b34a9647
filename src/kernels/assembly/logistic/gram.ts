import { Design, expandedRow, rowAddress, standardPair } from "./design";
import { at } from "./vectors";

/** Rows gathered before they are multiplied. src/logistic/gram.ts makes room for as many. */
const PANEL_ROWS = 96;

/**
 * result ← Σ wᵢ·zᵢzᵢᵀ over rows `from` up to `to`, where zᵢ is the standardised row and then a 1. Only the
 * lower triangle is meaningful. Its rows are `stride` apart, a multiple of 8. Rows of weight 0 cost nothing.
 * In float32 the products take half the time; their sums are float64 either way.
 */
export function gramOfRows(
  designAt: usize,
  weights: usize,
  from: i32,
  to: i32,
  inFloat32: i32,
  stride: i32,
  scratch: usize,
  result: usize,
): void {
  memory.fill(result, 0, at(0, stride * stride));
  if (inFloat32) addGram<f32>(changetype<Design>(designAt), weights, from, to, stride, scratch, result);
  else addGram<f64>(changetype<Design>(designAt), weights, from, to, stride, scratch, result);
}

function addGram<T>(
  design: Design,
  weights: usize,
  from: i32,
  to: i32,
  stride: i32,
  scratch: usize,
  result: usize,
): void {
  const panel = at(scratch, stride + 8);
  // An odd number of cache lines a row, so that a column of the panel spreads over the whole cache.
  const rowBytes = ((stride * sizeof<T>() + 63) & ~63) | 64;
  memory.fill(panel, 0, PANEL_ROWS * rowBytes);
  let filled = 0;
  for (let row = from; row < to; row++) {
    const weight = load<f64>(at(weights, row));
    if (weight == 0) continue;
    const x = design.indptr ? expandedRow(design, row, scratch) : rowAddress(design, row);
    const target = panel + filled * rowBytes;
    if (design.isFloat32 && !design.indptr)
      inline.always(gatherRow<f32, T>(design, x, Math.sqrt(weight), target));
    else inline.always(gatherRow<f64, T>(design, x, Math.sqrt(weight), target));
    if (++filled < PANEL_ROWS) continue;
    addPanel<T>(panel, filled, rowBytes, design.columns + 1, stride, result);
    filled = 0;
  }
  if (filled) addPanel<T>(panel, filled, rowBytes, design.columns + 1, stride, result);
}

/** target ← root·(z, 1) */
function gatherRow<Source, T>(design: Design, x: usize, root: f64, target: usize): void {
  const centres = design.centres;
  const factors = design.factors;
  const columns = design.columns;
  const roots = f64x2.splat(root);
  for (let j: usize = 0, end = at(0, columns); j < end; j += 16) {
    const z = f64x2.mul(roots, inline.always(standardPair<Source>(x, centres, factors, j)));
    if (sizeof<T>() == 8) v128.store(target + j, z);
    else v128.store64_lane(target + (j >> 1), f32x4.demote_f64x2_zero(z), 0);
  }
  store<T>(target + columns * sizeof<T>(), root as T);
}

/** result += panelᵀ·panel, in tiles of four rows by two vectors, which fill the registers. */
function addPanel<T>(panel: usize, rows: i32, rowBytes: usize, size: i32, stride: i32, result: usize): void {
  const tileColumns = (32 / sizeof<T>()) as i32;
  const end = panel + rowBytes * rows;
  for (let i = 0; i < size; i += 4) {
    for (let j = 0; j < i + 4; j += tileColumns) {
      let a0 = f64x2.splat(0);
      let a1 = a0;
      let b0 = a0;
      let b1 = a0;
      let c0 = a0;
      let c1 = a0;
      let d0 = a0;
      let d1 = a0;
      let right = panel + j * sizeof<T>();
      for (let left = panel + i * sizeof<T>(); left < end; left += rowBytes, right += rowBytes) {
        const low = v128.load(right);
        const high = v128.load(right, 16);
        const a = v128.load_splat<T>(left);
        a0 = v128.add<T>(a0, v128.mul<T>(a, low));
        a1 = v128.add<T>(a1, v128.mul<T>(a, high));
        const b = v128.load_splat<T>(left, sizeof<T>());
        b0 = v128.add<T>(b0, v128.mul<T>(b, low));
        b1 = v128.add<T>(b1, v128.mul<T>(b, high));
        const c = v128.load_splat<T>(left, 2 * sizeof<T>());
        c0 = v128.add<T>(c0, v128.mul<T>(c, low));
        c1 = v128.add<T>(c1, v128.mul<T>(c, high));
        const d = v128.load_splat<T>(left, 3 * sizeof<T>());
        d0 = v128.add<T>(d0, v128.mul<T>(d, low));
        d1 = v128.add<T>(d1, v128.mul<T>(d, high));
      }
      inline.always(addTileRow<T>(at(result, i * stride + j), a0, a1));
      inline.always(addTileRow<T>(at(result, (i + 1) * stride + j), b0, b1));
      inline.always(addTileRow<T>(at(result, (i + 2) * stride + j), c0, c1));
      inline.always(addTileRow<T>(at(result, (i + 3) * stride + j), d0, d1));
    }
  }
}

function addTileRow<T>(target: usize, low: v128, high: v128): void {
  inline.always(addLanes<T>(target, low));
  inline.always(addLanes<T>(at(target, (16 / sizeof<T>()) as i32), high));
}

function addLanes<T>(target: usize, lanes: v128): void {
  if (sizeof<T>() == 8) {
    v128.store(target, f64x2.add(v128.load(target), lanes));
  } else {
    const upper = v128.shuffle<f64>(lanes, lanes, 1, 1);
    v128.store(target, f64x2.add(v128.load(target), f64x2.promote_low_f32x4(lanes)));
    v128.store(target, f64x2.add(v128.load(target, 16), f64x2.promote_low_f32x4(upper)), 16);
  }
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
