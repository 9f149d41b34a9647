import { checkGrid } from "../faults.js";
import { fieldsOf } from "../fields.js";

/** Ways of packing pixels. */
export const [PLAIN, BIT_FIELDS] = [0, 3];

/** What a BMP says of its pixels, with their number checked. */
export function bmpLayout(bytes: Uint8Array) {
  const fields = fieldsOf(bytes);
  const [width, height] = [fields.i32(18), Math.abs(fields.i32(22))];
  checkGrid(width, height);
  return { width, height, depth: fields.u16(28), packing: fields.u32(30) };
}
