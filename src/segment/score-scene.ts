import { withScratch } from "../kernels/memory.js";
import { type Stage, scoreCascade } from "./cascade/stage.js";
import { type Decision, meanOpinion, weighed } from "./decision.js";
import { type Canvas, canvasOf, copyPlanes, newPlanes, type Plane } from "./features/canvas.js";
import { softmax } from "./features/filters.js";
import type { Scene } from "./features/scene.js";
import { copyWindow, surroundingsOf, type Window, widened } from "./features/window.js";
import { networkScores } from "./network/encoder-decoder.js";
import { loadNetworks } from "./network/stored.js";
import type { Scorer } from "./segmenter.js";

/** Outlines are interpolated, so the pixels just beyond a window have a little say too. */
const RIM = 4;

/** Given the networks' mean probabilities, the windows in which the cascade is asked too. */
type ChooseWindows = (learned: Plane, decision: Decision) => readonly Window[];

/** A model's log-odds for a scene. `opinions` are each network's probabilities, or in a quick model the cascade's. */
export function scoreScene(
  canvas: Canvas,
  scene: Scene,
  classes: number,
  { cascade, learned }: Scorer,
  chooseWindows: ChooseWindows = () => [{ left: 0, top: 0, width: scene.width, height: scene.height }],
): { scores: Plane; opinions: Plane[] } {
  if (!learned) {
    const scores = scoreCascade(canvas, scene, cascade);
    return { scores, opinions: [softmax(canvas, scores, classes)] };
  }
  const networks = loadNetworks(learned.networks, classes);
  const opinions = networkScores(canvas, scene, classes, networks).map((scores) =>
    softmax(canvas, scores, classes),
  );
  const mean = meanOpinion(canvas, classes, opinions);
  // Where the cascade is not asked, it is taken to agree.
  const fixed = newPlanes(canvas, classes);
  copyPlanes(canvas, fixed, mean, classes);
  for (const window of learned.decision[0] > 0 ? chooseWindows(mean, learned.decision) : [])
    withScratch(() => askCascade(canvas, scene, classes, cascade, window, fixed));
  return { scores: weighed(canvas, classes, fixed, mean, learned.decision), opinions };
}

/** Writes the cascade's probabilities for a window into `opinion`, which covers the whole scene. */
function askCascade(
  { kernels }: Canvas,
  scene: Scene,
  classes: number,
  cascade: readonly Stage[],
  window: Window,
  opinion: Plane,
): void {
  const seen = surroundingsOf(window, scene);
  const part = { ...seen, whole: scene.whole, level: newPlanes(seen) };
  copyWindow(kernels, seen, 1, { ...scene, planes: scene.level }, { ...seen, planes: part.level });
  const canvas = canvasOf(kernels, part);
  const planes = softmax(canvas, scoreCascade(canvas, part, cascade), classes);
  copyWindow(
    kernels,
    widened(window, RIM, scene),
    classes,
    { ...seen, planes },
    { ...scene, planes: opinion },
  );
}
