// The rows are unpacked by zlib and put together here (PNG specification, sections 7 to 9). @cf-wasm/png, which writes
// our PNGs, reads them back cut to 8 bits and without their palette indexes.
import { sum } from "../../core/sum.js";
import { checkGrid, cutShort, damaged, locateFault } from "../faults.js";
import { fieldsOf, hasMagic, joinBytes, numbersAt } from "../fields.js";
import { type Raster, unpackBits } from "../raster.js";
import { inflate } from "./compression.js";

const PNG_MAGIC = "\x89PNG\r\n\x1a\n";
const HEADER_END = 33;
const INDEXED = 3;
/** For each colour type, its channels and then its possible depths. */
const LAYOUTS: Readonly<Record<number, readonly number[]>> = {
  0: [1, 1, 2, 4, 8, 16],
  2: [3, 8, 16],
  3: [1, 1, 2, 4, 8],
  4: [2, 8, 16],
  6: [4, 8, 16],
};
/** The first column and row, and the steps across and down, of each pass of an interlaced image. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];
/** Deflate cannot pack more tightly than this. */
const BEST_RATIO = 1032;
const [SUB, UP, AVERAGE, PAETH] = [1, 2, 3, 4];

/** Decodes a PNG to the samples that it stores. `file` is its name, for messages. */
export function decodePng(bytes: Uint8Array, file?: string): Raster {
  try {
    return readPng(bytes);
  } catch (error) {
    throw locateFault(error, "a PNG image", { file });
  }
}

/** As `decodePng`, for a caller that says itself where a fault lies. */
export function readPng(bytes: Uint8Array): Raster {
  const header = fieldsOf(bytes, false);
  const [width, height, depth, colourType] = [header.u32(16), header.u32(20), header.u8(24), header.u8(25)];
  const [channels, ...depths] = LAYOUTS[colourType] ?? [];
  if (!hasMagic(bytes, PNG_MAGIC) || !hasMagic(bytes, "IHDR", 12) || !depths.includes(depth))
    throw damaged("its header is damaged");
  checkGrid(width, height);
  const layout = { width, height, channels, depth };
  const samples = readSamples(joinBytes(pngChunks(bytes, "IDAT")), layout, header.u8(28) !== 0);
  const [alphas] = pngChunks(bytes, "tRNS");
  if (colourType === INDEXED) return { ...layout, samples, palette: readPalette(bytes, alphas) };
  if (alphas?.length !== 2 * channels) return { ...layout, samples };
  const transparentColour = [...numbersAt(fieldsOf(alphas, false), Uint16Array, 0, channels)];
  return { ...layout, samples, transparentColour };
}

/** The data of every chunk of one type. */
export function pngChunks(bytes: Uint8Array, type: string): Uint8Array[] {
  const fields = fieldsOf(bytes, false);
  const chunks: Uint8Array[] = [];
  for (let at = HEADER_END; !hasMagic(bytes, "IEND", at + 4); at += 12 + fields.u32(at)) {
    if (hasMagic(bytes, type, at + 4)) chunks.push(fields.part(at + 8, fields.u32(at)));
  }
  return chunks;
}

function readPalette(bytes: Uint8Array, alphas?: Uint8Array): Uint8Array {
  const [colours] = pngChunks(bytes, "PLTE");
  if (!colours || colours.length % 3 !== 0 || colours.length > 768) throw damaged("its palette is damaged");
  return new Uint8Array((colours.length / 3) * 4).map((_, at) =>
    at % 4 < 3 ? colours[at - (at >> 2)] : (alphas?.[at >> 2] ?? 255),
  );
}

function readSamples(packed: Uint8Array, layout: Omit<Raster, "samples">, interlaced: boolean) {
  const { width, height, channels, depth } = layout;
  const passes = (interlaced ? ADAM7 : [[0, 0, 1, 1]])
    .map(([left, top, across, down]) => {
      const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)];
      const bytes = (1 + Math.ceil((columns * channels * depth) / 8)) * rows;
      return { left, top, across, down, columns, rows, bytes };
    })
    .filter(({ columns, rows }) => columns > 0 && rows > 0);
  const size = sum(passes.map(({ bytes }) => bytes));
  if (size > BEST_RATIO * packed.length) throw cutShort();
  const filtered = fieldsOf(inflate(packed, size));
  let at = 0;
  const parts = passes.map(({ columns, rows, bytes }): Raster["samples"] => {
    const plain = unfilter(filtered.part(at, bytes), rows, Math.ceil((channels * depth) / 8));
    at += bytes;
    if (depth === 16) return numbersAt(fieldsOf(plain, false), Uint16Array, 0, plain.length / 2);
    return depth === 8 ? plain : unpackBits(plain, columns, rows, depth);
  });
  if (!interlaced) return parts[0];

  const samples = new (depth === 16 ? Uint16Array : Uint8Array)(width * height * channels);
  for (const [pass, { left, top, across, down }] of passes.entries()) {
    for (let y = top, from = 0; y < height; y += down) {
      for (let x = left; x < width; x += across) {
        for (let i = 0; i < channels; i++) samples[channels * (y * width + x) + i] = parts[pass][from++];
      }
    }
  }
  return samples;
}

/** Each row starts with the number of a filter, and holds what its bytes differ by from that filter's guess. */
function unfilter(filtered: Uint8Array, rows: number, step: number): Uint8Array {
  const length = filtered.length / rows - 1;
  const plain = new Uint8Array(rows * length);
  let above = new Uint8Array(length);
  for (let y = 0, at = 0; y < rows; y++, at += length + 1) {
    const row = plain.subarray(y * length, (y + 1) * length);
    row.set(filtered.subarray(at + 1, at + 1 + length));
    if (filtered[at] > PAETH) throw damaged("its packed data is damaged");
    for (let first = 0; first < step; first++) addGuesses(filtered[at], row, above, first, step);
    above = row;
  }
  return plain;
}

/** Restores every `step`th byte of a row, from the bytes to its left, above it, and above that left one. */
function addGuesses(filter: number, row: Uint8Array, above: Uint8Array, first: number, step: number): void {
  const { length } = row;
  let left = 0;
  if (filter === SUB) for (let i = first; i < length; i += step) row[i] = left = (row[i] + left) & 255;
  if (filter === UP) for (let i = first; i < length; i += step) row[i] += above[i];
  if (filter === AVERAGE)
    for (let i = first; i < length; i += step) row[i] = left = (row[i] + ((left + above[i]) >> 1)) & 255;
  if (filter !== PAETH) return;
  for (let i = first, corner = 0; i < length; corner = above[i], i += step)
    row[i] = left = (row[i] + paeth(left, above[i], corner)) & 255;
}

/** The one of the three that is nearest to left + up − corner. Noise defeats branches, so signs choose instead. */
function paeth(left: number, up: number, corner: number): number {
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  const other = up ^ ((up ^ corner) & ((toCorner - toUp) >> 31));
  return left ^ ((left ^ other) & (((toUp - toLeft) | (toCorner - toLeft)) >> 31));
}
