import type { Canvas, Plane } from "../image/canvas.js";
import { dilate, scaleSpace } from "../image/filters.js";
import type { WorkingImage } from "../image/working-image.js";
import { type Feature, here } from "./feature.js";

/** The frame's degrees, where every other source sees only its contrasts. */
export interface TemperatureSource {
  readonly name: "temperature";
}

/** The hottest pixel nearby lets the cooler rim of a hot part go with it. */
export function temperatureFeatures(canvas: Canvas, image: WorkingImage): Feature[] {
  const degrees = image.degrees as Plane;
  return [degrees, ...scaleSpace(canvas, degrees, 2), dilate(canvas, degrees, 1, 2)].map(here);
}
