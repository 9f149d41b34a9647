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
  /** Those limits, lowest first, if any pixel is held at them. */
  readonly limits?: readonly [number, number];
  /** Capture time in ISO 8601, where the file has one. */
  readonly time?: string;
  /** Since the start of an ordinary video. */
  readonly seconds?: number;
  /** EXIF's code, 2 to 8, if viewers turn or mirror the file's picture. The values stay as they are stored. */
  readonly orientation?: number;
}

/** Of the pixels that have a value. The statistics are null if none has. */
export interface FrameSummary {
  readonly min: number | null;
  readonly max: number | null;
  readonly mean: number | null;
  /** Held at the camera's limits, and included in the statistics. */
  readonly clippedPixels: number;
  /** Without a value, and left out of the statistics. */
  readonly missingPixels: number;
}

export function summarizeFrame({ values, clipped = 0 }: Frame): FrameSummary {
  let min = Infinity;
  let max = -Infinity;
  let sum = 0;
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (Number.isNaN(value)) continue;
    if (value < min) min = value;
    if (value > max) max = value;
    sum += value;
    count++;
  }
  const statistics = count > 0 ? { min, max, mean: sum / count } : { min: null, max: null, mean: null };
  return { ...statistics, clippedPixels: clipped, missingPixels: values.length - count };
}
