import { allocateCopy, type Pointer } from "../../kernels/memory.js";
import type { Plane } from "../image/canvas.js";

/** A plane, read this many columns and rows away from the pixel. */
export type Feature = readonly [plane: Plane, right: number, down: number];

export function here(plane: Plane): Feature {
  return [plane, 0, 0];
}

/** The plane at `radius` pixels in each of four or eight directions. */
export function around(plane: Plane, radius: number, directions: 4 | 8 = 8): Feature[] {
  return Array.from({ length: directions }, (_, index) => {
    const angle = (2 * Math.PI * index) / directions;
    return [plane, Math.round(radius * Math.cos(angle)), Math.round(radius * Math.sin(angle))];
  });
}

/** The features as the kernels read them. */
export function featureTable(features: readonly Feature[]): Pointer {
  return allocateCopy(Int32Array, features.flat()).byteOffset;
}
