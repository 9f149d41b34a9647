import { InputError } from "../core/input-error.js";

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** The index of a pixel that nobody has labelled. A mask has none. */
export const UNLABELLED = 255;

/** A class for each pixel of a frame: strokes, a full drawing, or a predicted mask. */
export interface LabelMap extends Size {
  /** Row-major from the top left: a class index, or `UNLABELLED`. */
  readonly indexes: Uint8Array;
  /** Where objects are told apart even if they touch: each pixel's object, from 1, or 0 for none. */
  readonly objects?: Uint16Array | Uint32Array;
}

/** Labels are never resized: a camera's picture often has another field of view than its thermal grid. */
export function checkSameSize(labels: Size, grid: Size, file?: string): void {
  if (labels.width === grid.width && labels.height === grid.height) return;
  throw new InputError("label-size", {
    at: { file },
    problem: `the labels are ${labels.width} × ${labels.height} pixels, but the thermal grid is ${grid.width} × ${grid.height}`,
    remedy:
      "Draw them on the pictures that `thermologit convert --to png --bare` writes: a camera's own picture often has another field of view.",
  });
}

/** Class names by index. Class 0 is the background if, and only if, it has the name `BACKGROUND`. */
export type ClassNames = readonly string[];

export const BACKGROUND = "background";

/** Names for at least `count` classes, and at least two. An unnamed one is `background` or `class N`. */
export function completeClassNames(names: readonly (string | undefined)[] = [], count = 0): ClassNames {
  return Array.from(
    { length: Math.max(names.length, count, 2) },
    (_, index) => names[index] ?? (index === 0 ? BACKGROUND : `class ${index}`),
  );
}

export function meansBackground(name: string): boolean {
  return /^_*background_*$/i.test(name);
}

/** The names that labelling tools give to pixels that are to be left out. A plain `void` is a kind of defect. */
export function meansUnlabelled(name: string): boolean {
  return /^(_*(ignored?|unlabell?ed)_*|_+void_+)$/i.test(name);
}
