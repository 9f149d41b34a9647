import type { Blackbody, Threshold } from "../../regions/index.js";
import type { Find, Segmenter } from "../../segment/index.js";
import type { ReadOptions } from "../../thermal/index.js";
import type { FieldLogOptions } from "../field-log/index.js";
import type { Shard } from "../inputs/shards.js";
import type { FolderOptions } from "../results/result-folder.js";
import type { OutputKind } from "../results/result-layout.js";
import type { BatchMeasureOptions, Presentation } from "../results/run-record.js";
import type { FrameProgress } from "../workers/for-each-frame.js";

/** What `segmentFolder` and `measureFolder` share. */
export interface BatchOptions extends FolderOptions, Threshold, FieldLogOptions, Presentation {
  /** Default: overlays, table and report, and masks when segmenting. */
  readonly outputs?: readonly OutputKind[];
  /** Drawn regions: one file for all frames, or a folder with one for each image. */
  readonly rois?: string;
  /** The property that names a GeoJSON feature. */
  readonly roiName?: string;
  /** One of the drawn regions, whose known temperature corrects each frame. */
  readonly blackbody?: Blackbody;
  readonly read?: ReadOptions;
  readonly measure?: BatchMeasureOptions;
  readonly shard?: Shard;
  /** Default: one for each core, and none for a handful of frames. Results never depend on it. */
  readonly workers?: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: FrameProgress) => void;
  /** Hears what the user should know of the inputs, the labels and the field log, as sentences. */
  readonly onNote?: (note: string) => void;
}

export interface SegmentFolderOptions extends BatchOptions {
  /** A model, or the path of its file. */
  readonly model?: Segmenter | string;
  /** The folder of pretrained weights, for a model that needs them. They are never downloaded from here. */
  readonly models?: string;
  /** What to look for without a model. Default: `warm`, unless there is a threshold or a drawn region. */
  readonly find?: Find;
  /** A folder of labels, whose painted pixels are laid over the predicted masks. */
  readonly corrections?: string;
}

export interface MeasureFolderOptions extends BatchOptions {
  /** A folder of masks, a COCO file, or one mask for every frame. */
  readonly labels?: string;
}

export interface RunOptions extends SegmentFolderOptions, MeasureFolderOptions {
  readonly command: "segment" | "measure";
}
