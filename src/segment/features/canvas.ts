import { kernels as directKernels, type Kernels } from "../../kernels/instance.js";
import { allocate, type Pointer } from "../../kernels/memory.js";

/** Row-major float32 in the kernels' memory. Several planes of one size may lie end to end. */
export type Plane = Pointer;

/** The size of a plane. The width is a multiple of 4. */
export interface Grid {
  readonly width: number;
  readonly height: number;
}

/** What a filter needs in order to make new planes, until the enclosing scratch is freed. */
export interface Canvas extends Grid {
  readonly kernels: Kernels;
  readonly pixels: number;
}

export function canvasOf(kernels: Kernels, { width, height }: Grid): Canvas {
  return { kernels, width, height, pixels: width * height };
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function newPlanes({ width, height }: Grid, count = 1): Plane {
  return allocate(width * height * 4 * count);
}

export function planeAt({ width, height }: Grid, first: Plane, index: number): Plane {
  return first + width * height * 4 * index;
}

export function eachPlane(grid: Grid, first: Plane, count: number): Plane[] {
  return Array.from({ length: count }, (_, index) => planeAt(grid, first, index));
}

export function copyPlanes({ kernels, pixels }: Canvas, target: Plane, source: Plane, count: number): void {
  kernels.copyBytes(target, source, 4 * pixels * count);
}

/** The scratch in which a kernel extends rows past their ends. A canvas's kernels may only record, and return nothing. */
export function newLines({ width }: Grid): Pointer {
  return allocate(3 * directKernels().lineBytes(width));
}
