import { decode } from "fast-png";
import { checkGrid, cutShort, damaged, decoding, locateFault, unsupported } from "../faults.js";
import { fieldsOf, hasMagic, joinBytes } from "../fields.js";
import { type Raster, unpackBits } from "../pictures/raster.js";
import { inflate, store } from "./zlib.js";

const SIGNATURE = "\x89PNG\r\n\x1a\n";
const HEADER_END = 33;
const CHANNELS_BY_COLOUR_TYPE: Readonly<Record<number, number>> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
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

/** As `decodePng`, for a caller that says itself where a fault lies. */
export function readPng(bytes: Uint8Array): Raster {
  const checked = withCheckedPixels(bytes);
  const { width, height, channels, depth, data, palette, transparency } = decoding(() => decode(checked));
  return {
    width,
    height,
    channels,
    depth,
    samples: depth < 8 ? unpackBits(data as Uint8Array, width, height, depth) : (data as Raster["samples"]),
    // A true-colour file may carry a palette too, as a mere suggestion.
    ...(palette &&
      channels === 1 && { palette: Uint8Array.from(palette.flatMap(([r, g, b, a = 255]) => [r, g, b, a])) }),
    ...(transparency && { transparentColour: Array.from(transparency) }),
  };
}

/**
 * The same image with its pixels already unpacked, and only the chunks that give them meaning. Left to itself,
 * the decoder unpacks without a limit, and fills in missing rows with black.
 */
function withCheckedPixels(bytes: Uint8Array): Uint8Array {
  const size = unpackedSize(bytes);
  const fields = fieldsOf(bytes, false);
  const kept = [bytes.subarray(0, HEADER_END)];
  const packed: Uint8Array[] = [];
  let at = HEADER_END;
  for (; !hasMagic(bytes, "IEND", at + 4); at += 12 + fields.u32(at)) {
    const chunk = fields.part(at, 12 + fields.u32(at));
    if (hasMagic(chunk, "IDAT", 4)) packed.push(chunk.subarray(8, -4));
    else if (hasMagic(chunk, "PLTE", 4) || hasMagic(chunk, "tRNS", 4)) kept.push(chunk);
  }
  if (size > BEST_RATIO * bytes.length) throw cutShort();
  const rows = inflate(joinBytes(packed), size);
  if (rows.length < size) throw cutShort();
  const stored = store(rows);
  const start = Uint8Array.from("\0\0\0\0IDAT", (character) => character.charCodeAt(0));
  new DataView(start.buffer).setUint32(0, stored.length);
  const unreadChecksum = new Uint8Array(4);
  return joinBytes([...kept, start, stored, unreadChecksum, fields.part(at, 12)]);
}

function unpackedSize(bytes: Uint8Array): number {
  const header = fieldsOf(bytes, false);
  const [width, height, depth, interlaced] = [header.u32(16), header.u32(20), header.u8(24), header.u8(28)];
  const channels = CHANNELS_BY_COLOUR_TYPE[header.u8(25)];
  if (
    !isPng(bytes) ||
    !hasMagic(bytes, "IHDR", 12) ||
    !channels ||
    ![1, 2, 4, 8, 16].includes(depth) ||
    (depth < 8 && channels > 1)
  ) {
    throw damaged("its header is damaged");
  }
  checkGrid(width, height);
  if (interlaced && depth < 8) {
    throw unsupported(
      `an interlaced PNG of ${depth}-bit samples cannot be read`,
      "Save it without interlacing.",
    );
  }
  return (interlaced ? ADAM7 : [[0, 0, 1, 1]]).reduce((sum, [x, y, across, down]) => {
    const rowBytes = Math.ceil((Math.ceil((width - x) / across) * channels * depth) / 8);
    return rowBytes > 0 ? sum + (1 + rowBytes) * Math.ceil((height - y) / down) : sum;
  }, 0);
}
