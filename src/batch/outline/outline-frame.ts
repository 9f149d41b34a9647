import {
  bitmapShape,
  type ClassNames,
  drawAnnotations,
  type LabelMap,
  type Roi,
} from "../../labels/index.js";
import type { Outliner } from "../../pretrained/index.js";
import type { Frame } from "../../thermal/index.js";
import { placeOf, promptsOf } from "./prompts.js";

export interface OutlinedFrame {
  readonly labels: LabelMap;
  readonly objects: number;
  /** How many prompts gave no pixel, or an outline that the network itself doubts. */
  readonly doubtful: number;
}

/** The expected IoU below which an outline is worth a look. */
const DOUBTFUL_SCORE = 0.5;

/** Full labels from a frame's boxes and points. Its other shapes are outlines already, and are drawn on top. */
export async function outlineFrame(
  outliner: Outliner,
  frame: Frame,
  shapes: readonly Roi[],
  { classes, signal }: { classes: ClassNames; signal?: AbortSignal },
): Promise<OutlinedFrame> {
  const { width, height } = frame;
  const { prompts, drawn } = promptsOf(shapes);
  const view = outliner.view(frame);
  const found: { roi: Roi; pixels: number; score: number }[] = [];
  // From the top down, so that small neighbours find the window that they share still remembered.
  for (const prompt of prompts.sort((a, b) => placeOf(a)[1] - placeOf(b)[1])) {
    signal?.throwIfAborted();
    const { mask, pixels, score } = await view.outline(prompt);
    const shape = bitmapShape({ width, height, indexes: mask });
    found.push({ roi: { ...shape, name: prompt.name, group: prompt.group }, pixels, score });
  }
  // The largest go down first, so that an object inside another stays.
  const outlines = found.sort((a, b) => b.pixels - a.pixels).map(({ roi }) => roi);
  return {
    labels: drawAnnotations(
      { file: "", width, height, shapes: [...outlines, ...drawn] },
      { classes, grid: { width, height } },
    ),
    objects: found.length,
    doubtful: found.filter(({ pixels, score }) => pixels === 0 || score < DOUBTFUL_SCORE).length,
  };
}
