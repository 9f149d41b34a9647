import { InputError } from "../core/input-error.js";
import type { Bounds, Size } from "../labels/index.js";

/** A click, in pixels from the image's top left corner. */
export interface PromptPoint {
  readonly x: number;
  readonly y: number;
  /** Whether it lies on the object. Default true. */
  readonly inside?: boolean;
}

/** What says which object is meant: a box around it, clicks, or both. */
export interface Prompt {
  /** In pixels from the image's top left corner. What lies outside the image is cut off. */
  readonly box?: Bounds;
  /** In the order of clicking: each corrects the outline that those before it gave. */
  readonly points?: readonly PromptPoint[];
}

export interface CheckedPrompt {
  readonly box?: Bounds;
  readonly points: readonly Required<PromptPoint>[];
}

/** Each point costs one run of the decoder. */
const MOST_POINTS = 100;

/** The same prompt, with its box's corners in order and inside the image. */
export function checkPrompt({ box, points = [] }: Prompt, { width, height }: Size): CheckedPrompt {
  const image = `the ${width} × ${height} image`;
  if (points.length > MOST_POINTS)
    refuse(`one object has ${points.length} points`, `Give at most ${MOST_POINTS}.`);
  for (const { x, y } of points) {
    if (!(x >= 0 && x <= width && y >= 0 && y <= height))
      refuse(`the point (${x}, ${y}) lies outside ${image}`, "Give pixels from its top left corner.");
  }
  const checked = points.map(({ x, y, inside = true }) => ({ x, y, inside }));
  if (!box) {
    if (!checked.some(({ inside }) => inside))
      refuse("nothing marks the object", "Give a box around it, or a point on it.");
    return { points: checked };
  }
  const left = Math.max(0, Math.min(box[0], box[2]));
  const top = Math.max(0, Math.min(box[1], box[3]));
  const right = Math.min(width, Math.max(box[0], box[2]));
  const bottom = Math.min(height, Math.max(box[1], box[3]));
  if (!(left < right && top < bottom))
    refuse(
      `the box [${box.join(", ")}] covers nothing of ${image}`,
      "Give its left, top, right and bottom, in pixels.",
    );
  return { box: [left, top, right, bottom], points: checked };
}

function refuse(problem: string, remedy: string): never {
  throw new InputError("bad-prompt", { problem, remedy });
}
