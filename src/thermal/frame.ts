/** `relative` values only order the pixels from cold to warm; they are never degrees. */
export type Unit = "celsius" | "relative";

/** One image on its thermal grid. */
export interface Frame {
  readonly width: number;
  readonly height: number;
  /** Row-major from the top left, in `unit`. NaN where the pixel has no temperature. */
  readonly values: Float32Array;
  readonly unit: Unit;
  /** True for a plain picture, whose values come from its colours and not from a sensor. */
  readonly picture?: boolean;
  /** How many pixels lay beyond the camera's limits, and are held at them. */
  readonly clipped?: number;
  /** Capture time in ISO 8601, where the file has one. */
  readonly time?: string;
}
