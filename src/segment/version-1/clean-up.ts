// Steps that version 1 tried on every model. Each earned under 0.01 IoU, so training no longer chooses them.
import { countPixels, type LabelMap, paintRuns, runsByClass } from "../../labels/index.js";
import { connectedParts, holesOf } from "../../regions/index.js";

export interface CleanUp {
  /** A part of a class that is smaller than this share of its largest part becomes background. */
  readonly leastPart?: number;
  /** A hole in a class that is smaller than this share of its largest part is filled. */
  readonly largestHole?: number;
}

/** In place. */
export function cleanUp(mask: LabelMap, { leastPart = 0, largestHole = 0 }: CleanUp): void {
  if (leastPart === 0 && largestHole === 0) return;
  for (const [index, runs] of runsByClass(mask).entries()) {
    if (index === 0) continue;
    const parts = connectedParts(runs);
    const largest = parts.reduce((most, part) => Math.max(most, countPixels(part)), 0);
    for (const hole of largestHole > 0 ? holesOf(runs, mask) : []) {
      const empty = hole.every(
        ({ y, start, end }) =>
          !mask.indexes
            .subarray(y * mask.width + start, y * mask.width + end)
            .some((other) => other !== 0 && other !== index),
      );
      if (empty && countPixels(hole) < largestHole * largest) paintRuns(mask, hole, index);
    }
    for (const part of parts) if (countPixels(part) < leastPart * largest) paintRuns(mask, part, 0);
  }
}
