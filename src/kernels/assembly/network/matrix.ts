import { addTile, NextFloat, NextPixel, PIXEL_BYTES } from "./tile";

// These matrices are laid out as weights are: [block][row][8 columns], with a multiple of 4 rows.

/** target = left · square */
export function multiplyBlocked(target: usize, left: usize, square: usize, rows: i32, blocks: i32): void {
  const blockBytes = rows * PIXEL_BYTES;
  memory.fill(target, 0, blocks * blockBytes);
  for (let block = 0; block < blocks; block++, target += blockBytes, square += blocks * 8 * PIXEL_BYTES) {
    for (let at = 0; at < blockBytes; at += 4 * PIXEL_BYTES) {
      addTile<NextPixel, f32>(target + at, 1, left + at, square, 8, 4, blocks, blockBytes);
    }
  }
}

/** target = matrixᵀ · matrix */
export function gramBlocked(target: usize, matrix: usize, rows: i32, blocks: i32): void {
  const blockBytes = rows * PIXEL_BYTES;
  memory.fill(target, 0, blocks * blocks * 8 * PIXEL_BYTES);
  for (let block = 0; block < blocks; block++) {
    for (let half = 0; half < 2 * blocks; half++, target += 4 * PIXEL_BYTES) {
      const columns = matrix + (half >> 1) * blockBytes + (half & 1) * 16;
      addTile<NextFloat, f32>(target, 1, columns, matrix + block * blockBytes, rows, PIXEL_BYTES, 1, 0);
    }
  }
}

function diagonalEntry(square: usize, blocks: i32, index: i32): usize {
  return square + ((index >> 3) * blocks * 8 + index) * PIXEL_BYTES + (index & 7) * 4;
}

export function addToDiagonal(square: usize, blocks: i32, value: f32): void {
  for (let i = 0; i < blocks * 8; i++) {
    const entry = diagonalEntry(square, blocks, i);
    store<f32>(entry, load<f32>(entry) + value);
  }
}

/** With t the trace of `gram`: divides `gram` by t, and sets `root` to I/√t. */
export function normaliseGram(gram: usize, root: usize, blocks: i32): void {
  let trace: f32 = 1e-20;
  for (let i = 0; i < blocks * 8; i++) trace += load<f32>(diagonalEntry(gram, blocks, i));
  const bytes = blocks * blocks * 8 * PIXEL_BYTES;
  for (let at = gram; at < gram + bytes; at += 16)
    v128.store(at, f32x4.div(v128.load(at), f32x4.splat(trace)));
  memory.fill(root, 0, bytes);
  addToDiagonal(root, blocks, 1 / sqrt(trace));
}
