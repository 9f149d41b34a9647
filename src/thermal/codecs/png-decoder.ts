import { decode } from "fast-png";
import { checkGrid, cutShort, damaged, decoding, locateFault } from "../faults.js";
import { fieldsOf, hasMagic, joinBytes } from "../fields.js";
import { type Raster, unpackBits } from "../pictures/raster.js";
import { inflate, store } from "./zlib.js";

const SIGNATURE = "\x89PNG\r\n\x1a\n";
const HEADER_END = 33;
const ENDING = new TextEncoder().encode("\0\0\0\0\0\0\0\0IEND\0\0\0\0");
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

export function isPng(bytes: Uint8Array): boolean {
  return hasMagic(bytes, SIGNATURE);
}

/** Decodes a PNG to the samples that it stores. `file` is its name, for messages. */
export function decodePng(bytes: Uint8Array, file?: string): Raster {
  try {
    return readPng(bytes);
  } catch (error) {
    throw locateFault(error, "a PNG image", { file });
  }
}

/**
 * As `decodePng`, for a caller that says itself where a fault lies. The pixels are unpacked here, since the
 * library would do so without a limit and fill in missing rows with black.
 */
export function readPng(bytes: Uint8Array): Raster {
  const header = readHeader(bytes);
  const { width, height, channels, depth, interlaced } = header;
  const passes = passesOf(header);
  const size = passes.reduce((sum, pass) => sum + pass.bytes, 0);
  const { packed, colourChunks } = readChunks(bytes);
  if (size > BEST_RATIO * packed.length) throw cutShort();
  const rows = fieldsOf(inflate(packed, size));
  if (!interlaced) return decodeRows(bytes, colourChunks, rows.part(0, size), header);

  // The library misreads interlaced images of under 8 bits, but each pass is a plain image of its own.
  const samples = new (depth === 16 ? Uint16Array : Uint8Array)(width * height * channels);
  let at = 0;
  const parts = passes.map((pass) => {
    at += pass.bytes;
    const part = decodeRows(bytes, colourChunks, rows.part(at - pass.bytes, pass.bytes), pass);
    weave(part, pass, samples, width);
    return part;
  });
  return { ...parts[0], width, height, samples };
}

function readHeader(bytes: Uint8Array) {
  const fields = fieldsOf(bytes, false);
  const [width, height, depth, colourType] = [fields.u32(16), fields.u32(20), fields.u8(24), fields.u8(25)];
  const [channels, ...depths] = LAYOUTS[colourType] ?? [];
  if (!isPng(bytes) || !hasMagic(bytes, "IHDR", 12) || !depths.includes(depth))
    throw damaged("its header is damaged");
  checkGrid(width, height);
  return { width, height, channels, depth, interlaced: fields.u8(28) !== 0 };
}

function readChunks(bytes: Uint8Array): { packed: Uint8Array; colourChunks: Uint8Array[] } {
  const fields = fieldsOf(bytes, false);
  const packed: Uint8Array[] = [];
  const colourChunks: Uint8Array[] = [];
  for (let at = HEADER_END; !hasMagic(bytes, "IEND", at + 4); at += 12 + fields.u32(at)) {
    const chunk = fields.part(at, 12 + fields.u32(at));
    if (hasMagic(chunk, "IDAT", 4)) packed.push(chunk.subarray(8, -4));
    else if (hasMagic(chunk, "PLTE", 4) || hasMagic(chunk, "tRNS", 4)) colourChunks.push(chunk);
  }
  return { packed: packed.length === 1 ? packed[0] : joinBytes(packed), colourChunks };
}

type Pass = ReturnType<typeof passesOf>[number];

function passesOf({ width, height, channels, depth, interlaced }: ReturnType<typeof readHeader>) {
  return (interlaced ? ADAM7 : [[0, 0, 1, 1]])
    .map(([left, top, across, down]) => {
      const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)];
      const bytes = (1 + Math.ceil((columns * channels * depth) / 8)) * rows;
      return { left, top, across, down, width: columns, height: rows, bytes };
    })
    .filter((pass) => pass.width > 0 && pass.height > 0);
}

/** Hands the library unpacked rows as a plain PNG of their own. It reads no checksums, so they are left at 0. */
function decodeRows(
  original: Uint8Array,
  colourChunks: readonly Uint8Array[],
  rows: Uint8Array,
  { width, height }: Pick<Raster, "width" | "height">,
): Raster {
  const stored = store(rows);
  const header = new Uint8Array(original.subarray(0, HEADER_END));
  const view = new DataView(header.buffer);
  view.setUint32(16, width);
  view.setUint32(20, height);
  view.setUint8(28, 0);
  const start = new TextEncoder().encode("\0\0\0\0IDAT");
  new DataView(start.buffer).setUint32(0, stored.length);
  const plain = joinBytes([header, ...colourChunks, start, stored, ENDING]);
  const { channels, depth, data, palette, transparency } = decoding(() => decode(plain));
  const colours = palette?.flatMap(([red, green, blue, alpha = 255]) => [red, green, blue, alpha]);
  return {
    width,
    height,
    channels,
    depth,
    samples: depth < 8 ? unpackBits(data as Uint8Array, width, height, depth) : (data as Raster["samples"]),
    // A true-colour file may carry a palette too, as a mere suggestion.
    ...(colours && channels === 1 && { palette: Uint8Array.from(colours) }),
    ...(transparency && { transparentColour: Array.from(transparency) }),
  };
}

function weave(part: Raster, pass: Pass, samples: Raster["samples"], width: number): void {
  const { channels } = part;
  for (let y = 0, from = 0; y < pass.height; y++) {
    for (let x = 0; x < pass.width; x++) {
      const to = channels * ((pass.top + y * pass.down) * width + pass.left + x * pass.across);
      for (let channel = 0; channel < channels; channel++) samples[to + channel] = part.samples[from++];
    }
  }
}
