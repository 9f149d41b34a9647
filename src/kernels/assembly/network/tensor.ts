import { scaled } from "../image/lanes";
import { PIXEL_BYTES } from "./tile";

// A tensor is float32 [block][row][column][8 channels]. Zeros surround the image: a row above and below, a
// column on the left, and on the right one column more than rounds the width up to 4.

export function tensorRowBytes(width: i32): i32 {
  return (((width + 3) & ~3) + 2) * PIXEL_BYTES;
}

export function tensorBlockBytes(width: i32, height: i32): i32 {
  return tensorRowBytes(width) * (height + 2);
}

/** The address of the image's first pixel in row y of a block. */
export function tensorRow(tensor: usize, width: i32, height: i32, block: i32, y: i32): usize {
  return tensor + block * tensorBlockBytes(width, height) + (y + 1) * tensorRowBytes(width) + PIXEL_BYTES;
}

/** Zeroes all but the image, which a kernel writes. */
export function clearTensorBorder(tensor: usize, width: i32, height: i32, blocks: i32): void {
  const imageBytes = width * PIXEL_BYTES;
  for (let block = 0; block < blocks; block++) {
    let from = tensor + block * tensorBlockBytes(width, height);
    for (let y = 0; y <= height; y++) {
      const to =
        tensorRow(tensor, width, height, block, y) + (y < height ? 0 : tensorRowBytes(width) - PIXEL_BYTES);
      for (let at = from; at < to; at += 16) v128.store(at, f32x4.splat(0));
      from = to + imageBytes;
    }
  }
}

/** Sets four channels, from a multiple of 4, to planes of the same size. It writes whole vectors, into the border too. */
export function planesToChannels(
  tensor: usize,
  width: i32,
  height: i32,
  channel: i32,
  a: usize,
  b: usize,
  c: usize,
  d: usize,
): void {
  for (let y = 0; y < height; y++) {
    let pixel = tensorRow(tensor, width, height, channel >> 3, y) + (channel & 7) * 4;
    for (let at = y * width * 4; at < (y + 1) * width * 4; at += 16, pixel += 4 * PIXEL_BYTES) {
      const ab0 = f32x4.shuffle(v128.load(a + at), v128.load(b + at), 0, 4, 1, 5);
      const ab1 = f32x4.shuffle(v128.load(a + at), v128.load(b + at), 2, 6, 3, 7);
      const cd0 = f32x4.shuffle(v128.load(c + at), v128.load(d + at), 0, 4, 1, 5);
      const cd1 = f32x4.shuffle(v128.load(c + at), v128.load(d + at), 2, 6, 3, 7);
      v128.store(pixel, f64x2.shuffle(ab0, cd0, 0, 2));
      v128.store(pixel, f64x2.shuffle(ab0, cd0, 1, 3), PIXEL_BYTES);
      v128.store(pixel, f64x2.shuffle(ab1, cd1, 0, 2), 2 * PIXEL_BYTES);
      v128.store(pixel, f64x2.shuffle(ab1, cd1, 1, 3), 3 * PIXEL_BYTES);
    }
  }
}

export function channelToPlane(plane: usize, tensor: usize, width: i32, height: i32, channel: i32): void {
  for (let y = 0; y < height; y++) {
    const row = tensorRow(tensor, width, height, channel >> 3, y) + (channel & 7) * 4;
    for (let x = 0; x < width; x++, plane += 4) store<f32>(plane, load<f32>(row + x * PIXEL_BYTES));
  }
}

// The next two are each other's transpose, so each is also the other's backward pass. `width` and `height`
// are those of the large tensor; the small one has half of each, rounded up.

/** small = factor · the sum of each 2 × 2 pixels of `large` */
export function poolTensor(
  small: usize,
  large: usize,
  width: i32,
  height: i32,
  blocks: i32,
  factor: f32,
): void {
  const smallWidth = (width + 1) >> 1;
  const smallHeight = (height + 1) >> 1;
  for (let block = 0; block < blocks; block++) {
    for (let y = 0; y < smallHeight; y++) {
      const target = tensorRow(small, smallWidth, smallHeight, block, y);
      const upper = tensorRow(large, width, height, block, 2 * y);
      const lower = upper + tensorRowBytes(width);
      for (let at = 0; at < smallWidth * PIXEL_BYTES; at += 16) {
        const from = 2 * at - (at & 16);
        const left = f32x4.add(v128.load(upper + from), v128.load(lower + from));
        const right = f32x4.add(v128.load(upper + from, 32), v128.load(lower + from, 32));
        v128.store(target + at, scaled(f32x4.add(left, right), factor));
      }
    }
  }
}

/** target = large + factor · `small` with each pixel repeated 2 × 2. It may work in place. */
export function addEnlargedTensor(
  target: usize,
  large: usize,
  small: usize,
  width: i32,
  height: i32,
  blocks: i32,
  factor: f32,
): void {
  for (let block = 0; block < blocks; block++) {
    for (let y = 0; y < height; y++) {
      const row = tensorRow(0, width, height, block, y);
      const source = tensorRow(small, (width + 1) >> 1, (height + 1) >> 1, block, y >> 1);
      for (let at = 0; at < width * PIXEL_BYTES; at += 16) {
        const repeated = v128.load(source + (((at >> 6) << 5) | (at & 16)));
        v128.store(target + row + at, f32x4.add(v128.load(large + row + at), scaled(repeated, factor)));
      }
    }
  }
}
