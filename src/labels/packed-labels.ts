import type { Size } from "./grid.js";
import { readLabelImage } from "./label-image.js";
import type { LabelMap } from "./label-map.js";
import { hardenEdges } from "./soft-edges.js";
import type { Survey } from "./survey.js";

/** A label PNG that is decoded, in a few kilobytes, and waits only for its folder's classes. */
export interface PackedLabels extends Size {
  readonly survey: Survey;
  /** From `codeRuns`. */
  readonly runs: Uint16Array;
}

export function packLabels(bytes: Uint8Array, name?: string): PackedLabels {
  const { width, height, runs, paints, palette } = hardenEdges(readLabelImage(bytes, name), name);
  return { width, height, runs, survey: { name, paints, palette } };
}

/** `classes` has the class of each code in use. */
export function unpackLabels(
  { width, height, runs }: PackedLabels,
  classes: ReadonlyMap<number, number>,
): LabelMap {
  const indexes = new Uint8Array(width * height);
  for (let run = 0, start = 0; run < runs.length; start += runs[run + 1], run += 2)
    indexes.fill(classes.get(runs[run]) ?? 0, start, start + runs[run + 1]);
  return { width, height, indexes };
}
