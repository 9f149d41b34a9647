import { connectedParts } from "../../regions/components.js";
import { type Runs, runsByClass } from "../../regions/runs.js";
import type { Raster } from "./cells.js";

/**
 * Where a threshold says that the region is, cell by cell. A pixel's *share* is (value − base)/height:
 * near 0 in the background, near 1 in the region, and ½ on its outline.
 */
export interface Prospect {
  readonly base: Float32Array;
  /** 0 in a cell that is not near the region. */
  readonly height: Float32Array;
  /** From 0 to 1: how far the region stands out from the unevenness of its background. */
  readonly clarity: number;
  /** An island or a hole of fewer pixels than this is noise along the outline. */
  readonly speckPixels: number;
}

/** The connected groups of cells above `limit`. */
export function groupsAbove({ width, height, values }: Raster, limit: number): Runs[] {
  const indexes = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++) indexes[i] = values[i] > limit ? 1 : 0;
  return connectedParts(runsByClass({ width, height, indexes })[1] ?? []);
}

export function highestIn(group: Runs, { width, values }: Raster): number {
  let highest = -Infinity;
  for (const { y, start, end } of group) {
    for (let at = y * width + start; at < y * width + end; at++)
      if (values[at] > highest) highest = values[at];
  }
  return highest;
}

/** ½ where the contrast is five times the unevenness. */
export function clarityOf(contrast: number, unevenness: number): number {
  return contrast / (contrast + 5 * unevenness);
}
