import type { Outlines } from "../../labels/index.js";
import type { Region } from "../../regions/index.js";
import type { ReadOptions, Recording } from "../../thermal/index.js";
import type { JournalLine, Outputs } from "../files/journal.js";
import type { Stamp } from "../files/stamps.js";

interface Place extends JournalLine {
  /** The input's path below its input folder. */
  readonly file: string;
  /** From 0. A fault of the whole file is at frame 0. */
  readonly frame: number;
  /** How many frames the file has, if it could be opened. */
  readonly frames?: number;
  /** In a finished run: the file's place among all the inputs, by which shards are merged. */
  readonly order?: number;
  /** In a finished run: what the field log says of the file. */
  readonly fields?: Readonly<Record<string, string>>;
  readonly origin?: Origin;
}

/** What a run found in one frame. */
export interface FrameResult
  extends Place,
    Pick<Recording, "width" | "height" | "camera" | "gps" | "orientation" | "basis" | "settings"> {
  /** The name of its mask and overlay, without folder or extension. */
  readonly name: string;
  readonly regions: readonly Region[];
  /** Absent where the mask is the user's. */
  readonly confidence?: number;
  /** Whether the confidence is so low that the mask should be checked. */
  readonly doubtful?: boolean;
  /** Whether the user's correction changed or replaced the prediction. */
  readonly corrected: boolean;
  /** Pixels of the frame that were held at the camera's limit. */
  readonly clipped?: number;
  /** Every frame repeats those of its file, since any one may be the only frame with a result. */
  readonly warnings?: readonly string[];
  /** The frame's outlines, when a COCO file is to be made of them. */
  readonly outlines?: Outlines;
  /** A map is a series of its own, so its parts keep the numbers that its GeoJSON has. Its `regions` are in a file. */
  readonly isMap?: true;
  /** From the start of an ordinary video. */
  readonly seconds?: number;
  /** What was added to every pixel, in °C, to make the blackbody read true. */
  readonly blackbodyOffset?: number;
  /** Each region's number in the frame and in the series, as its pictures were last given them. */
  readonly numbers?: readonly (readonly number[])[];
  /** The stamps of the files written for this frame, by name. */
  readonly outputs: Outputs;
}

/** All that a result depends on. It is reused only while this stays the same. */
export interface Origin {
  /** Of the software's version, the model and the settings. */
  readonly recipe: Stamp;
  /** Of the way in which its labels' colours were turned into classes. */
  readonly legend?: Stamp;
  /** The image's own settings, from a field log. */
  readonly read?: ReadOptions;
  /** The image's absolute path and its `fileVersion`. */
  readonly sources: readonly (readonly [path: string, version: string])[];
  /** The files of its mask and its drawn regions, with the stamps of their contents. */
  readonly labels?: readonly (readonly [path: string, stamp: Stamp])[];
}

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
