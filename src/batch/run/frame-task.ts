import type { Legend, Roi } from "../../labels/index.js";
import type { Segmenter } from "../../segment/index.js";
import type { Recording } from "../../thermal/index.js";
import type { InputFile } from "../inputs/input-names.js";
import type { LabelFile } from "../labels/index.js";
import type { Entry, FrameResult } from "../results/entries.js";
import type { RunRecord } from "../results/run-record.js";
import type { DecodedVideo } from "./video-frames.js";

/** All that a worker is told once, as plain data. */
export interface FrameSetup {
  readonly run: RunRecord;
  readonly out: string;
  readonly model?: Segmenter;
  /** The folder of pretrained weights. */
  readonly models?: string;
  /** How to read the masks or the corrections, and where their classes go among the run's. */
  readonly labels?: { readonly legend: Legend; readonly indexes: readonly number[] };
  /** How many cores a map may use for its tiles. */
  readonly coresEach: number;
  /** Whether a table that is no matrix of temperatures is somebody's notes, and not a fault. */
  readonly skipsNotes: boolean;
}

export interface Job {
  readonly frame: number;
  /** Its mask or correction. */
  readonly label?: LabelFile;
  /** Its drawn regions. */
  readonly drawn?: LabelFile;
}

/** Some frames of one file. With none, it only asks how many the file has. */
export interface FrameTask {
  readonly input: InputFile;
  readonly jobs: readonly Job[];
  /** Those frames, if the file is an ordinary video. */
  readonly video?: DecodedVideo;
}

export interface TaskOutcome {
  /** Absent if the file could not be opened. */
  readonly frames?: number;
  readonly entries: Entry[];
}

/** One frame, as it is being worked on. */
export interface FrameContext {
  readonly setup: FrameSetup;
  readonly recording: Recording;
  readonly index: number;
  /** Of its files, without folder or extension. */
  readonly name: string;
  /** Absent if the run has no drawn regions. */
  readonly rois?: readonly Roi[];
  readonly signal?: AbortSignal;
  warn(warning: string): void;
  /** Only a map takes long enough to tell. */
  onProgress(fraction: number): void;
}

/** The part of a result that depends on the frame's pixels. */
export type FrameFindings = Pick<
  FrameResult,
  | "regions"
  | "confidence"
  | "corrected"
  | "clipped"
  | "seconds"
  | "blackbodyOffset"
  | "isMap"
  | "outputs"
  | "outlines"
>;
