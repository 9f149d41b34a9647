// Written here because bmp-ts needs Node's Buffer and a changed header, fast-bmp and decode-bmp read neither
// 16 bits nor runs, and bmpimagejs refuses sound files of both kinds.
import { checkGrid, cutShort, damaged, unsupported } from "../faults.js";
import { type Fields, fieldsOf } from "../fields.js";
import { type Raster, unpackBits } from "../raster.js";

/** Ways of packing pixels. */
const [PLAIN, RUNS_8, RUNS_4, BIT_FIELDS] = [0, 1, 2, 3];
/** After a 0 among the runs. Higher numbers count the pixels that follow one by one. */
const [END_OF_ROW, END_OF_IMAGE, JUMP] = [0, 1, 2];

export function decodeBmp(bytes: Uint8Array): Raster {
  const file = fieldsOf(bytes);
  const [width, height, depth, packing] = [file.i32(18), Math.abs(file.i32(22)), file.u16(28), file.u32(30)];
  checkGrid(width, height);
  if (packing > BIT_FIELDS || ![1, 2, 4, 8, 16, 24, 32].includes(depth))
    throw unsupported("this BMP is packed in a way that cannot be read", "Save it as PNG.");
  const pixels = fieldsOf(bytes.subarray(file.u32(10)));
  const rowBytes = 4 * Math.ceil((width * depth) / 32);
  const hasRuns = packing === RUNS_8 || packing === RUNS_4;
  if (hasRuns ? depth !== 8 / packing : packing === BIT_FIELDS && depth < 16)
    throw damaged("its header is damaged");
  const rows = hasRuns ? unpackRuns(pixels, width, height, depth) : pixels.part(0, rowBytes * height);
  const stored = depth < 8 && !hasRuns ? (unpackBits(rows, width, height, depth) as Uint8Array) : rows;

  const channels = depth > 8 ? 3 : 1;
  const masks = packing === BIT_FIELDS ? [54, 58, 62].map(file.u32) : [0x7c00, 0x3e0, 0x1f];
  const samples = new Uint8Array(width * height * channels);
  for (let y = 0; y < height; y++) {
    // A positive height means that the bottom row comes first.
    const from = stored.subarray((file.i32(22) > 0 ? height - 1 - y : y) * (stored.length / height));
    const row = samples.subarray(y * width * channels, (y + 1) * width * channels);
    if (depth <= 8) row.set(from.subarray(0, width));
    else if (packing === PLAIN && depth > 16) copyReversed(from, row, depth / 8);
    else copyMasked(fieldsOf(from), row, depth / 8, masks);
  }
  if (depth > 8) return { width, height, channels, depth: 8, samples };
  const table = file.part(14 + file.u32(14), 4 * (file.u32(46) || 2 ** depth));
  const palette = table.map((_, at) => (at % 4 < 3 ? table[at + 2 - 2 * (at % 4)] : 255));
  return { width, height, channels, depth: 8, samples, palette };
}

/** From blue, green and red bytes. */
function copyReversed(from: Uint8Array, row: Uint8Array, step: number): void {
  for (let to = 0, at = 0; to < row.length; to += 3, at += step) {
    row[to] = from[at + 2];
    row[to + 1] = from[at + 1];
    row[to + 2] = from[at];
  }
}

function copyMasked(from: Fields, row: Uint8Array, step: number, masks: readonly number[]): void {
  const [red, green, blue] = masks;
  if (!(red && green && blue) || red & green || (red | green) & blue) throw damaged("its header is damaged");
  for (let to = 0, at = 0; to < row.length; at += step) {
    const pixel = step === 2 ? from.u16(at) : from.u32(at);
    for (const mask of masks) row[to++] = Math.round((255 * ((pixel & mask) >>> 0)) / mask);
  }
}

/** A byte for each pixel, from runs of 8-bit or 4-bit indexes. */
function unpackRuns(packed: Fields, width: number, height: number, depth: number): Uint8Array {
  if (width * height > 255 * packed.bytes.length) throw cutShort();
  const indexes = new Uint8Array(width * height);
  for (let at = 0, x = 0, y = 0; y < height; ) {
    const [repeats, code] = [packed.u8(at++), packed.u8(at++)];
    if (repeats > 0 || code > JUMP) {
      for (let i = 0; i < (repeats || code); i++, x++) {
        const byte = repeats ? code : packed.u8(at + ((i * depth) >> 3));
        if (x < width) indexes[y * width + x] = depth === 8 ? byte : (byte >> (i % 2 ? 0 : 4)) & 15;
      }
      if (!repeats) at += 2 * Math.ceil((code * depth) / 16);
    } else if (code === END_OF_ROW) [x, y] = [0, y + 1];
    else if (code === END_OF_IMAGE) break;
    else [x, y] = [x + packed.u8(at++), y + packed.u8(at++)];
  }
  return indexes;
}
