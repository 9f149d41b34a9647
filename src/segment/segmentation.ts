import type { LabelMap, Size } from "../labels/index.js";
import type { Embedding } from "./embedding.js";

/** What the segmenter says of one frame. */
export interface Segmentation {
  /** At the frame's full size. It has `objects` if the model learned to part those that touch. */
  readonly mask: LabelMap;
  /** From 0 (check this mask first) to 1. */
  readonly confidence: number;
  /** On request: one row-major plane for each class, at the frame's full size. */
  readonly probabilities?: readonly Float32Array[];
}

export interface SegmentOptions {
  /** Also return each pixel's probabilities. Default false. */
  readonly probabilities?: boolean;
  /** The frame's features from `embedFrame`, for a model that needs the backbone. */
  readonly embedding?: Embedding;
}

/** Every pixel gets `index`: what is said of a frame in which there is nothing to find. */
export function uniformSegmentation(
  { width, height }: Size,
  { index, classes, confidence }: { index: number; classes: number; confidence: number },
  { probabilities }: SegmentOptions,
): Segmentation {
  const planeOf = (k: number) => new Float32Array(width * height).fill(Number(k === index));
  return {
    mask: { width, height, indexes: new Uint8Array(width * height).fill(index) },
    confidence,
    ...(probabilities && { probabilities: Array.from({ length: classes }, (_, k) => planeOf(k)) }),
  };
}
