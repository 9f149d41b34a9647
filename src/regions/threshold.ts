import { BACKGROUND, type ClassNames } from "../labels/label-map.js";
import type { Run, Runs } from "../labels/runs.js";
import type { Window } from "./statistics.js";

/** In °C, or in the frame's own values if those are relative. With both, the pixels between the two are kept. */
export interface Threshold {
  /** Keep only the pixels that are warmer than this. */
  readonly above?: number;
  /** Keep only the pixels that are colder than this. */
  readonly below?: number;
}

export function hasThreshold({ above, below }: Threshold): boolean {
  return above !== undefined || below !== undefined;
}

/** The classes of a frame that has no regions but what the threshold finds. */
export function thresholdClasses({ above, below }: Threshold): ClassNames {
  if (above !== undefined && below !== undefined) return [BACKGROUND, `between ${above} and ${below}`];
  return [BACKGROUND, above === undefined ? `below ${below}` : `above ${above}`];
}

export function pastThreshold(window: Window, { above = -Infinity, below = Infinity }: Threshold): Runs {
  const { values, width, height } = window;
  // Frames hold float32, in which 30.1 is a hair more than 30.1. Such a pixel is not above 30.1.
  const low = Math.fround(above);
  const high = Math.fround(below);
  const runs: Run[] = [];
  for (let y = 0, row = 0; y < height; y++, row += width) {
    for (let x = 0; x < width; x++) {
      const start = x;
      while (x < width && values[row + x] > low && values[row + x] < high) x++;
      if (x > start) runs.push({ y: window.y + y, start: window.x + start, end: window.x + x });
    }
  }
  return runs;
}
