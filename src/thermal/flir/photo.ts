import { readPng } from "../../io/codecs/png-decoder.js";
import { hasMagic } from "../../io/fields.js";
import { coloursOf } from "../../io/raster.js";
import { type Contents, jpegPhoto } from "../format.js";

const PHOTO_AT = 32;

/** The photo in a record: a JPEG or, from older cameras, a PNG whose channels are Y, Cb and Cr. */
export function flirPhoto(record: Uint8Array | undefined): Contents["photo"] {
  const stored = record?.subarray(PHOTO_AT);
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
