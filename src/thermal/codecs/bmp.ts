import { checkGrid, cutShort, damaged, unsupported } from "../faults.js";
import { type Fields, fieldsOf, hasMagic } from "../fields.js";
import { type Raster, unpackBits } from "../pictures/raster.js";

// Written here because bmp-ts needs Node's Buffer, and fast-bmp reads no palettes, 16-bit or top-down files.
const [PLAIN, RUN_LENGTH_8, BIT_FIELDS] = [0, 1, 3];
const HEADER_SIZES = [40, 52, 56, 108, 124];

export function isBmp(bytes: Uint8Array): boolean {
  return hasMagic(bytes, "BM") && HEADER_SIZES.includes(bytes[14]) && hasMagic(bytes, "\0\0\0", 15);
}

export function decodeBmp(bytes: Uint8Array): Raster {
  const fields = fieldsOf(bytes);
  const [width, signedHeight, depth, packing] = [
    fields.i32(18),
    fields.i32(22),
    fields.u16(28),
    fields.u32(30),
  ];
  const height = Math.abs(signedHeight);
  checkGrid(width, height);
  if (![1, 4, 8, 16, 24, 32].includes(depth)) throw damaged("its header is damaged");
  const runs = packing === RUN_LENGTH_8 && depth === 8;
  if (packing !== PLAIN && packing !== BIT_FIELDS && !runs) {
    throw unsupported("this BMP is packed in a way that cannot be read", "Save it as PNG.");
  }
  const stride = runs ? width : 4 * Math.ceil((width * depth) / 32);
  const stored = runs ? unpackRuns(fields, width, height) : fields.part(fields.u32(10), stride * height);
  const rows = signedHeight < 0 ? stored : flipRows(stored, stride);
  if (depth <= 8) {
    return {
      width,
      height,
      channels: 1,
      depth,
      samples: unpackBits(rows, width, height, depth),
      palette: readPalette(fields, depth),
    };
  }
  if (packing === PLAIN && depth > 16) {
    return { width, height, channels: 4, depth: 8, samples: fromBgr(rows, width, stride, depth >> 3) };
  }
  const masks = packing === BIT_FIELDS ? [54, 58, 62].map(fields.u32) : [0x7c00, 0x3e0, 0x1f];
  const samples = new Uint8Array(4 * width * height).fill(255);
  for (const [channel, mask] of masks.entries())
    copyChannel(rows, samples.subarray(channel), { width, stride, depth, mask });
  return { width, height, channels: 4, depth: 8, samples };
}

function flipRows(rows: Uint8Array, stride: number): Uint8Array {
  const flipped = new Uint8Array(rows.length);
  for (let at = 0; at < rows.length; at += stride)
    flipped.set(rows.subarray(at, at + stride), rows.length - at - stride);
  return flipped;
}

function fromBgr(rows: Uint8Array, width: number, stride: number, step: number): Uint8Array {
  const pixels = new Int32Array(width * (rows.length / stride));
  for (let row = 0, to = 0; row < rows.length; row += stride) {
    for (let from = row, x = 0; x < width; x++, from += step) {
      pixels[to++] = rows[from + 2] | (rows[from + 1] << 8) | (rows[from] << 16) | (255 << 24);
    }
  }
  return new Uint8Array(pixels.buffer);
}

function readPalette(fields: Fields, depth: number): Uint8Array {
  const count = Math.min(fields.u32(46) || 256, 2 ** depth);
  const stored = fields.part(14 + fields.u32(14), 4 * count);
  // From blue, green, red and a spare byte.
  return stored.map((_, at) => (at % 4 === 3 ? 255 : stored[at + 2 - 2 * (at % 4)]));
}

/** Writes the bits of each pixel that `mask` picks, scaled to a byte, to every fourth byte of `target`. */
function copyChannel(
  rows: Uint8Array,
  target: Uint8Array,
  layout: Record<"width" | "stride" | "depth" | "mask", number>,
): void {
  const { width, stride, depth, mask } = layout;
  const lowestBit = 31 - Math.clz32(mask & -mask);
  const [step, byte, shift] = [depth >> 3, lowestBit >> 3, lowestBit & 7];
  const largest = mask >>> lowestBit;
  if (mask === 0 || largest * 2 ** shift > 0xffff || lowestBit >= depth)
    throw damaged("its header is damaged");
  const toByte = Uint8Array.from({ length: largest + 1 }, (_, value) => Math.round((255 * value) / largest));
  const next = largest << shift > 255 ? 1 : 0;
  for (let row = 0, to = 0; row < rows.length; row += stride) {
    for (let from = row + byte, x = 0; x < width; x++, from += step, to += 4) {
      target[to] = toByte[((rows[from] | (rows[from + next] << 8)) >> shift) & largest];
    }
  }
}

/** Pairs of count and index. A count of 0 escapes: end of row, end of image, a jump, or literal indexes. */
function unpackRuns(fields: Fields, width: number, height: number): Uint8Array {
  if (width * height > 128 * fields.bytes.length) throw cutShort();
  const indexes = new Uint8Array(width * height);
  for (let at = fields.u32(10), x = 0, y = 0; y < height; at += 2) {
    const [count, value] = [fields.u8(at), fields.u8(at + 1)];
    const row = indexes.subarray(y * width + x, (y + 1) * width);
    if (count > 0) {
      row.fill(value, 0, count);
      x += count;
    } else if (value === 0) {
      [x, y] = [0, y + 1];
    } else if (value === 1) {
      break;
    } else if (value === 2) {
      at += 2;
      [x, y] = [x + fields.u8(at), y + fields.u8(at + 1)];
    } else {
      row.set(fields.part(at + 2, Math.min(value, row.length)));
      x += value;
      at += value + (value % 2);
    }
  }
  return indexes;
}
