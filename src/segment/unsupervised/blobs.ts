import { type Runs, runsByClass } from "../../labels/index.js";
import { connectedParts } from "../../regions/index.js";
import { type Canvas, type Plane, valuesOf } from "../image/canvas.js";

/** A connected group of pixels above some level, and the highest value in it. */
export interface Blob {
  readonly runs: Runs;
  readonly peak: number;
}

/** What a method has found. */
export interface Found {
  /** For each pixel, its height over that of its region: 0 in the background, and ½ on the outline. */
  readonly shares: Plane;
  /** How far the region rises, in standard deviations of what is around it. */
  readonly signalToClutter: number;
  /** An island or a hole of fewer pixels than this is noise along the outline. */
  readonly speckPixels: number;
}

export function blobsAbove(canvas: Canvas, plane: Plane, limit: number): Blob[] {
  const { width, height } = canvas;
  const values = valuesOf(canvas, plane);
  const indexes = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++) indexes[i] = values[i] > limit ? 1 : 0;
  return connectedParts(runsByClass({ width, height, indexes })[1] ?? []).map((runs) => {
    let peak = limit;
    for (const { y, start, end } of runs) {
      for (let at = y * width + start; at < y * width + end; at++) if (values[at] > peak) peak = values[at];
    }
    return { runs, peak };
  });
}
