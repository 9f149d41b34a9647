import { allocateArray, withScratch } from "../kernels/memory.js";
import { connectedParts } from "../regions/components.js";
import { type Runs, runsByClass } from "../regions/runs.js";
import { boxOf } from "../regions/shape.js";
import type { Decision } from "./decision.js";
import { type Canvas, eachPlane, newPlanes, type Plane, planeAt } from "./features/canvas.js";
import { spanning, surroundingsOf, type Window } from "./features/window.js";

/** With more windows than this, one over all is about as quick, and quicker to find. */
const MOST_WINDOWS = 32;

/**
 * Windows over every pixel whose class the cascade could change. Its probabilities differ by 1 at most, so
 * it cannot overturn a lead of more than its weight. Around tiny regions, that spares most of its work.
 */
export function closeCalls(
  canvas: Canvas,
  learned: Plane,
  [fixedWeight, learnedWeight]: Decision,
  biases: readonly number[],
): Window[] {
  const { kernels, pixels } = canvas;
  const runs = withScratch((): Runs => {
    const scores = newPlanes(canvas, biases.length);
    for (const [k, plane] of eachPlane(canvas, learned, biases.length).entries())
      kernels.mixPlanes(planeAt(canvas, scores, k), pixels, plane, learnedWeight, plane, 0, biases[k]);
    const indexes = allocateArray(Uint8Array, pixels);
    kernels.markCloseCalls(indexes.byteOffset, scores, pixels, biases.length, fixedWeight);
    return runsByClass({ ...canvas, indexes })[1] ?? [];
  });
  const windows = connectedParts(runs).map((part): Window => {
    const { x, y, width, height } = boxOf(part);
    return { left: x, top: y, width, height };
  });
  return windows.length > MOST_WINDOWS ? [windows.reduce(spanning)] : joinNeighbours(windows, canvas);
}

/** Windows that lie close share their margins, so that one over both costs less than the two. */
function joinNeighbours(windows: readonly Window[], canvas: Canvas): Window[] {
  const cost = (...some: readonly Window[]) =>
    some
      .map((window) => surroundingsOf(window, canvas))
      .reduce((total, { width, height }) => total + width * height, 0);
  const joined: Window[] = [];
  for (const window of windows) {
    const near = joined.findIndex((other) => cost(spanning(window, other)) <= cost(window, other));
    if (near < 0) joined.push(window);
    else joined[near] = spanning(window, joined[near]);
  }
  const all = joined.length > 1 ? [joined.reduce(spanning)] : joined;
  return cost(...all) <= cost(...joined) ? all : joined;
}
