import { decode } from "fast-png";
import { decoding, locateFault } from "../faults.js";
import { fieldsOf, joinBytes } from "../fields.js";
import { type Raster, unpackBits } from "../raster.js";
import { HEADER_END, type Pass, pngLayout } from "./png-layout.js";
import { inflate, store } from "./zlib.js";

const ENDING = new TextEncoder().encode("\0\0\0\0\0\0\0\0IEND\0\0\0\0");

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
  const { width, height, channels, depth, interlaced, passes, size, packed, colourChunks } = pngLayout(bytes);
  const rows = fieldsOf(inflate(joinBytes(packed), size));
  if (!interlaced) return decodeRows(bytes, colourChunks, rows.part(0, size), { width, height });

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
