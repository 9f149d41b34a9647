import { withScratch } from "../kernels/memory.js";
import { type Stage, scoreCascade, scoreStage } from "./cascade/stage.js";
import { type Canvas, eachPlane, newPlanes, type Plane } from "./features/canvas.js";
import { type Feature, here } from "./features/feature.js";
import { smooth } from "./features/filters.js";
import type { Scene } from "./features/scene.js";
import { type Network, networkScores } from "./network/encoder-decoder.js";
import { loadNetworks } from "./network/stored.js";
import type { Scorer } from "./segmenter.js";

/** The log-odds that each part of a model gives, a plane for each class: the cascade's, then each network's. */
export function opinionsOf(
  canvas: Canvas,
  scene: Scene,
  classes: number,
  cascade: readonly Stage[],
  networks: readonly Network[],
): Plane[] {
  const fixed = newPlanes(canvas, classes);
  withScratch(() => scoreCascade(canvas, scene, cascade, fixed));
  return [fixed, ...networkScores(canvas, scene, classes, networks)];
}

/** What the deciding regression sees: the cascade's log-odds and the networks' mean, sharp and blurred. */
export function decisionFeatures(
  canvas: Canvas,
  classes: number,
  [fixed, ...learned]: readonly Plane[],
): Feature[] {
  const mean = newPlanes(canvas, classes);
  canvas.kernels.clearBytes(mean, 4 * canvas.pixels * classes);
  for (const scores of learned)
    canvas.kernels.mixPlanes(mean, canvas.pixels * classes, mean, 1, scores, 1 / learned.length, 0);
  const planes = [fixed, mean].flatMap((scores) => eachPlane(canvas, scores, classes).slice(1));
  return planes.flatMap((plane) => [plane, smooth(canvas, plane, 1, 2)]).map(here);
}

/** A model's log-odds for a scene, with the opinions that it weighed. */
export function scoreScene(
  canvas: Canvas,
  scene: Scene,
  classes: number,
  { cascade, learned }: Scorer,
): { scores: Plane; opinions: Plane[] } {
  const opinions = opinionsOf(
    canvas,
    scene,
    classes,
    cascade,
    learned ? loadNetworks(learned.networks, classes) : [],
  );
  if (!learned) return { scores: opinions[0], opinions };
  const scores = newPlanes(canvas, classes);
  scoreStage(canvas, learned.decision, decisionFeatures(canvas, classes, opinions), scores);
  return { scores, opinions };
}
