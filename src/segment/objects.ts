import { countPixels, type LabelMap, type Runs, runsByClass } from "../labels/index.js";
import { connectedParts } from "../regions/index.js";

/**
 * How a model parts objects that touch. It learns the rim of each object as a class of its own. What is left
 * are cores that do not touch, and these are grown back over the rims.
 */
export interface ObjectRule {
  /** The planes of the classes that have rims. The rims' planes follow those of all classes, in this order. */
  readonly rimmed: readonly number[];
  /** In working pixels. A smaller core is no object. */
  readonly leastCore: number;
}

/**
 * The mask with its objects numbered. `rimScores[i]` is positive where a pixel of class `rimmed[i]` is more
 * likely rim than core. A part of such a class that has no core becomes background.
 */
export function withObjects(
  mask: LabelMap,
  rimScores: readonly Float32Array[],
  { rimmed, leastCore }: ObjectRule,
): LabelMap {
  const { width, indexes } = mask;
  const cores = { ...mask, indexes: indexes.slice() };
  const classRuns = runsByClass(mask);
  for (const [i, index] of rimmed.entries())
    forEachPixel(classRuns[index] ?? [], width, (pixel) => {
      if (rimScores[i][pixel] > 0) cores.indexes[pixel] = 0;
    });

  const objects = new Uint32Array(indexes.length);
  const queue: number[] = [];
  let count = 0;
  for (const index of rimmed) {
    for (const core of connectedParts(runsByClass(cores)[index] ?? [], 4)) {
      if (countPixels(core) < leastCore) continue;
      count++;
      forEachPixel(core, width, (pixel) => {
        objects[pixel] = count;
        queue.push(pixel);
      });
    }
  }
  // Breadth first, so that each pixel goes to the core that is nearest within the mask.
  const reach = (from: number, to: number) => {
    if (indexes[to] !== indexes[from] || objects[to] !== 0) return;
    objects[to] = objects[from];
    queue.push(to);
  };
  for (const pixel of queue) {
    if (pixel % width > 0) reach(pixel, pixel - 1);
    if (pixel % width < width - 1) reach(pixel, pixel + 1);
    if (pixel >= width) reach(pixel, pixel - width);
    if (pixel + width < indexes.length) reach(pixel, pixel + width);
  }
  for (const index of rimmed)
    forEachPixel(classRuns[index] ?? [], width, (pixel) => {
      if (objects[pixel] === 0) indexes[pixel] = 0;
    });
  return { ...mask, objects };
}

export function forEachPixel(runs: Runs, width: number, visit: (pixel: number) => void): void {
  for (const { y, start, end } of runs) for (let x = start; x < end; x++) visit(y * width + x);
}
