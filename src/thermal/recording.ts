import type { Georeference } from "../io/codecs/tiff/georeference.js";
import type { Box } from "../io/raster.js";
import type { Frame, Unit } from "./frame.js";
import type { Settings } from "./settings.js";

/**
 * Where degrees come from: a camera's own data (`measured`), numbers whose unit the file or the user names
 * (`stated`), or a picture's colours (`estimated`).
 */
export type Basis = "measured" | "stated" | "estimated";

/** Degrees north and east, and metres above the sea. */
export interface Position {
  readonly latitude: number;
  readonly longitude: number;
  readonly altitude?: number;
}

/** By what, when and where a file was made, as far as it says. */
export interface Provenance extends Pick<Frame, "orientation"> {
  readonly camera?: string;
  /** Of the lens, in millimetres. */
  readonly focalLength?: number;
  /** Of the first frame, in ISO 8601. It has an offset only if the file names its time zone. */
  readonly time?: string;
  readonly gps?: Position;
}

/** The visible-light photo that a camera saved with a thermal image, as a file of its own. */
export interface Photo {
  readonly bytes: Uint8Array;
  readonly type: "image/jpeg" | "image/png";
  readonly extension: "jpg" | "png";
}

/** What is known of an opened file, as plain data. */
export interface RecordingFacts extends Provenance {
  readonly format: string;
  readonly width: number;
  readonly height: number;
  readonly frames: number;
  readonly unit: Unit;
  /** Absent if the unit is `relative`. */
  readonly basis?: Basis;
  /** True for numbers that are relative only because nobody has named their unit. */
  readonly lacksUnit?: boolean;
  /** True for a plain picture, whose values come from its colours and not from a sensor. */
  readonly picture: boolean;
  /** The palette that a picture was found, or said, to be in. `colour-bar` is that of its own bar. */
  readonly palette?: string;
  /** Those behind the first frame's temperatures: the file's own, and any overrides. */
  readonly settings: Settings;
  /** True if those settings can be overridden. */
  readonly adjustable?: boolean;
  /** True if frames are far quicker to read in their order, and by one reader. */
  readonly sequential?: boolean;
  readonly georeference?: Georeference;
  /** Sentences that the user should read before trusting the values. */
  readonly warnings: readonly string[];
}

/** An opened file: one frame or a video. It holds nothing that needs closing. */
export interface Recording extends RecordingFacts {
  /** Reads one frame, counted from 0. `settings` override the recording's for this call. */
  frame(index?: number, settings?: Settings): Promise<Frame>;
  /** Reads a part of the first frame. Of a TIFF nothing else is read, so a map may be of any size. */
  window(box: Box): Promise<Frame>;
  /** Present if the file holds a photo. */
  readonly photo?: () => Promise<Photo>;
}

export function factsOf({ frame, window, photo, ...facts }: Recording): RecordingFacts {
  return facts;
}
