import type { Canvas, Plane } from "../image/canvas.js";
import {
  contrast,
  derivatives,
  dilate,
  distance,
  erode,
  guided,
  ratio,
  scaleSpace,
  smooth,
} from "../image/filters.js";
import { position, type WorkingImage } from "../image/working-image.js";
import { around, type Feature, here } from "./feature.js";

/** Fixed filters of the image's levels. */
export interface FiltersSource {
  readonly name: "filters";
}

/** Differences of a tenth of the frame's range come out near 1, where softening sets in. */
const GAIN = 10;

/** What describes a pixel before anything is learned. A model's weights follow this order. */
export function filterFeatures(canvas: Canvas, image: WorkingImage): Feature[] {
  const blurred = scaleSpace(canvas, image.level, 5);
  const shapes = blurred.map((plane, level) => derivatives(canvas, plane, 2 ** level, GAIN));
  const edges = smooth(canvas, shapes[0].slope, 1, 2);
  const planes = [
    image.level,
    ...position(canvas, image),
    ...blurred,
    ...shapes.flatMap((shape) => Object.values(shape)),
    ...localContrast(canvas, image.level, blurred),
    ...topHats(canvas, image.level),
    ...surfaces(canvas, image.level, blurred, edges),
    edges,
    smooth(canvas, edges, 4),
  ];
  // A region is often told by what lies around it, and on which side.
  return [
    ...planes.map(here),
    ...around(blurred[1], 6),
    ...around(blurred[2], 13),
    ...around(blurred[2], 22),
    ...around(blurred[3], 36),
    ...around(edges, 8),
  ];
}

/** How far the pixel stands out, in itself and against the clutter around it. */
function localContrast(canvas: Canvas, level: Plane, blurred: readonly Plane[]): Plane[] {
  const texture = smooth(canvas, distance(canvas, level, blurred[0]), 1, 2, 4);
  const clutter = smooth(canvas, distance(canvas, blurred[0], blurred[2]), 2, 4, 8);
  const fine = contrast(canvas, level, blurred[0], GAIN);
  const coarse = contrast(canvas, level, blurred[2], GAIN);
  return [
    texture,
    clutter,
    fine,
    coarse,
    ratio(canvas, fine, texture, 0.01),
    ratio(canvas, coarse, clutter, 0.01),
  ];
}

/** The surface that the pixel is part of: how it stands out from wide surroundings, how rough it is, and how broad. */
function surfaces(canvas: Canvas, level: Plane, blurred: readonly Plane[], edges: Plane): Plane[] {
  const along = (plane: Plane) => guided(canvas, plane, blurred[0], 0.12, 1, 2, 4, 8, 16);
  const surroundings = smooth(canvas, blurred[4], 32);
  return [
    contrast(canvas, level, blurred[4], GAIN),
    contrast(canvas, level, surroundings, GAIN),
    along(edges),
    along(contrast(canvas, blurred[0], blurred[3], GAIN)),
  ];
}

/** What is warmer or cooler than its surroundings and narrower than 7 or 15 pixels, and where it lies between them. */
function topHats(canvas: Canvas, level: Plane): Plane[] {
  const planes: Plane[] = [];
  const spans = [erode, dilate].map((first) => {
    const second = first === erode ? dilate : erode;
    const nearExtreme = first(canvas, level, 1, 2);
    const farExtreme = first(canvas, nearExtreme, 4);
    planes.push(
      contrast(canvas, level, second(canvas, nearExtreme, 1, 2), GAIN),
      contrast(canvas, level, second(canvas, farExtreme, 1, 2, 4), GAIN),
    );
    return [nearExtreme, farExtreme];
  });
  for (const [index, lowest] of spans[0].entries()) {
    const span = distance(canvas, spans[1][index], lowest);
    planes.push(span, ratio(canvas, distance(canvas, level, lowest), span, 0.03));
  }
  return planes;
}
