import type { Frame, Unit } from "./frame.js";
import type { Settings } from "./settings.js";

/**
 * Where degrees come from: a camera's own data (`measured`), numbers whose unit the file or the user names
 * (`stated`), bare decimals taken as °C (`assumed`), or a picture's colours (`estimated`).
 */
export type Basis = "measured" | "stated" | "assumed" | "estimated";

/** Degrees north and east, and metres above the sea. */
export interface Position {
  readonly latitude: number;
  readonly longitude: number;
  readonly altitude?: number;
}

/** By what, when and where a file was made, as far as it says. */
export interface Provenance {
  readonly camera?: string;
  /** Of the first frame, in ISO 8601. It has an offset only if the file names its time zone. */
  readonly time?: string;
  readonly gps?: Position;
}

/** An opened file: one frame or a video. It holds nothing that needs closing. */
export interface Recording extends Provenance {
  readonly format: string;
  readonly width: number;
  readonly height: number;
  readonly frames: number;
  readonly unit: Unit;
  /** Absent if the unit is `relative`. */
  readonly basis?: Basis;
  /** True for a plain picture, whose values come from its colours and not from a sensor. */
  readonly picture: boolean;
  /** The palette that a picture was found, or said, to be in. */
  readonly palette?: string;
  /** Those behind the first frame's temperatures: the file's own, and any overrides. */
  readonly settings: Settings;
  /** Sentences that the user should read before trusting the values. */
  readonly warnings: readonly string[];
  /** Reads one frame, counted from 0. `settings` override the recording's for this call. */
  frame(index?: number, settings?: Settings): Promise<Frame>;
}
