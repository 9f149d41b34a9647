import { sum } from "../../core/sum.js";
import { checkGrid, cutShort, damaged } from "../faults.js";
import { fieldsOf, hasMagic } from "../fields.js";

const SIGNATURE = "\x89PNG\r\n\x1a\n";
export const HEADER_END = 33;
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

/** What a PNG says of its pixels, checked before any are unpacked. `size` is their bytes once they are. */
export function pngLayout(bytes: Uint8Array) {
  const header = readHeader(bytes);
  const passes = passesOf(header);
  const size = sum(passes.map((pass) => pass.bytes));
  const { packed, colourChunks } = readChunks(bytes);
  if (size > BEST_RATIO * sum(packed.map(({ length }) => length))) throw cutShort();
  return { ...header, passes, size, packed, colourChunks };
}

function readHeader(bytes: Uint8Array) {
  const fields = fieldsOf(bytes, false);
  const [width, height, depth, colourType] = [fields.u32(16), fields.u32(20), fields.u8(24), fields.u8(25)];
  const [channels, ...depths] = LAYOUTS[colourType] ?? [];
  if (!hasMagic(bytes, SIGNATURE) || !hasMagic(bytes, "IHDR", 12) || !depths.includes(depth))
    throw damaged("its header is damaged");
  checkGrid(width, height);
  return { width, height, channels, depth, interlaced: fields.u8(28) !== 0 };
}

function readChunks(bytes: Uint8Array): { packed: Uint8Array[]; colourChunks: Uint8Array[] } {
  const fields = fieldsOf(bytes, false);
  const packed: Uint8Array[] = [];
  const colourChunks: Uint8Array[] = [];
  for (let at = HEADER_END; !hasMagic(bytes, "IEND", at + 4); at += 12 + fields.u32(at)) {
    const chunk = fields.part(at, 12 + fields.u32(at));
    if (hasMagic(chunk, "IDAT", 4)) packed.push(chunk.subarray(8, -4));
    else if (hasMagic(chunk, "PLTE", 4) || hasMagic(chunk, "tRNS", 4)) colourChunks.push(chunk);
  }
  return { packed, colourChunks };
}

export type Pass = ReturnType<typeof passesOf>[number];

function passesOf({ width, height, channels, depth, interlaced }: ReturnType<typeof readHeader>) {
  return (interlaced ? ADAM7 : [[0, 0, 1, 1]])
    .map(([left, top, across, down]) => {
      const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)];
      const bytes = (1 + Math.ceil((columns * channels * depth) / 8)) * rows;
      return { left, top, across, down, width: columns, height: rows, bytes };
    })
    .filter((pass) => pass.width > 0 && pass.height > 0);
}
