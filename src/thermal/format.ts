import type { ByteSource } from "../io/byte-source.js";
import type { Frame } from "./frame.js";
import type { ReadOptions } from "./read-options.js";
import type { Recording } from "./recording.js";
import type { Settings } from "./settings.js";

/** A file that is being opened. */
export interface ThermalFile extends ByteSource {
  /** All of it, read once however many formats ask. */
  whole(): Promise<Uint8Array>;
}

export type FrameData = Pick<Frame, "values" | "clipped" | "time">;

/** What a format finds in a file. It holds degrees if, and only if, it has a `basis`. */
export interface Contents
  extends Pick<Recording, "width" | "height" | "basis" | "palette" | "camera" | "time" | "gps"> {
  /** Default 1. */
  readonly frames?: number;
  readonly picture?: boolean;
  /** As the file has them. */
  readonly settings?: Settings;
  /** Whether `read` can apply other settings. */
  readonly adjustable?: boolean;
  readonly warnings?: readonly string[];
  /** Gives values that the caller may keep and change. */
  read(index: number, overrides: Settings): FrameData | Promise<FrameData>;
}

/** One kind of file. To add a camera, write one of these and list it in formats/index.ts. */
export interface Format {
  readonly name: string;
  /** Completes "this seems to be …". */
  readonly description: string;
  /** Usual ones, for finding files in a folder. They play no part in reading. */
  readonly extensions: readonly string[];
  /** Whether a file that starts with these bytes could be of this format. */
  recognises(head: Uint8Array): boolean;
  /** Undefined passes the file on to the next format, for those that start alike. */
  open(file: ThermalFile, options: ReadOptions): Promise<Contents | undefined>;
}
