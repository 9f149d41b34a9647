import { InputError } from "../core/input-error.js";

export interface Size {
  readonly width: number;
  readonly height: number;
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
