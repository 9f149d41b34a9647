import { scaled } from "../image/lanes";
import { largestFactor, largestMagnitude, roundToPairs } from "./rounding";
import { tensorBlockBytes, tensorRow, tensorRowBytes } from "./tensor";
import { PIXEL_BYTES } from "./tile";

// A layer's weights are float32 [output block][row][8 outputs]. The rows are [input block][tap y][tap x]
// [8 inputs], then the bias, then three rows of zeros that round the count up to a tile.

function tapRows(inputBlocks: i32, size: i32): i32 {
  return inputBlocks * size * size * 8;
}

export function weightBlockBytes(inputBlocks: i32, size: i32): i32 {
  return (tapRows(inputBlocks, size) + 4) * PIXEL_BYTES;
}

/** A pixel's eight channels, once rounded. Channel c shares its 32 bits with channel c + 4. */
const ROUNDED_BYTES = PIXEL_BYTES / 2;

/**
 * output = max(z, leak·z), where z = bias + the size × size filters over `input`. A leak of 1 is no rectifier.
 * `scratch` has room for half the bytes of `input` and of one output block's taps.
 */
export function convolve(
  output: usize,
  input: usize,
  width: i32,
  height: i32,
  weights: usize,
  inputBlocks: i32,
  outputBlocks: i32,
  size: i32,
  leak: f32,
  scratch: usize,
): void {
  const rowBytes = tensorRowBytes(width);
  const blockBytes = tensorBlockBytes(width, height);
  const inputBytes = inputBlocks * blockBytes;
  const tapBytes = tapRows(inputBlocks, size) * PIXEL_BYTES;
  const largest = largestFactor(tapRows(inputBlocks, size));
  const inputScale = largest / largestMagnitude(input, inputBytes);
  roundToPairs(scratch, input, inputBytes, PIXEL_BYTES / 2, inputScale);
  const taps = scratch + inputBytes / 2;
  for (let block = 0; block < outputBlocks; block++, weights += weightBlockBytes(inputBlocks, size)) {
    const tapScale = largest / largestMagnitude(weights, tapBytes);
    roundToPairs(taps, weights, tapBytes, 4 * PIXEL_BYTES, tapScale);
    for (let y = 0; y < height; y++) {
      const row = tensorRow(output, width, height, block, y);
      const corner = tensorRow(0, width, height, 0, y - (size >> 1)) - (size >> 1) * PIXEL_BYTES;
      const unit: f32 = 1 / inputScale / tapScale;
      filterRow(
        row,
        width,
        scratch + corner / 2,
        taps,
        size,
        rowBytes / 2,
        inputBlocks,
        blockBytes / 2,
        unit,
        weights + tapBytes,
        leak,
      );
      // The last four sums may have run into the border.
      for (let at = row + width * PIXEL_BYTES; at < row + rowBytes - PIXEL_BYTES; at += 16)
        v128.store(at, f32x4.splat(0));
    }
  }
}

/** A row of outputs, from int32 sums of rounded inputs times rounded taps, four pixels by eight outputs at a time. */
function filterRow(
  row: usize,
  width: i32,
  corner: usize,
  taps: usize,
  size: i32,
  rowBytes: i32,
  blocks: i32,
  blockBytes: i32,
  unit: f32,
  bias: usize,
  leak: f32,
): void {
  for (let x = 0; x < width; x += 4, row += 4 * PIXEL_BYTES, corner += 4 * ROUNDED_BYTES) {
    let low0 = i32x4.splat(0);
    let high0 = low0;
    let low1 = low0;
    let high1 = low0;
    let low2 = low0;
    let high2 = low0;
    let low3 = low0;
    let high3 = low0;
    let tap = taps;
    for (let block = 0; block < blocks; block++) {
      for (let down = 0; down < size; down++) {
        let at = corner + block * blockBytes + down * rowBytes;
        const end = at + size * ROUNDED_BYTES;
        do {
          const low = v128.load(tap);
          const high = v128.load(tap, 16);
          let pair = v128.load32_splat(at);
          low0 = i32x4.add(low0, i32x4.dot_i16x8_s(pair, low));
          high0 = i32x4.add(high0, i32x4.dot_i16x8_s(pair, high));
          pair = v128.load32_splat(at, ROUNDED_BYTES);
          low1 = i32x4.add(low1, i32x4.dot_i16x8_s(pair, low));
          high1 = i32x4.add(high1, i32x4.dot_i16x8_s(pair, high));
          pair = v128.load32_splat(at, 2 * ROUNDED_BYTES);
          low2 = i32x4.add(low2, i32x4.dot_i16x8_s(pair, low));
          high2 = i32x4.add(high2, i32x4.dot_i16x8_s(pair, high));
          pair = v128.load32_splat(at, 3 * ROUNDED_BYTES);
          low3 = i32x4.add(low3, i32x4.dot_i16x8_s(pair, low));
          high3 = i32x4.add(high3, i32x4.dot_i16x8_s(pair, high));
          at += 4;
          tap += 32;
        } while (at != end);
      }
    }
    inline.always(storePixel(row, low0, high0, unit, bias, leak));
    inline.always(storePixel(row + 1 * PIXEL_BYTES, low1, high1, unit, bias, leak));
    inline.always(storePixel(row + 2 * PIXEL_BYTES, low2, high2, unit, bias, leak));
    inline.always(storePixel(row + 3 * PIXEL_BYTES, low3, high3, unit, bias, leak));
  }
}

/** Eight int32 sums become the float32 max(z, leak·z), with z = unit·sum + bias. */
function storePixel(pixel: usize, lowSums: v128, highSums: v128, unit: f32, bias: usize, leak: f32): void {
  const low = f32x4.add(scaled(f32x4.convert_i32x4_s(lowSums), unit), v128.load(bias));
  const high = f32x4.add(scaled(f32x4.convert_i32x4_s(highSums), unit), v128.load(bias, 16));
  v128.store(pixel, f32x4.pmax(low, scaled(low, leak)));
  v128.store(pixel, f32x4.pmax(high, scaled(high, leak)), 16);
}
