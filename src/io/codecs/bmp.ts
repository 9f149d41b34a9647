import { decode } from "bmp-ts";
import { Buffer } from "buffer/index.js";
import { cutShort, damaged, decoding, unsupported } from "../faults.js";
import { fieldsOf } from "../fields.js";
import type { Raster } from "../raster.js";
import { BIT_FIELDS, bmpLayout, PLAIN } from "./bmp-layout.js";

const HEADER_SIZE_AT = 14;
const MASKS_AT = [54, 58, 62];
const SHORT_HEADER = 40;

type NodeBuffer = Parameters<typeof decode>[0];

export function decodeBmp(bytes: Uint8Array): Raster {
  const { depth, packing } = bmpLayout(bytes);
  checkPacking(bytes, packing);
  const file = Buffer.from(bytes);
  // The masks in a long header mean nothing for plain pixels, and are often 0. The library would apply them.
  if (packing === PLAIN && depth > 8) file[HEADER_SIZE_AT] = SHORT_HEADER;
  const { width, height, data } = decoding(() => decode(file as unknown as NodeBuffer, { toRGBA: true }));
  const samples = new Uint8Array(data.buffer, data.byteOffset, data.length);
  // The library leaves alpha at 0 where the file has none.
  for (let at = 3; at < samples.length; at += 4) samples[at] = 255;
  return { width, height, channels: 4, depth: 8, samples };
}

/** The library would make a picture of any packing and any masks, and fill in runs that are cut off. */
function checkPacking(bytes: Uint8Array, packing: number): void {
  const fields = fieldsOf(bytes);

  if (packing > BIT_FIELDS)
    throw unsupported("this BMP is packed in a way that cannot be read", "Save it as PNG.");
  if (packing === BIT_FIELDS) {
    const [red, green, blue] = MASKS_AT.map(fields.u32);
    if (!(red && green && blue) || red & green || (red | green) & blue)
      throw damaged("its header is damaged");
  } else if (packing !== PLAIN && fields.u32(10) + fields.u32(34) > bytes.length) {
    throw cutShort();
  }
}
