import { sum } from "../../core/sum.js";
import { type LabelMap, runsByClass } from "../../labels/index.js";
import { forEachPixel } from "../objects.js";

/** A class gets rims if this share of its objects' outlines lies against another of its objects. */
const LEAST_CONTACT = 0.01;
const DIRECTIONS = Array.from({ length: 8 }, (_, i) => [
  Math.cos((i * Math.PI) / 4),
  Math.sin((i * Math.PI) / 4),
]);

/** The pixels of one class that lie within `depth` of their object's outline, and how many of them face another object. */
function rimOf(labels: LabelMap, index: number, depth: number): { pixels: number[]; contacts: number } {
  const { width, height, indexes, objects } = labels;
  const rim = { pixels: [] as number[], contacts: 0 };
  if (!objects) return rim;
  const steps = DIRECTIONS.map((direction) => direction.map((component) => Math.round(depth * component)));
  forEachPixel(runsByClass(labels)[index] ?? [], width, (pixel) => {
    const x = pixel % width;
    const y = (pixel - x) / width;
    let isRim = false;
    let isContact = false;
    for (const [right, down] of steps) {
      const other = pixel + down * width + right;
      if (
        x + right < 0 ||
        x + right >= width ||
        y + down < 0 ||
        y + down >= height ||
        objects[other] === objects[pixel]
      )
        continue;
      isRim = true;
      isContact ||= indexes[other] === index;
    }
    if (isRim) rim.pixels.push(pixel);
    if (isContact) rim.contacts++;
  });
  return rim;
}

/** Of `classes`, those whose objects touch, and the labels in which their rims are further classes, from `classes` on. */
export function withRims(
  maps: readonly LabelMap[],
  classes: number,
  depth: number,
): { rimmed: number[]; targets: LabelMap[] } {
  const targets = [...maps];
  const rimmed: number[] = [];
  for (let index = 1; index < classes; index++) {
    const rims = maps.map((labels) => rimOf(labels, index, depth));
    const total = sum(rims.map(({ pixels }) => pixels.length));
    if (sum(rims.map(({ contacts }) => contacts)) <= LEAST_CONTACT * total) continue;
    for (const [i, { pixels }] of rims.entries()) {
      targets[i] = { ...targets[i], indexes: targets[i].indexes.slice() };
      for (const pixel of pixels) targets[i].indexes[pixel] = classes + rimmed.length;
    }
    rimmed.push(index);
  }
  return { rimmed, targets };
}
