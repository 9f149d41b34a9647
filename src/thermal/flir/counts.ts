import { once } from "../../core/once.js";
import { readPng } from "../../io/codecs/png-decoder.js";
import { checkGrid, damaged } from "../../io/faults.js";
import { fieldsOf, hasMagic, numbersAt, swapBytes } from "../../io/fields.js";
import type { BlockRecord } from "./block.js";

const loadJpegLs = once(() => import("../../io/codecs/jpeg-ls.js"));

const PIXELS_AT = 32;
/** Depth and colour type, in a PNG's header. */
const PNG_LAYOUT_AT = 24;
const GREY_16 = 0x1000;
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
    return (await loadJpegLs()).decodeJpegLs(pixels, width, height);
  }
  throw damaged("its pixels are packed in an unknown way");
}

/** The samples follow the record's byte order, against the PNG standard. */
function pngCounts(png: Uint8Array, record: BlockRecord): Uint16Array {
  const header = fieldsOf(png, false);
  const { width, height } = gridOf(record);
  if (header.u32(16) !== width || header.u32(20) !== height || header.u16(PNG_LAYOUT_AT) !== GREY_16) {
    throw damaged("its packed pixels do not match its stated size");
  }
  const counts = readPng(png).samples as Uint16Array;
  if (record.littleEndian) swapBytes(new Uint8Array(counts.buffer, counts.byteOffset, counts.byteLength), 2);
  return counts;
}
