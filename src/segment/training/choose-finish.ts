import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { type LabelMap, UNLABELLED } from "../../labels/label-map.js";
import { compareMask, poolComparisons } from "../../labels/score.js";
import { connectedParts } from "../../regions/components.js";
import { countPixels, runsByClass } from "../../regions/runs.js";
import { canvasOf, type Grid, type Plane } from "../features/canvas.js";
import { type Finish, maskOf, plainFinish, snappedAndBiased } from "../finish.js";
import { enlargeToFrame } from "../working-image.js";
import { shrinkFor } from "../working-scale.js";
import { type Blueprint, hasBackground } from "./training-set.js";

/** A training image, scored by a model that had not seen it. */
export interface HeldOut extends Grid {
  readonly scores: Plane;
  readonly level: Plane;
  readonly labels: LabelMap;
}

const BIASES = [-0.5, 0.5, -1, 1, 1.5];
/** People paint a region more densely than its background, which makes it seem commoner than it is. */
const STROKES_BACKGROUND_BIAS = 0.5;
const LEAST_PARTS = [0.1, 0.4];
const LARGEST_HOLE = 0.2;
/** A change must gain this much IoU: a few images cannot vouch for less. */
const LEAST_GAIN = 0.002;

/** For networks that learned from strokes, which say nothing of outlines or of what share of a frame a class takes. */
export function strokesFinish(blueprint: Blueprint): Finish {
  const plain = plainFinish(blueprint.seenClasses.length);
  return {
    ...plain,
    snap: true,
    biases: plain.biases.with(0, hasBackground(blueprint) ? STROKES_BACKGROUND_BIAS : 0),
  };
}

/** Tries one change after another, and keeps each that raises the held-out IoU. */
export function chooseFinish(heldOut: readonly HeldOut[], blueprint: Blueprint): Finish {
  const classes = blueprint.seenClasses.length;
  const coarse = heldOut.map((image) => ({
    ...image,
    labels: onWorkingGrid(image, shrinkFor(blueprint.scale, image.labels)),
  }));
  const iouOf = (finish: Finish) => pooledIoU(coarse, finish, (scores) => scores);

  let best = plainFinish(classes);
  let bestIoU = iouOf(best);
  const consider = (change: Partial<Finish>) => {
    const iou = iouOf({ ...best, ...change });
    if (iou > bestIoU + LEAST_GAIN) [best, bestIoU] = [{ ...best, ...change }, iou];
  };
  consider({ snap: true });
  if (hasBackground(blueprint)) {
    // Clean-up may never remove what the labels themselves hold.
    const least = leastLabelledPart(heldOut);
    for (const leastPart of LEAST_PARTS) if (leastPart < least / 2) consider({ leastPart });
    consider({ largestHole: LARGEST_HOLE });
  }
  for (let k = classes === 2 ? 1 : 0; k < Math.min(classes, 6); k++) {
    for (const bias of BIASES) consider({ biases: best.biases.with(k, bias) });
  }
  return best;
}

/** Pooled IoU at the frames' full size. */
export function heldOutIoU(heldOut: readonly HeldOut[], finish: Finish, { scale }: Blueprint): number {
  return pooledIoU(heldOut, finish, (scores, labels) =>
    enlargeToFrame(scores, finish.biases.length, labels, shrinkFor(scale, labels)),
  );
}

function pooledIoU(
  heldOut: readonly HeldOut[],
  finish: Finish,
  resize: (scores: Plane, labels: LabelMap) => Plane,
): number {
  const comparisons = heldOut.map(({ scores, level, labels, ...grid }) =>
    withScratch(() => {
      const biased = snappedAndBiased(canvasOf(kernels(), grid), scores, level, finish);
      return compareMask({ mask: maskOf(resize(biased, labels), labels, finish), labels });
    }),
  );
  return poolComparisons(comparisons).iou ?? 0;
}

/** The label under the centre of each working pixel. */
function onWorkingGrid({ width, height, labels }: HeldOut, shrink: number): LabelMap {
  const indexes = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    const row = Math.floor((y + 0.5) * shrink) * labels.width;
    for (let x = 0; x < width; x++) {
      const column = Math.floor((x + 0.5) * shrink);
      indexes[y * width + x] =
        column < labels.width ? (labels.indexes[row + column] ?? UNLABELLED) : UNLABELLED;
    }
  }
  return { width, height, indexes };
}

/** The smallest labelled part, as a share of the largest of its class in its image. Specks do not count. */
function leastLabelledPart(heldOut: readonly HeldOut[]): number {
  const shares = heldOut.flatMap(({ labels }) =>
    runsByClass(labels)
      .slice(1)
      .flatMap((runs) => {
        const sizes = connectedParts(runs)
          .map(countPixels)
          .sort((a, b) => b - a);
        return sizes.map((size) => size / sizes[0]).filter((share) => share > 0.01);
      }),
  );
  return shares.reduce((least, share) => Math.min(least, share), 1);
}
