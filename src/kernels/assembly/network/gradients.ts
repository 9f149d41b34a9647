import { weightBlockBytes } from "./convolution";
import { foldToPairs } from "./rounding";
import { tensorBlockBytes, tensorRow, tensorRowBytes } from "./tensor";
import { addTile, NextFloat, PIXEL_BYTES } from "./tile";

// A convolution's backward pass. The gradient for its input is `convolve` again, with transposed weights.

/** In place: turns the gradient for a rectifier's `output` into that for its input. */
export function rectifierGradient(gradient: usize, output: usize, bytes: i32, leak: f32): void {
  for (let at = 0; at < bytes; at += 16) {
    const slope = v128.bitselect(
      f32x4.splat(1),
      f32x4.splat(leak),
      f32x4.gt(v128.load(output + at), f32x4.splat(0)),
    );
    v128.store(gradient + at, f32x4.mul(v128.load(gradient + at), slope));
  }
}

/** Pixels a pass, so that both tensors' parts stay in the first-level cache. */
const PASS_PIXELS = 256;

/**
 * target += ∂loss/∂weights, given `delta` = ∂loss/∂z. The border of `delta` is zero, so rows need no separating.
 * Each pixel of the image's first half is rounded into a pair with one of the second. `scratch` has room for both tensors.
 */
export function addWeightGradient(
  target: usize,
  input: usize,
  delta: usize,
  width: i32,
  height: i32,
  inputBlocks: i32,
  outputBlocks: i32,
  size: i32,
  scratch: usize,
): void {
  const rowBytes = tensorRowBytes(width);
  const blockBytes = tensorBlockBytes(width, height);
  const first = <i32>tensorRow(0, width, height, 0, 0);
  // With an odd number of pixels, the last pair ends in the border.
  const half = ((((height - 1) * rowBytes) / PIXEL_BYTES + width + 1) >> 1) * PIXEL_BYTES;
  const pairedDelta = scratch + inputBlocks * blockBytes;
  const inputScale = foldToPairs(scratch, input, inputBlocks, blockBytes, half, 2 * PASS_PIXELS);
  const unit: f32 =
    1 / inputScale / foldToPairs(pairedDelta, delta, outputBlocks, blockBytes, half, 2 * PASS_PIXELS);
  for (let start = first; start < first + half; start += PASS_PIXELS * PIXEL_BYTES) {
    const pixels = min(PASS_PIXELS, (first + half - start) / PIXEL_BYTES);
    const corner = scratch + start - (size >> 1) * (rowBytes + PIXEL_BYTES);
    for (let block = 0; block < outputBlocks; block++) {
      const deltas = pairedDelta + block * blockBytes + start;
      let tile = target + block * weightBlockBytes(inputBlocks, size);
      for (let run = 0; run < inputBlocks * size; run++) {
        const taps = corner + (run / size) * blockBytes + (run % size) * rowBytes;
        for (let at = taps; at < taps + size * PIXEL_BYTES; at += 16, tile += 4 * PIXEL_BYTES) {
          addTile<NextFloat, i16>(tile, unit, at, deltas, pixels, PIXEL_BYTES, 1, 0);
        }
      }
    }
  }
  for (let block = 0; block < outputBlocks; block++, delta += blockBytes) {
    const bias = target + (block + 1) * weightBlockBytes(inputBlocks, size) - 4 * PIXEL_BYTES;
    let low = v128.load(bias);
    let high = v128.load(bias, 16);
    for (let at = delta; at < delta + blockBytes; at += PIXEL_BYTES) {
      low = f32x4.add(low, v128.load(at));
      high = f32x4.add(high, v128.load(at, 16));
    }
    v128.store(bias, low);
    v128.store(bias, high, 16);
  }
}

/** The weights whose convolution carries a gradient back: inputs and outputs swapped, taps turned half round. Biases are not written. */
export function transposeWeights(
  target: usize,
  weights: usize,
  inputBlocks: i32,
  outputBlocks: i32,
  size: i32,
): void {
  const taps = size * size;
  for (let output = 0; output < outputBlocks; output++) {
    for (let input = 0; input < inputBlocks; input++) {
      for (let tap = 0; tap < taps; tap++) {
        const from =
          weights + output * weightBlockBytes(inputBlocks, size) + (input * taps + tap) * 8 * PIXEL_BYTES;
        const to =
          target +
          input * weightBlockBytes(outputBlocks, size) +
          (output * taps + taps - 1 - tap) * 8 * PIXEL_BYTES;
        for (let i = 0; i < 64; i++) store<f32>(to + (i & 7) * 32 + (i >> 3) * 4, load<f32>(from + i * 4));
      }
    }
  }
}
