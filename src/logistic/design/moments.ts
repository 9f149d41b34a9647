import { withScratch } from "../../kernels/memory.js";
import { addScaled, zeros } from "../vectors.js";
import type { PendingDesign } from "./load.js";
import { countParts, forEachPart } from "./row-parts.js";

export interface Moments {
  /** Σᵢ wᵢ·zᵢⱼ */
  readonly sums: Float64Array;
  /** Σᵢ wᵢ·zᵢⱼ² */
  readonly squares: Float64Array;
  /** Σᵢ wᵢ and Σᵢ wᵢ·⌊log₂|zᵢⱼ|⌋ over the entries that are not 0. Empty unless `withSizes`. */
  readonly counts: Float64Array;
  readonly logs: Float64Array;
}

export interface MomentOptions {
  /** Estimates the moments from the rows whose numbers this divides. Default 1. */
  readonly step?: number;
  readonly withSizes?: boolean;
}

/** The weighted moments of the standardised columns. */
export function columnMoments(
  pending: PendingDesign,
  weights: Float64Array,
  { step = 1, withSizes = false }: MomentOptions = {},
): Moments {
  const { columns, pointer } = pending.design;
  // The kernel writes in pairs.
  const gap = columns + 1;
  const total = zeros((withSizes ? 4 : 2) * gap);
  withScratch(() => {
    const parts = [zeros(total.length)];
    while (parts.length < countParts(pending.design, step)) parts.push(zeros(total.length));
    forEachPart(pending, parts.length, ({ addColumnMoments }, from, to, part) => {
      const first = step * Math.ceil(from / step);
      addColumnMoments(
        pointer,
        weights.byteOffset,
        first,
        to,
        step,
        Number(withSizes),
        parts[part].byteOffset,
        8 * gap,
      );
    });
    for (const part of parts) addScaled(total, step, part);
  });
  const vector = (number: number) => total.subarray(number * gap, number * gap + columns);
  return { sums: vector(0), squares: vector(1), counts: vector(2), logs: vector(3) };
}
