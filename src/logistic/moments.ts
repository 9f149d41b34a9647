import { withScratch } from "../kernels/memory.js";
import type { PendingDesign } from "./load-design.js";
import { countParts, forEachPart } from "./row-parts.js";
import { addScaled, zeros } from "./vectors.js";

export interface Moments {
  /** Σᵢ wᵢ·zᵢⱼ */
  readonly sums: Float64Array;
  /** Σᵢ wᵢ·zᵢⱼ² */
  readonly squares: Float64Array;
}

/** The weighted moments of the standardised columns, or an estimate from the rows whose numbers `step` divides. */
export function columnMoments(pending: PendingDesign, weights: Float64Array, step = 1): Moments {
  const { columns, pointer } = pending.design;
  // The sums and then the squares, each with room for a last pair.
  const half = columns + 1;
  const total = zeros(2 * half);
  withScratch(() => {
    const parts = Array.from({ length: countParts(pending.design, step) }, () => zeros(2 * half));
    forEachPart(pending, parts.length, ({ addColumnMoments }, from, to, part) => {
      const sums = parts[part].byteOffset;
      addColumnMoments(
        pointer,
        weights.byteOffset,
        step * Math.ceil(from / step),
        to,
        step,
        sums,
        sums + 8 * half,
      );
    });
    for (const part of parts) addScaled(total, step, part);
  });
  return { sums: total.subarray(0, columns), squares: total.subarray(half, half + columns) };
}
