import type { Outlines } from "../../labels/index.js";
import type { Region } from "../../regions/index.js";
import type { Recording } from "../../thermal/index.js";
import type { JournalLine, Outputs } from "../journal.js";
import type { Stamp } from "../stamps.js";

interface Place extends JournalLine {
  /** The input's path below its input folder. */
  readonly file: string;
  /** From 0. A fault of the whole file is at frame 0. */
  readonly frame: number;
  /** How many frames the file has, if it could be opened. */
  readonly frames?: number;
  /** In a finished run: the file's place among all the inputs, by which shards are merged. */
  readonly order?: number;
}

/** What a run found in one frame. */
export interface FrameResult
  extends Place,
    Pick<Recording, "width" | "height" | "camera" | "gps" | "basis" | "settings"> {
  /** The name of its mask and overlay, without folder or extension. */
  readonly name: string;
  readonly regions: readonly Region[];
  /** Absent where the mask is the user's. */
  readonly confidence?: number;
  /** Whether the user's correction took the place of the prediction. */
  readonly corrected: boolean;
  /** Pixels of the frame that were held at the camera's limit. */
  readonly clipped?: number;
  /** Every frame repeats those of its file, since any one may be the only frame with a result. */
  readonly warnings?: readonly string[];
  /** The frame's outlines, when a COCO file is to be made of them. */
  readonly outlines?: Outlines;
  readonly origin: Origin;
  /** The stamps of the files written for this frame, by name. */
  readonly outputs: Outputs;
}

/** All that a result depends on. It is reused only while this stays the same. */
export interface Origin {
  /** Of the software's version, the model and the settings. */
  readonly recipe: Stamp;
  /** Of the way in which its labels' colours were turned into classes. */
  readonly legend?: Stamp;
  /** The image, and its labels if it has any. */
  readonly sources: readonly Source[];
}

/** A file's absolute path and its `fileVersion`. */
export type Source = readonly [path: string, version: string];

/** A frame without a result. One that `failed` makes the exit code 1; one that was `skipped` does not. */
export interface FrameProblem extends Place {
  readonly kind: "failed" | "skipped";
  readonly code: string;
  readonly reason: string;
  readonly remedy: string;
}

export type Entry = FrameResult | FrameProblem;

export function isEntry(line: JournalLine): line is Entry {
  return "file" in line;
}

export function isResult(line: JournalLine): line is FrameResult {
  return "regions" in line;
}
