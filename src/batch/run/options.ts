import type { Segmenter } from "../../segment/index.js";
import type { Find } from "../../segment/unsupervised/find-choices.js";
import type { ReadOptions } from "../../thermal/index.js";
import type { FrameProgress } from "../for-each-frame.js";
import type { Shard } from "../inputs/shards.js";
import type { OutputKind } from "../results/result-layout.js";
import type { BatchMeasureOptions } from "../results/run-record.js";

/** What `segmentFolder` and `measureFolder` share. */
export interface BatchOptions {
  /** The folder for the results. A second run there does only what has changed or was left undone. */
  readonly out: string;
  /** Default: overlays, table and report, and masks when segmenting. */
  readonly outputs?: readonly OutputKind[];
  readonly read?: ReadOptions;
  readonly measure?: BatchMeasureOptions;
  /** A sentence about the inputs, for the top of the report. */
  readonly note?: string;
  readonly shard?: Shard;
  /** Default: one for each core, and none for a handful of frames. Results never depend on it. */
  readonly workers?: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: FrameProgress) => void;
  /** Hears what the user should know of the inputs and the labels, as sentences. */
  readonly onNote?: (note: string) => void;
}

export interface SegmentFolderOptions extends BatchOptions {
  /** A model, or the path of its file. */
  readonly model?: Segmenter | string;
  /** What to look for without a model. Default `warm`. */
  readonly find?: Find;
  /** A folder of labels that replace the predicted masks. */
  readonly corrections?: string;
}

export interface MeasureFolderOptions extends BatchOptions {
  /** A folder of masks, a COCO file, or one mask for every frame. */
  readonly labels?: string;
}

export interface RunOptions extends SegmentFolderOptions, MeasureFolderOptions {
  readonly command: "segment" | "measure";
}
