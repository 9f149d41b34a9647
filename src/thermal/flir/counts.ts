import { checkGrid, damaged } from "../faults.js";
import { fieldsOf, hasMagic, numbersAt } from "../fields.js";
import type { BlockRecord } from "./block.js";

const PIXELS_AT = 32;
const PLAIN_BIG_ENDIAN = 1;
const PLAIN_LITTLE_ENDIAN = 2;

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
  if (record.subtype === PLAIN_BIG_ENDIAN || record.subtype === PLAIN_LITTLE_ENDIAN) {
    return numbersAt(
      fieldsOf(pixels, record.subtype === PLAIN_LITTLE_ENDIAN),
      Uint16Array,
      0,
      width * height,
    );
  }
  if (hasMagic(pixels, "\xff\xd8\xff")) {
    return (await import("../codecs/jpeg-ls.js")).decodeJpegLs(pixels, width, height);
  }
  throw damaged("its pixels are packed in an unknown way");
}

async function pngCounts(png: Uint8Array, record: BlockRecord): Promise<Uint16Array> {
  const { width, height, channels, samples } = (await import("../codecs/png-decoder.js")).readPng(png);
  const grid = gridOf(record);
  if (width !== grid.width || height !== grid.height || channels !== 1 || samples instanceof Uint8Array) {
    throw damaged("its packed pixels do not match its stated size");
  }
  // The samples follow the record's byte order, against the PNG standard.
  if (record.littleEndian)
    for (let i = 0; i < samples.length; i++) samples[i] = (samples[i] << 8) | (samples[i] >> 8);
  return samples;
}
