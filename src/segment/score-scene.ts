import { withScratch } from "../kernels/memory.js";
import { type Stage, scoreCascade } from "./cascade/stage.js";
import { decide } from "./decision.js";
import { type Canvas, newPlanes, type Plane } from "./features/canvas.js";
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
  if (cascade.length > 0) withScratch(() => scoreCascade(canvas, scene, cascade, fixed));
  else canvas.kernels.clearBytes(fixed, 4 * canvas.pixels * classes);
  return [fixed, ...networkScores(canvas, scene, classes, networks)];
}

/** A model's log-odds for a scene, with those of the parts that have most say. */
export function scoreScene(
  canvas: Canvas,
  scene: Scene,
  classes: number,
  { cascade, learned }: Scorer,
): { scores: Plane; opinions: Plane[] } {
  // A cascade that has no say is not worth running.
  const stages = learned?.decision[0] === 0 ? [] : cascade;
  const opinions = opinionsOf(
    canvas,
    scene,
    classes,
    stages,
    learned ? loadNetworks(learned.networks, classes) : [],
  );
  if (!learned) return { scores: opinions[0], opinions };
  return { scores: decide(canvas, classes, opinions, learned.decision), opinions: opinions.slice(1) };
}
