import { type LabelMap, UNLABELLED } from "../../labels/index.js";

/** Whether labels leave no pixel open, so that no prediction is needed. */
export function isWhole(labels: LabelMap): boolean {
  return !labels.indexes.includes(UNLABELLED);
}

/** Lays a correction's painted pixels over a mask. If that changes nothing, the same mask comes back. */
export function applyCorrection(mask: LabelMap, correction: LabelMap): LabelMap {
  if (isWhole(correction)) return correction;
  const changed = new Set<number>();
  const indexes = mask.indexes.map((predicted, pixel) => {
    const painted = correction.indexes[pixel];
    if (painted === UNLABELLED || painted === predicted) return predicted;
    changed.add(pixel);
    return painted;
  });
  if (changed.size === 0) return mask;
  const corrected = { ...mask, indexes };
  return mask.objects
    ? { ...corrected, objects: growObjects(corrected, mask.objects.slice(), changed) }
    : corrected;
}

/** Paint that touches an object of its class joins it, instead of being counted as another. */
function growObjects<Objects extends Uint16Array | Uint32Array>(
  { width, indexes }: LabelMap,
  objects: Objects,
  changed: Set<number>,
): Objects {
  const neighboursOf = (pixel: number) =>
    [
      pixel - width,
      pixel + width,
      pixel % width > 0 ? pixel - 1 : -1,
      (pixel + 1) % width > 0 ? pixel + 1 : -1,
    ].filter((other) => indexes[other] === indexes[pixel]);
  for (const pixel of changed) objects[pixel] = 0;
  const front = [...changed].flatMap(neighboursOf).filter((pixel) => objects[pixel] > 0);
  for (const pixel of front) {
    for (const other of neighboursOf(pixel)) {
      if (!changed.delete(other)) continue;
      objects[other] = objects[pixel];
      front.push(other);
    }
  }
  return objects;
}
