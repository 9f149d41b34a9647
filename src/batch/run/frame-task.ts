import type { Legend } from "../../labels/index.js";
import type { Segmenter } from "../../segment/index.js";
import type { InputFile } from "../inputs/input-names.js";
import type { LabelFile } from "../labels/index.js";
import type { Entry } from "../results/entries.js";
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
