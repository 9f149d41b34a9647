import type { ClassNames, Legend } from "../../labels/index.js";
import type { PackedLabels } from "../../labels/packed-labels.js";
import type { MeasureOptions } from "../../regions/index.js";
import type { Segmenter } from "../../segment/index.js";
import type { Find } from "../../segment/unsupervised/find-choices.js";
import type { ReadOptions } from "../../thermal/index.js";
import type { InputFile } from "../inputs/input-names.js";
import type { LabelFile } from "../labels/match-labels.js";
import type { OutputFolder } from "../output-folder.js";
import type { Entry, Origin } from "../results/entries.js";
import type { OutputKind } from "../results/result-layout.js";
import type { Fault } from "../threads/faults.js";

export interface BatchMeasureOptions extends Omit<MeasureOptions, "classes" | "classFrames"> {
  /** By class name or number, the emissivity at which that class is measured. */
  readonly classEmissivity?: Readonly<Record<string, number>>;
}

/** What a run does to each frame. It is recorded with the results. */
export interface RunSettings {
  readonly command: "segment" | "measure";
  /** What is looked for when there is no model. */
  readonly find?: Find;
  readonly classes: ClassNames;
  readonly read: ReadOptions;
  readonly measure: BatchMeasureOptions;
  readonly outputs: readonly OutputKind[];
}

/** All that a worker is told once, as plain data. */
export interface FrameSetup extends RunSettings {
  readonly model?: Segmenter;
  /** How to read the masks or the corrections, and where their classes go among `classes`. */
  readonly labels?: { readonly legend: Legend; readonly indexes: readonly number[] };
  readonly folder: OutputFolder;
  /** Whether a table that is no matrix of temperatures is somebody's notes, and not a fault. */
  readonly skipsNotes: boolean;
}

export interface Job {
  readonly frame: number;
  readonly label?: LabelFile;
  /** The label's PNG, if it is decoded already. */
  readonly packed?: PackedLabels;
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
  /** A fault that would strike every other frame too, such as a full disk. It ends the run. */
  readonly fatal?: Fault;
}
