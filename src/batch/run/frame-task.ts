import type { Legend } from "../../labels/index.js";
import type { Segmenter } from "../../segment/index.js";
import type { InputFile } from "../inputs/input-names.js";
import type { LabelFile } from "../labels/match-labels.js";
import type { Entry, Origin } from "../results/entries.js";
import type { RunRecord } from "../results/run-record.js";

/** All that a worker is told once, as plain data. */
export interface FrameSetup {
  readonly run: RunRecord;
  readonly out: string;
  readonly model?: Segmenter;
  /** How to read the masks or the corrections, and where their classes go among the run's. */
  readonly labels?: { readonly legend: Legend; readonly indexes: readonly number[] };
  /** Whether a table that is no matrix of temperatures is somebody's notes, and not a fault. */
  readonly skipsNotes: boolean;
}

export interface Job {
  readonly frame: number;
  readonly label?: LabelFile;
  readonly origin: Origin;
}

/** Some frames of one file. With none, it only asks how many the file has. */
export interface FrameTask {
  readonly input: InputFile;
  readonly jobs: readonly Job[];
}

export interface TaskOutcome {
  /** Absent if the file could not be opened. */
  readonly frames?: number;
  readonly entries: Entry[];
}
