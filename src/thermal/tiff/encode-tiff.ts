import type { Frame } from "../frame.js";

const [ASCII, SHORT, LONG] = [2, 3, 4];
const DIRECTORY_AT = 8;
const FIELDS = 11;
const TEXT_AT = DIRECTORY_AT + 2 + 12 * FIELDS + 4;

/**
 * One uncompressed page of little-endian float32. Written here because geotiff's writer adds map coordinates,
 * and those of utif2 and image-in-browser write only 8-bit pixels.
 */
export function encodeTiff({ width, height, values }: Frame, description: string): Uint8Array {
  const text = new TextEncoder().encode(`${description}\0`);
  const pixelsAt = 4 * Math.ceil((TEXT_AT + text.length) / 4);
  const fields = [
    [256, LONG, 1, width],
    [257, LONG, 1, height],
    [258, SHORT, 1, 32], // bits a sample
    [259, SHORT, 1, 1], // no compression
    [262, SHORT, 1, 1], // black is zero
    [270, ASCII, text.length, TEXT_AT],
    [273, LONG, 1, pixelsAt],
    [277, SHORT, 1, 1], // samples a pixel
    [278, LONG, 1, height], // rows in the one strip
    [279, LONG, 1, values.byteLength],
    [339, SHORT, 1, 3], // floating point
  ];
  const bytes = new Uint8Array(pixelsAt + values.byteLength);
  const view = new DataView(bytes.buffer);
  bytes.set([0x49, 0x49, 42, 0, DIRECTORY_AT, 0, 0, 0, FIELDS]);
  for (const [index, [tag, type, count, value]] of fields.entries()) {
    const at = DIRECTORY_AT + 2 + 12 * index;
    view.setUint16(at, tag, true);
    view.setUint16(at + 2, type, true);
    view.setUint32(at + 4, count, true);
    view.setUint32(at + 8, value, true);
  }
  bytes.set(text, TEXT_AT);
  new Float32Array(bytes.buffer, pixelsAt).set(values);
  return bytes;
}
