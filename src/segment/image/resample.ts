import { kernels } from "../../kernels/instance.js";
import { allocate, allocateCopy, withScratch } from "../../kernels/memory.js";
import type { LabelMap, Size } from "../../labels/index.js";
import { type Grid, newPlanes, type Plane, planeAt, roundUp } from "./canvas.js";

/** The grid of a frame whose sides are divided by `shrink`. */
export function gridOf({ width, height }: Size, shrink: number): Grid {
  return { width: roundUp(width / shrink, 4), height: Math.ceil(height / shrink) };
}

function shrinkInto(target: Plane, source: Plane, size: Size, shrink: number, fill: number): void {
  const { width, height } = gridOf(size, shrink);
  const line = allocate(size.width * 4 + 16);
  kernels().shrinkPlane(target, width, height, source, size.width, size.height, shrink, fill, line);
}

/** Each pixel is the mean of the values under it, with `fill` for those that are not finite. */
export function shrinkToPlane(values: Float32Array, size: Size, shrink: number, fill: number): Plane {
  const plane = newPlanes(gridOf(size, shrink));
  withScratch(() => shrinkInto(plane, allocateCopy(Float32Array, values).byteOffset, size, shrink, fill));
  return plane;
}

/** For each class, the share of each working pixel that has that label. */
export function sharesOf(labels: LabelMap, shrink: number, classes: number): Plane {
  const grid = gridOf(labels, shrink);
  const shares = newPlanes(grid, classes);
  withScratch(() => {
    const indexes = allocateCopy(Uint8Array, labels.indexes);
    const indicator = allocate(indexes.length * 4 + 16);
    for (let index = 0; index < classes; index++) {
      kernels().indicatorPlane(indicator, indexes.length, indexes.byteOffset, index);
      shrinkInto(planeAt(grid, shares, index), indicator, labels, shrink, 0);
    }
  });
  return shares;
}

/** Planes on the working grid, back at the frame's size. They lie `roundUp(pixels, 4)` floats apart. */
export function enlargeToFrame(planes: Plane, count: number, size: Size, shrink: number): Plane {
  const grid = gridOf(size, shrink);
  const planeBytes = roundUp(size.width * size.height, 4) * 4;
  // Both kernels write whole vectors, a little past the end.
  const target = allocate(count * planeBytes + 16);
  const wide = allocate(size.width * grid.height * 4);
  for (let index = 0; index < count; index++) {
    const source = planeAt(grid, planes, index);
    const plane = target + index * planeBytes;
    if (shrink === 1) kernels().copyRectangle(plane, size.width, source, grid.width, grid.width, size.height);
    else
      kernels().enlargePlane(
        plane,
        size.width,
        size.height,
        source,
        grid.width,
        grid.height,
        0.5 / shrink - 0.5,
        1 / shrink,
        wide,
      );
  }
  return target;
}
