import { kernels } from "../kernels/instance.js";
import { allocate, allocateCopy, withScratch } from "../kernels/memory.js";
import type { Size } from "../labels/grid.js";
import type { LabelMap } from "../labels/label-map.js";

import type { Frame } from "../thermal/frame.js";
import { type Grid, newPlanes, type Plane, planeAt, roundUp } from "./features/canvas.js";
import type { Scene } from "./features/scene.js";
import { spanOf } from "./span.js";
import { shrinkFor, type WorkingScale } from "./working-scale.js";

function gridOf({ width, height }: Size, shrink: number): Grid {
  return { width: roundUp(width / shrink, 4), height: Math.ceil(height / shrink) };
}

function shrinkInto(target: Plane, source: Plane, size: Size, shrink: number, fill: number): void {
  const { width, height } = gridOf(size, shrink);
  const line = allocate(size.width * 4 + 16);
  kernels().shrinkPlane(target, width, height, source, size.width, size.height, shrink, fill, line);
}

/** The frame at the working scale, with its span mapped to 0 … 1. Pixels with no temperature count as cold. */
export function sceneOf(frame: Frame, scale: WorkingScale): Scene {
  const shrink = shrinkFor(scale, frame);
  const span = spanOf(frame, scale);
  const { low } = span;
  const range = Math.max(span.range, frame.unit === "celsius" ? scale.leastRange : 0) || 1;
  const grid = gridOf(frame, shrink);
  const level = newPlanes(grid);
  withScratch(() =>
    shrinkInto(level, allocateCopy(Float32Array, frame.values).byteOffset, frame, shrink, low),
  );
  kernels().normalisePlane(level, grid.width * grid.height, low, range);
  return { ...grid, level, left: 0, top: 0, whole: grid };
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
