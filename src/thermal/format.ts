import type { ByteSource } from "../io/byte-source.js";
import { isJpeg, type JpegLayout } from "../io/codecs/jpeg-segments.js";
import type { Box, Raster, Samples } from "../io/raster.js";
import type { Frame } from "./frame.js";
import type { ReadOptions } from "./read-options.js";
import type { Recording, RecordingFacts } from "./recording.js";
import type { Settings } from "./settings.js";
import type { NumberNotes } from "./units.js";

/** A file that is being opened. However many formats ask, it is read once. */
export interface ThermalFile extends ByteSource {
  whole(): Promise<Uint8Array>;
  /** Its segments, if it starts as a JPEG. */
  jpeg(): Promise<JpegLayout>;
}

export type FrameData = Pick<Frame, "values" | "clipped" | "limits" | "time" | "seconds">;

/** What a format finds in a file. It holds degrees if, and only if, it has a `basis`. */
export interface Contents extends Partial<Omit<RecordingFacts, "format" | "unit">>, Pick<Recording, "photo"> {
  readonly width: number;
  readonly height: number;
  /** The options that took effect, besides the settings of an `adjustable` file. Any other is refused. */
  readonly applied?: readonly (keyof ReadOptions)[];
  /** Gives values that the caller may keep and change. */
  read(index: number, overrides: Settings): FrameData | Promise<FrameData>;
  /** For a format that can read a part of its first frame alone. */
  readonly readPart?: (box: Box) => Promise<FrameData>;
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

/** The part of a camera's file that says what its values are. */
export type Radiometry = Omit<Contents, "width" | "height">;

/** For counts that cannot be made degrees. `reason` is a clause, and `remedy` a sentence. */
export function relativeCounts(counts: Uint16Array, reason: string, remedy: string): Radiometry {
  return {
    warnings: [`${reason}, so the values only order the pixels from cold to warm. ${remedy}`],
    read: () => ({ values: new Float32Array(counts) }),
  };
}

/** Undefined if the bytes are no JPEG, as where a camera has room for a photo but took none. */
export function jpegPhoto(bytes: Uint8Array | undefined): Contents["photo"] {
  if (!bytes || !isJpeg(bytes)) return undefined;
  return async () => ({ bytes: new Uint8Array(bytes), type: "image/jpeg", extension: "jpg" });
}

/** The images of a format that may hold either numbers or a picture. */
export interface RasterSource extends NumberNotes {
  readonly width: number;
  readonly height: number;
  /** Default 1. */
  readonly frames?: number;
  /** The first frame, or only a part of it if it is a large map. */
  readonly first: Raster<Samples>;
  /** Any frame. Absent if `first` is all that there is. */
  readonly raster?: (index: number) => Promise<Raster<Samples>>;
  readonly part?: (box: Box) => Promise<Raster<Samples>>;
}
