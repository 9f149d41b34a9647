import type { LabelMap } from "../labels/label-map.js";

/** What the segmenter says of one frame. */
export interface Segmentation {
  /** At the frame's full size. */
  readonly mask: LabelMap;
  /** From 0 (check this mask first) to 1. */
  readonly confidence: number;
  /** On request: one row-major plane for each class, at the frame's full size. */
  readonly probabilities?: readonly Float32Array[];
}

export interface SegmentOptions {
  /** Also return each pixel's probabilities. Default false. */
  readonly probabilities?: boolean;
}
