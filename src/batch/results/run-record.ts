import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/input-error.js";
import type { ClassNames } from "../../labels/index.js";
import type { Blackbody, MeasureOptions } from "../../regions/index.js";
import type { Find } from "../../segment/unsupervised/find-choices.js";
import type { PaletteName, ReadOptions } from "../../thermal/index.js";
import type { Stamp } from "../files/stamps.js";
import type { Shard } from "../inputs/shards.js";
import { holdsResults } from "../inputs/walk.js";
import { type OutputKind, RESULT_FILES } from "./result-layout.js";

export const RUN_FORMAT = "thermologit-run";

export interface BatchMeasureOptions
  extends Omit<MeasureOptions, "classes" | "rois" | "classFrames" | "roiFrames" | "pixelArea"> {
  /** By the name of a class or a drawn region, or by a class's number, the emissivity at which it is measured. */
  readonly classEmissivity?: Readonly<Record<string, number>>;
}

/** How a run's pictures and its report look. */
export interface Presentation {
  /** The values at the two ends of every overlay's colour bar, in °C. Default: each frame's own. */
  readonly span?: readonly [min: number, max: number];
  /** The colours of the overlays. Default `iron`. */
  readonly palette?: PaletteName;
  /** Of the report. */
  readonly title?: string;
  /** A sentence about the inputs, for the top of the report. */
  readonly note?: string;
}

/** How a folder's results were made. It is written last, as `run.json`, so only a finished run has it. */
export interface RunRecord extends Presentation {
  readonly format: typeof RUN_FORMAT;
  /** Of the software. */
  readonly version: string;
  readonly command: "segment" | "measure";
  readonly model?: { readonly sha256: string; readonly heldOutIoU: number | null };
  /** What is looked for when there is no model. */
  readonly find?: Find;
  readonly classes: ClassNames;
  readonly read: ReadOptions;
  readonly measure: BatchMeasureOptions;
  readonly outputs: readonly OutputKind[];
  /** Whether the user's corrections were looked for. */
  readonly corrections?: boolean;
  /** Whether there are drawn regions. */
  readonly rois?: true;
  readonly roiName?: string;
  readonly blackbody?: Blackbody;
  /** The columns that a field log or a name pattern adds to the table. */
  readonly fields?: readonly string[];
  readonly shard?: Shard & { readonly inputs: Stamp };
}

export function readRunRecord(folder: string): RunRecord {
  const path = join(folder, RESULT_FILES.run);
  const started = holdsResults(folder);
  if (started && existsSync(path)) return JSON.parse(readFileSync(path, "utf8"));
  throw new InputError("unfinished-run", {
    at: { file: folder },
    problem: started ? "the run that writes this folder has not finished" : "this is not a folder of results",
    remedy: started
      ? "Run its command again, which resumes it."
      : `Give a folder that \`segment\` or \`measure\` wrote, copied whole with its hidden .thermologit folder.`,
  });
}
