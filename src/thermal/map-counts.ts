import { kernels } from "../kernels/instance.js";
import { allocateArray, withScratch } from "../kernels/memory.js";

/** Pixels looked up at a time: a multiple of 8, and few enough to stay in the cache. */
const PIECE = 8192;

/**
 * `convert(count)` for every pixel. A frame has far fewer different counts than pixels, so a table is made first.
 * With plain loops in place of the kernels, a 640 × 480 frame took 1.3 ms and not 0.4.
 */
export function mapCounts(counts: Uint16Array, convert: (count: number) => number): Float32Array {
  const values = new Float32Array(counts.length);
  withScratch(() => {
    const stored = allocateArray(Uint16Array, 8 * Math.ceil(counts.length / 8));
    stored.set(counts);
    stored.fill(counts[0], counts.length);
    const range = kernels().countRange(stored.byteOffset, stored.length);
    const [least, most] = [range & 0xffff, range >>> 16];
    const table = allocateArray(Float32Array, most - least + 1);
    for (let i = 0; i < table.length; i++) table[i] = convert(least + i);

    const piece = allocateArray(Float32Array, PIECE);
    for (let start = 0; start < counts.length; start += PIECE) {
      const length = Math.min(PIECE, counts.length - start);
      kernels().lookUpCounts(
        piece.byteOffset,
        stored.byteOffset + 2 * start,
        length,
        table.byteOffset,
        least,
      );
      values.set(piece.subarray(0, length), start);
    }
  });
  return values;
}
