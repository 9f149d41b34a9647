import { crc32, deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect } from "vitest";

/** A label map from rows of digits, with a dot for an unlabelled pixel. */
export function mapOf(...rows) {
  const indexes = Uint8Array.from(rows.join(""), (digit) => (digit === "." ? 255 : Number(digit)));
  return { width: rows[0].length, height: rows.length, indexes };
}

export function rowsOf({ width, indexes }) {
  const digits = Array.from(indexes, (index) => (index === 255 ? "." : index)).join("");
  return digits.match(new RegExp(`.{${width}}`, "g"));
}

export const anyMap = (index) =>
  fc
    .tuple(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 12 }))
    .chain(([width, height]) =>
      fc
        .array(index, { minLength: width * height, maxLength: width * height })
        .map((indexes) => ({ width, height, indexes: Uint8Array.from(indexes) })),
    );

export const withCode = (code) => expect.objectContaining({ code });

/** Writes a PNG straight from the specification, so that no test leans on the encoder under test. */
export function pngOf(pixels, { depth = 8, palette = undefined, transparency = undefined } = {}) {
  const channels = [pixels[0][0]].flat().length;
  const header = Buffer.from([
    0,
    0,
    0,
    0,
    0,
    0,
    0,
    0,
    depth,
    palette ? 3 : [0, 4, 2, 6][channels - 1],
    0,
    0,
    0,
  ]);
  header.writeUInt32BE(pixels[0].length, 0);
  header.writeUInt32BE(pixels.length, 4);
  const rows = pixels.flatMap((row) => {
    const bits = row
      .flat()
      .map((sample) => sample.toString(2).padStart(depth, "0"))
      .join("");
    return [0, ...bits.match(/.{1,8}/g).map((byte) => Number.parseInt(byte.padEnd(8, "0"), 2))];
  });
  const chunks = {
    IHDR: header,
    PLTE: palette?.flat(),
    tRNS: transparency,
    IDAT: deflateSync(Buffer.from(rows)),
    IEND: [],
  };
  const parts = Object.entries(chunks).flatMap(([type, data]) => {
    if (!data) return [];
    const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), Buffer.from(data), Buffer.alloc(4)]);
    chunk.writeUInt32BE(data.length, 0);
    chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
    return [chunk];
  });
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...parts]);
}
