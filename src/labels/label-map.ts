/** The index of a pixel that nobody has labelled. A mask has none. */
export const UNLABELLED = 255;

/** A class for each pixel of a frame: strokes, a full drawing, or a predicted mask. */
export interface LabelMap {
  readonly width: number;
  readonly height: number;
  /** Row-major from the top left: a class index, or `UNLABELLED`. */
  readonly indexes: Uint8Array;
}

/** Class names by index. Class 0 is the background if, and only if, it has the name `BACKGROUND`. */
export type ClassNames = readonly string[];

export const BACKGROUND = "background";
