import { kernels } from "../../kernels/instance.js";
import { view, withScratch } from "../../kernels/memory.js";
import { canvasOf, eachPlane, type Grid } from "../features/canvas.js";
import { smooth } from "../features/filters.js";
import type { LabelledScene } from "../features/scene.js";

// Distances are in levels: crossing an edge costs its height, and a pixel of flat ground costs this.
const STEP_COST = 0.003;
/** A stroke's say falls by e over this distance. */
const REACH = 0.08;
/** What a guessed label weighs beside a painted one, at most. */
const GUESS_WEIGHT = 0.5;
/** What no stroke of a region comes near is more likely background than not. */
const BACKGROUND_WEIGHT = 0.06;

/**
 * In place: gives unlabelled pixels a light label from the stroke that is nearest without crossing an edge.
 * Strokes keep to the middle of things, so without this nothing would say where a region ends.
 */
export function growStrokes(scene: LabelledScene, classes: number, hasBackground: boolean): void {
  withScratch(() => {
    const canvas = canvasOf(kernels(), scene);
    const level = view(Float32Array, smooth(canvas, scene.level, 1), canvas.pixels);
    const shares = eachPlane(scene, scene.shares, classes).map((plane) =>
      view(Float32Array, plane, canvas.pixels),
    );
    const distances = shares.map((plane) => geodesicDistance(plane, level, scene));
    // An image in which only one class is painted says nothing of where the others are not.
    if (distances.filter((distance) => distance[0] < Infinity).length < 2) return;
    for (let i = 0; i < canvas.pixels; i++) guessPixel(i, shares, distances, hasBackground);
  });
}

function guessPixel(
  i: number,
  shares: readonly Float32Array[],
  distances: readonly Float32Array[],
  hasBackground: boolean,
): void {
  let nearest = 0;
  let least = Infinity;
  let second = Infinity;
  let free = 1;
  for (let k = 0; k < shares.length; k++) {
    free -= shares[k][i];
    second = Math.min(second, Math.max(least, distances[k][i]));
    if (distances[k][i] < least) nearest = k;
    least = distances[nearest][i];
  }
  if (free <= 0 || second === 0) return;
  const say = Math.exp(-least / REACH);
  const lead = 1 - least / second;
  shares[nearest][i] += free * GUESS_WEIGHT * lead * say;
  if (hasBackground) shares[0][i] += free * BACKGROUND_WEIGHT * (nearest === 0 ? 1 : 1 - say);
}

/** The cheapest path from any painted pixel, by sweeps forwards and back (Toivanen's method). */
function geodesicDistance(shares: Float32Array, level: Float32Array, { width, height }: Grid): Float32Array {
  const distance = new Float32Array(shares.length);
  for (let i = 0; i < shares.length; i++) distance[i] = shares[i] > 0 ? 0 : Infinity;

  for (const direction of [1, -1, 1, -1]) {
    for (let row = 0, i = direction > 0 ? 0 : distance.length - 1; row < height; row++) {
      for (let column = 0; column < width; column++, i += direction) {
        if (column > 0) relax(distance, level, i, i - direction);
        if (row > 0) relax(distance, level, i, i - direction * width);
      }
    }
  }
  return distance;
}

function relax(distance: Float32Array, level: Float32Array, to: number, from: number): void {
  const via = distance[from] + STEP_COST + Math.abs(level[to] - level[from]);
  if (via < distance[to]) distance[to] = via;
}
