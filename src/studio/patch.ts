import { UNLABELLED } from "../labels/label-map.js";

/**
 * A change to a label map, as runs of four numbers: first pixel, length, former class, new class.
 * A stroke, an accepted mask, an undo and a redo are all patches, so two tabs merge pixel by pixel.
 */
export type Patch = readonly number[];

const RUN = 4;

export function patchBetween(before: Uint8Array, after: Uint8Array): Patch {
  const patch: number[] = [];
  for (let start = 0; start < before.length; start++) {
    const from = before[start];
    const to = after[start];
    if (from === to) continue;
    let length = 1;
    while (before[start + length] === from && after[start + length] === to) length++;
    patch.push(start, length, from, to);
    start += length - 1;
  }
  return patch;
}

/**
 * Changes `indexes` in place. A pixel that no longer has its former class is left alone, so that an edit which
 * comes late, or an undo in one tab, does not wipe out what has been painted since.
 */
export function applyPatch(indexes: Uint8Array, patch: Patch, classCount: number): void {
  for (let at = 0; at < patch.length; at += RUN) {
    const [start, length, from, to] = patch.slice(at, at + RUN);
    // An undo may call for a class that has been removed since.
    if (to >= classCount && to !== UNLABELLED) continue;
    for (let pixel = start; pixel < start + length; pixel++) {
      if (indexes[pixel] === from) indexes[pixel] = to;
    }
  }
}

export function invertPatch(patch: Patch): Patch {
  const inverse = [...patch];
  for (let at = 0; at < patch.length; at += RUN) {
    [inverse[at + 2], inverse[at + 3]] = [patch[at + 3], patch[at + 2]];
  }
  return inverse;
}

/** Whether the runs are in order, and lie within `pixels`. */
export function patchFits(patch: Patch, pixels: number): boolean {
  if (patch.length % RUN !== 0) return false;
  let end = 0;
  for (let at = 0; at < patch.length; at += RUN) {
    if (patch[at] < end) return false;
    end = patch[at] + patch[at + 1];
  }
  return end <= pixels;
}
