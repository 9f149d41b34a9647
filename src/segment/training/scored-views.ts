import { type Random, shuffledIndexes } from "../../core/random.js";
import type { ScoredView } from "../cascade/sample-pixels.js";
import { newPlanes, planeAt } from "../features/canvas.js";
import { forEachScene } from "./for-each-scene.js";
import { classAreas, type TrainingImage } from "./training-image.js";
import { paintView, placeView, type Variation, type View, viewSize } from "./views.js";

/** Wide enough for most of what the features look at. */
const VIEW_SIDE = 160;
const MOST_ROUNDS = 24;

/** Views of every image in turn until they hold `pixels`, each scored by the classes' frequencies alone. */
export function drawScoredViews(
  images: readonly TrainingImage[],
  variation: Variation,
  pixels: number,
  random: Random,
): ScoredView[] {
  const { classes } = variation;
  const order = shuffledIndexes(images.length, random);
  const views: (ScoredView & View)[] = [];
  for (let drawn = 0; drawn < pixels && views.length < MOST_ROUNDS * images.length; ) {
    const image = images[order[views.length % images.length]];
    const view = placeView(image, viewSize(image, VIEW_SIDE), variation, random);
    views.push({ ...view, scores: newPlanes(view, classes), fold: image.fold });
    drawn += view.width * view.height;
  }
  const logAreas = classAreas(images).map(Math.log);
  forEachScene(views, ({ kernels }, view) => {
    paintView(kernels, view, variation, random);
    for (const [k, logArea] of logAreas.entries())
      kernels.rampPlane(planeAt(view, view.scores, k), view.width, view.height, logArea, 0, 0);
  });
  return views;
}
