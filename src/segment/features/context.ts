import { type Canvas, eachPlane, type Plane } from "./canvas.js";
import { around, type Feature, here } from "./feature.js";
import { contrast, extreme, guided, product, ratio, scaleSpace, smooth, softmax } from "./filters.js";
import type { Scene } from "./scene.js";

/** With more classes than this, each gets fewer features, so that a regression stays small. */
const MOST_DETAILED_CLASSES = 4;

/** What an earlier regression believed of the pixel and its surroundings (Tu and Bai's auto-context). */
export function contextFeatures(canvas: Canvas, scene: Scene, scores: Plane, classes: number): Feature[] {
  const probabilities = eachPlane(canvas, softmax(canvas, scores, classes), classes);
  // Probabilities sum to 1, so the first says nothing new.
  return probabilities.slice(1).flatMap((probability) => {
    const blurred = scaleSpace(canvas, probability, 5);
    const alongSurface = guided(canvas, probability, scene.level, 0.15, 1, 2);
    const basic = [probability, ...blurred, alongSurface].map(here);
    if (classes > MOST_DETAILED_CLASSES) return basic;

    const nearbyLevel = ratio(
      canvas,
      smooth(canvas, product(canvas, probability, scene.level), 1, 2, 4),
      blurred[2],
      1e-4,
    );
    const planes = [
      guided(canvas, alongSurface, scene.level, 0.15, 4, 8),
      contrast(canvas, scene.level, nearbyLevel, 10),
      extreme(canvas, probability, 1, 1, 2),
      extreme(canvas, probability, -1, 1, 2),
    ];
    return [
      ...basic,
      ...planes.map(here),
      ...around(blurred[1], 5, 4),
      ...around(blurred[2], 12),
      ...around(blurred[3], 24, 4),
    ];
  });
}
