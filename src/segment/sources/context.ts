import { type Canvas, eachPlane, type Plane } from "../image/canvas.js";
import { contrast, dilate, erode, guided, product, ratio, scaleSpace, smooth } from "../image/filters.js";
import type { WorkingImage } from "../image/working-image.js";
import { around, type Feature, here } from "./feature.js";

/** With more classes than this, each gets fewer features, so that a regression stays small. */
const MOST_DETAILED_CLASSES = 4;

/** Every class is scored on every class's planes, so with many, filtering them would cost the square of their number. */
export function isWorthFiltering(classes: number): boolean {
  return classes <= 8;
}

/** An earlier model's probabilities at the pixel and around it (Tu and Bai's auto-context). */
export function contextFeatures(
  canvas: Canvas,
  image: WorkingImage,
  probabilities: Plane,
  classes: number,
): Feature[] {
  // Probabilities sum to 1, so the first says nothing new.
  return eachPlane(canvas, probabilities, classes)
    .slice(1)
    .flatMap((probability) => {
      const blurred = scaleSpace(canvas, probability, 5);
      const alongSurface = guided(canvas, probability, image.level, 0.15, 1, 2);
      const basic = [probability, ...blurred, alongSurface].map(here);
      if (classes > MOST_DETAILED_CLASSES) return basic;

      const nearbyLevel = ratio(
        canvas,
        smooth(canvas, product(canvas, probability, image.level), 1, 2, 4),
        blurred[2],
        1e-4,
      );
      const planes = [
        guided(canvas, alongSurface, image.level, 0.15, 4, 8),
        contrast(canvas, image.level, nearbyLevel, 10),
        dilate(canvas, probability, 1, 2),
        erode(canvas, probability, 1, 2),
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
