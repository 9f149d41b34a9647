import { type LabelImage, readLabelImage } from "./label-image.js";
import type { Size } from "./label-map.js";
import { type LabelMap, UNLABELLED } from "./label-map.js";
import { BLACK, type Paint } from "./paint.js";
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

/** Object numbers, and which code is which. `null` is an unlabelled pixel. */
export interface PackedInstances extends Size {
  readonly runs: Uint16Array;
  readonly numbers: ReadonlyMap<number, number | null>;
}

export function packInstances(bytes: Uint8Array, name?: string): PackedInstances {
  return numberInstances(readLabelImage(bytes, name));
}

export function numberInstances({
  width,
  height,
  runs,
  paints,
  coloured,
}: Omit<LabelImage, "codes">): PackedInstances {
  const byColor = new Map<Paint, number>([[BLACK, 0]]);
  const numberOf = (code: number, paint: Paint) => {
    if (!coloured) return code;
    if (!byColor.has(paint)) byColor.set(paint, byColor.size);
    return byColor.get(paint) ?? 0;
  };
  const numbers = new Map(
    Array.from(paints, ([code, paint]) => [code, paint === null ? null : numberOf(code, paint)]),
  );
  return { width, height, runs, numbers };
}

export function unpackInstances({ width, height, runs, numbers }: PackedInstances): LabelMap {
  const indexes = new Uint8Array(width * height);
  const objects = new Uint16Array(width * height);
  for (let run = 0, start = 0; run < runs.length; start += runs[run + 1], run += 2) {
    const number = numbers.get(runs[run]) ?? null;
    indexes.fill(number === null ? UNLABELLED : Math.min(number, 1), start, start + runs[run + 1]);
    objects.fill(number ?? 0, start, start + runs[run + 1]);
  }
  return { width, height, indexes, objects };
}
