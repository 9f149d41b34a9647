import type { LabelMap } from "../../labels/index.js";
import type { Frame } from "../../thermal/index.js";

const STEPS_A_DEGREE = 10;

/**
 * The threshold, in steps of 0.1, whose pixels at or above it have the highest pooled IoU with class 1.
 * It is chosen with the labels in hand, so no rule for picking one threshold can do better.
 */
export function bestThreshold(examples: readonly { frame: Frame; labels: LabelMap }[]): {
  value: number;
  iou: number;
} {
  const histogram = new Map<number, { inside: number; outside: number }>();
  let region = 0;
  for (const { frame, labels } of examples) {
    for (let pixel = 0; pixel < frame.values.length; pixel++) {
      const step = Math.floor(frame.values[pixel] * STEPS_A_DEGREE);
      const counts = histogram.get(step) ?? { inside: 0, outside: 0 };
      histogram.set(step, counts);
      if (labels.indexes[pixel] === 1) counts.inside++;
      else counts.outside++;
    }
  }
  for (const { inside } of histogram.values()) region += inside;
  let [found, mistaken, best] = [0, 0, { value: Infinity, iou: 0 }];
  for (const [step, { inside, outside }] of [...histogram].sort(([a], [b]) => b - a)) {
    [found, mistaken] = [found + inside, mistaken + outside];
    const iou = found / (region + mistaken);
    if (iou > best.iou) best = { value: step / STEPS_A_DEGREE, iou };
  }
  return best;
}
