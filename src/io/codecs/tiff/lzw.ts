import { damaged } from "../../faults.js";

const CLEAR = 256;
const END = 257;
const FIRST_CODE = 258;
const CODES = 4096;

/**
 * Unpacks at most `size` bytes of TIFF's LZW (TIFF 6.0, section 13). Written here because geotiff's decoder and
 * both builds of lzw-tiff-decoder can loop for ever on damaged data, utif2's accepts impossible codes, and
 * `tiff` does not export its own.
 *
 * A code's string has already been written once, so the table needs only where it starts and how long it is. The 256
 * single bytes are put before the output, so that they are copied as all other strings are.
 */
export function unpackLzw(packed: Uint8Array, size: number): Uint8Array {
  // Strings are copied four bytes at a time, and the last may run past the end.
  const bytes = new Uint8Array(CLEAR + size + CODES);
  const words = new DataView(bytes.buffer);
  const starts = new Int32Array(CODES);
  const lengths = new Int32Array(CODES).fill(1, 0, CLEAR);
  for (let code = 0; code < CLEAR; code++) bytes[code] = starts[code] = code;
  let filled = CLEAR;
  let next = FIRST_CODE;
  let width = 9;
  let held = 0;
  let heldBits = 0;
  for (let at = 0; filled < CLEAR + size; ) {
    if (heldBits < width) {
      if (at >= packed.length) break;
      held = (held << 16) | (packed[at] << 8) | (at + 1 < packed.length ? packed[at + 1] : 0);
      heldBits += 16;
      at += 2;
    }
    heldBits -= width;
    const code = (held >> heldBits) & ((1 << width) - 1);
    if (code === END) break;
    if (code === CLEAR) {
      next = FIRST_CODE;
      width = 9;
      continue;
    }
    if (code >= next) throw damaged("its packed data is damaged");
    const from = starts[code];
    const length = lengths[code];
    for (let i = 0; i < length; i += 4) words.setInt32(filled + i, words.getInt32(from + i, true), true);
    // The newest string ends in its own first byte, which was not there to be copied.
    if (code === next - 1) bytes[filled + length - 1] = bytes[from];
    if (next < CODES) {
      starts[next] = filled;
      lengths[next++] = length + 1;
    }
    filled += length;
    if (next === 1 << width && width < 12) width++;
  }
  return bytes.subarray(CLEAR, Math.min(filled, CLEAR + size));
}
