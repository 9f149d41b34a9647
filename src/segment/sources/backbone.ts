import { allocate, allocateCopy } from "../../kernels/memory.js";
import type { Embedding, EmbeddingSettings } from "../embedding.js";
import { type Canvas, type Plane, planeAt } from "../image/canvas.js";
import { ramp } from "../image/filters.js";
import type { WorkingImage } from "../image/working-image.js";
import type { LinearModel } from "../regression.js";

/** A logistic regression on the backbone's patch features: a linear probe. */
export interface BackboneSource extends EmbeddingSettings {
  readonly name: "backbone";
  /**
   * One for the whole patch, or four for its quarters in reading order. A patch's features say where in it
   * things lie, so four can outline a region that is narrower than a patch.
   */
  readonly probes: readonly LinearModel[];
  /** Whether their probabilities are filtered, to show each pixel its surroundings. */
  readonly filtered: boolean;
}

/** Writes log-odds against the first class. They are found on the patch grid and then enlarged, which is the same and far cheaper. */
export function scoreEmbedding(
  canvas: Canvas,
  image: WorkingImage,
  { probes }: BackboneSource,
  scores: Plane,
): void {
  const { kernels, pixels } = canvas;
  const { width, height, channels, values } = image.embedding as Embedding;
  const side = Math.sqrt(probes.length);
  const [columns, rows] = [side * width, side * height];
  const patches = allocateCopy(Float32Array, values).byteOffset;
  const coarse = allocate(4 * columns * rows);
  const [perColumn, perRow] = [columns / image.extent.width, rows / image.extent.height];
  const xs = ramp(canvas, (perColumn - 1) / 2, perColumn, 0);
  const ys = ramp(canvas, (perRow - 1) / 2, 0, perRow);
  kernels.clearBytes(scores, 4 * pixels);
  for (const row of probes[0].intercepts.keys()) {
    for (const [part, { weights, intercepts }] of probes.entries()) {
      const first = coarse + 4 * (Math.floor(part / side) * columns + (part % side));
      const stored = allocateCopy(Float32Array, weights[row]).byteOffset;
      kernels.scorePatches(first, side, patches, width, height, channels, stored, intercepts[row]);
    }
    kernels.warpPlane(planeAt(canvas, scores, row + 1), pixels, xs, ys, coarse, columns, rows, 1);
  }
}
