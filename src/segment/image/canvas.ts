import { kernels as directKernels, type Kernels } from "../../kernels/instance.js";
import { allocate, type Pointer, view } from "../../kernels/memory.js";
import { runTasks } from "../../kernels/threads.js";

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

/** A view of a plane, to read or write from TypeScript. */
export function valuesOf({ width, height }: Grid, plane: Plane): Float32Array {
  return view(Float32Array, plane, width * height);
}

export function copyPlanes({ kernels, pixels }: Canvas, target: Plane, source: Plane, count: number): void {
  kernels.copyBytes(target, source, 4 * pixels * count);
}

/** The scratch in which a kernel extends rows past their ends. A canvas's kernels may only record, and return nothing. */
export function newLines({ width }: Grid): Pointer {
  return allocate(3 * directKernels().lineBytes(width));
}

/** Images that are worked on side by side each hold about 1 kB of planes a pixel. */
const GROUP_PIXELS = 500_000;

/** Runs a task for each image on all threads, in groups that keep the scratch small. See `runTasks`. */
export function forEachImage<T extends Grid>(
  images: readonly T[],
  describe: (canvas: Canvas, image: T, index: number) => void,
): void {
  for (let start = 0, end = 0; start < images.length; start = end) {
    for (let pixels = 0; end < images.length && pixels < GROUP_PIXELS; end++)
      pixels += images[end].width * images[end].height;
    runTasks(end - start, (kernels, task) =>
      describe(canvasOf(kernels, images[start + task]), images[start + task], start + task),
    );
  }
}
