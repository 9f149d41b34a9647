import { once } from "../../core/once.js";
import { readPng } from "../../io/codecs/png-decoder.js";
import { checkGrid, damaged } from "../../io/faults.js";
import { fieldsOf, hasMagic, numbersAt, swapBytes } from "../../io/fields.js";
import { coloursOf } from "../../io/raster.js";
import { type Contents, jpegPhoto } from "../format.js";
import type { BlockRecord } from "./block.js";

const loadJpegLs = once(() => import("../../io/codecs/jpeg-ls.js"));

/** In the records of both the counts and the photo. */
const PIXELS_AT = 32;
const [PLAIN_BIG_ENDIAN, PLAIN_LITTLE_ENDIAN] = [1, 2];

export function gridOf(record: BlockRecord): { width: number; height: number } {
  const [width, height] = [record.u16(2), record.u16(4)];
  checkGrid(width, height);
  return { width, height };
}

/** The sensor's counts, top row first. They are stored plain, as a PNG or as JPEG-LS. */
export async function readCounts(record: BlockRecord): Promise<Uint16Array> {
  const { width, height } = gridOf(record);
  const pixels = record.bytes.subarray(PIXELS_AT);
  if (hasMagic(pixels, "\x89PNG\r\n")) return pngCounts(pixels, record);
  const plain = fieldsOf(pixels, record.subtype === PLAIN_LITTLE_ENDIAN);
  if (plain.littleEndian || record.subtype === PLAIN_BIG_ENDIAN)
    return numbersAt(plain, Uint16Array, 0, width * height);
  if (hasMagic(pixels, "\xff\xd8\xff")) return (await loadJpegLs()).decodeJpegLs(pixels, width, height);
  throw damaged("its pixels are packed in an unknown way");
}

/** The samples follow the record's byte order, against the PNG standard. */
function pngCounts(png: Uint8Array, record: BlockRecord): Uint16Array {
  const { width, height } = gridOf(record);
  const { samples: counts, ...packed } = readPng(png);
  if (!(counts instanceof Uint16Array) || packed.width !== width || counts.length !== width * height)
    throw damaged("its packed pixels do not match its stated size");
  if (record.littleEndian) swapBytes(new Uint8Array(counts.buffer, counts.byteOffset, counts.byteLength), 2);
  return counts;
}

/** The photo in a record: a JPEG or, from older cameras, a PNG whose channels are Y, Cb and Cr. */
export function flirPhoto(record: Uint8Array | undefined): Contents["photo"] {
  const stored = record?.subarray(PIXELS_AT);
  if (!stored || !hasMagic(stored, "\x89PNG")) return jpegPhoto(stored);
  return async () => {
    const { width, height, bytes, channels } = coloursOf(readPng(stored));
    const rgb = new Uint8ClampedArray(3 * width * height);
    for (let from = 0, to = 0; to < rgb.length; from += channels) {
      // As in JPEG (ITU-T T.871, section 7).
      const [y, blue, red] = [bytes[from], bytes[from + 1] - 128, bytes[from + 2] - 128];
      rgb[to++] = y + 1.402 * red;
      rgb[to++] = y - 0.344 * blue - 0.714 * red;
      rgb[to++] = y + 1.772 * blue;
    }
    const { encodePng } = await import("../../io/codecs/png-encoder.js");
    const png = encodePng({ width, height, channels: 3, samples: new Uint8Array(rgb.buffer) });
    return { bytes: png, type: "image/png", extension: "png" };
  };
}
