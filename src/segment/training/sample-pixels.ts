import type { Random } from "../../core/random.js";
import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { canvasOf, type Plane, planeAt, valuesOf } from "../image/canvas.js";
import { distance, smooth, softmax } from "../image/filters.js";
import type { ScoredView } from "./views.js";

/** The rows of a regression, view after view. */
export interface PixelSample {
  /** For each view, the indexes of its sampled pixels. */
  readonly pixels: number[][];
  readonly labels: number[];
  readonly weights: number[];
}

/** A number for each reason to sample a pixel: that it is there, that it is wrong, that it stands out. */
interface Reasons {
  area: number;
  error: number;
  detail: number;
}

/** Half of the rows go where the scores are wrong. Detail finds the rare spots that a next regression might take for a region. */
const SHARES: Reasons = { area: 0.25, error: 0.5, detail: 0.25 };

/** One class in one view. */
interface ClassPlanes {
  readonly label: number;
  readonly shares: Float32Array;
  readonly probabilities: Float32Array;
  readonly details: Float32Array;
}

/**
 * Draws about `rows` pixels by unequal chances, and weights each by the inverse of its chance. The weighted loss
 * is then an unbiased estimate of the loss over all pixels (Horvitz and Thompson), while the rows are spent
 * where the decision is made.
 */
export function samplePixels(
  views: readonly ScoredView[],
  classes: number,
  rows: number,
  random: Random,
): PixelSample {
  const totals = totalsOf(views, classes);
  const rateOf = (reason: keyof Reasons) => (rows * SHARES[reason]) / (totals[reason] + 1e-6);
  const rates = { area: rateOf("area"), error: rateOf("error"), detail: rateOf("detail") };
  const sample: PixelSample = { pixels: [], labels: [], weights: [] };
  for (const scored of views) {
    sample.pixels.push([]);
    forEachClass(scored, classes, (planes) => drawPixels(planes, rates, random(), sample));
  }
  return sample;
}

/** Sums over the labelled pixels. A pixel's error is 1 − p(label). */
export function totalsOf(views: readonly ScoredView[], classes: number): Reasons {
  const totals = { area: 0, error: 0, detail: 0 };
  for (const scored of views) forEachClass(scored, classes, (planes) => addReasons(planes, totals));
  return totals;
}

function addReasons({ shares, probabilities, details }: ClassPlanes, totals: Reasons): void {
  let { area, error, detail } = totals;
  for (let i = 0; i < shares.length; i++) {
    const share = shares[i];
    if (share === 0) continue;
    area += share;
    error += share * (1 - probabilities[i]);
    detail += share * details[i];
  }
  Object.assign(totals, { area, error, detail });
}

/** Chances add up along the pixels, and one is taken each time that the sum passes a whole number. */
function drawPixels(
  { label, shares, probabilities, details }: ClassPlanes,
  { area, error, detail }: Reasons,
  start: number,
  sample: PixelSample,
): void {
  const chosen = sample.pixels[sample.pixels.length - 1];
  for (let i = 0, owed = start; i < shares.length; i++) {
    if (shares[i] === 0) continue;
    const chance = Math.min(1, shares[i] * (area + error * (1 - probabilities[i]) + detail * details[i]));
    owed -= chance;
    if (owed >= 0) continue;
    owed += 1;
    chosen.push(i);
    sample.labels.push(label);
    sample.weights.push(shares[i] / chance);
  }
}

function forEachClass(scored: ScoredView, classes: number, work: (planes: ClassPlanes) => void): void {
  withScratch(() => {
    const canvas = canvasOf(kernels(), scored);
    const read = (first: Plane, index: number) => valuesOf(canvas, planeAt(canvas, first, index));
    const probabilities = softmax(canvas, scored.scores, classes);
    const details = read(distance(canvas, scored.level, smooth(canvas, scored.level, 1, 2)), 0);
    for (let label = 0; label < classes; label++) {
      work({ label, shares: read(scored.shares, label), probabilities: read(probabilities, label), details });
    }
  });
}
