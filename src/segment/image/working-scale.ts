import type { Size } from "../../labels/index.js";
import type { SpanRule } from "./span.js";

/** How a frame becomes a working image. */
export interface WorkingScale extends SpanRule {
  /** The size of a typical training frame. Version 1 did not record it. */
  readonly frame?: Size;
  /** A frame with fewer or more pixels than these is resized to the nearer number. */
  readonly leastPixels: number;
  readonly mostPixels: number;
  /** In degrees: a frame with a narrower range is not stretched further. 0 where the training frames had none. */
  readonly leastRange: number;
}

export const MOST_PIXELS = 1280 * 1024;

/** By how much a frame's sides are divided. */
export function shrinkFor({ leastPixels, mostPixels }: WorkingScale, { width, height }: Size): number {
  const pixels = Math.max(leastPixels, Math.min(width * height, mostPixels));
  // A frame of a few rows would otherwise become one row of any length.
  return Math.max(Math.sqrt((width * height) / pixels), (4 * Math.max(width, height)) / mostPixels);
}
