import { damaged } from "../../faults.js";

const [CLEAR, END, FIRST_CODE, CODES] = [256, 257, 258, 4096];

/**
 * Unpacks at most `size` bytes of TIFF's LZW (TIFF 6.0, section 13). Written here because geotiff's decoder and
 * both builds of lzw-tiff-decoder can loop for ever on damaged data, utif2's accepts impossible codes, and
 * `tiff` does not export its own.
 *
 * A code's string has already been written once, so the table needs only where each string starts: string n is
 * the output from starts[n] to starts[n + 1], and one byte more.
 */
export function unpackLzw(packed: Uint8Array, size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  const starts = new Int32Array(CODES + 1);
  let filled = 0;
  let next = FIRST_CODE;
  let width = 9;
  let held = 0;
  let heldBits = 0;
  for (let at = 0; at < packed.length && filled < size; at++) {
    held = (held << 8) | packed[at];
    heldBits += 8;
    if (heldBits < width) continue;
    heldBits -= width;
    const code = (held >> heldBits) & ((1 << width) - 1);
    if (code === END) break;
    if (code === CLEAR) {
      next = FIRST_CODE;
      width = 9;
      continue;
    }
    if (code >= next) throw damaged("its packed data is damaged");
    if (next <= CODES) starts[next++] = filled;
    if (code < CLEAR) bytes[filled++] = code;
    else for (let from = starts[code]; from <= starts[code + 1]; from++) bytes[filled++] = bytes[from];
    if (next === 1 << width && width < 12) width++;
  }
  return bytes.subarray(0, filled);
}
