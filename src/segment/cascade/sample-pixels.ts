import type { Random } from "../../core/random.js";
import { kernels } from "../../kernels/instance.js";
import { view, withScratch } from "../../kernels/memory.js";
import { canvasOf, type Plane } from "../features/canvas.js";
import { softmax } from "../features/filters.js";
import type { LabelledScene } from "../features/scene.js";

/** A training view, with the log-odds that the regression so far gives it. */
export interface ScoredView extends LabelledScene {
  readonly scores: Plane;
  readonly fold: number;
}

/** The rows of a regression, view after view. */
export interface PixelSample {
  /** For each view, the indexes of its sampled pixels. */
  readonly pixels: number[][];
  readonly labels: number[];
  readonly weights: number[];
}

/** Easy pixels get this much of the hard ones' share of the sample, so that no weight is extreme. */
const EASY_SHARE = 0.5;

/**
 * Draws about `rows` pixels, each with a chance that grows with its error 1 − p(label), and weights it by
 * the inverse of that chance. The weighted loss is then an unbiased estimate of the loss over all pixels
 * (Horvitz and Thompson), while the rows are spent where the decision is made.
 */
export function samplePixels(
  views: readonly ScoredView[],
  classes: number,
  rows: number,
  random: Random,
): PixelSample {
  const withProbabilities = <T>(
    scored: ScoredView,
    work: (shares: Float32Array, probabilities: Float32Array) => T,
  ) =>
    withScratch(() => {
      const length = scored.width * scored.height * classes;
      const probabilities = softmax(canvasOf(kernels(), scored), scored.scores, classes);
      return work(view(Float32Array, scored.shares, length), view(Float32Array, probabilities, length));
    });

  const totals = views.map((scored) => withProbabilities(scored, totalError));
  const error = totals.reduce((total, part) => total + part.error, 0);
  const area = totals.reduce((total, part) => total + part.area, 0);
  const floor = (EASY_SHARE * error) / area + 1e-6;
  const density = rows / (error + floor * area);

  const labels: number[] = [];
  const weights: number[] = [];
  const pixels = views.map((scored) =>
    withProbabilities(scored, (shares, probabilities) => {
      const planeSize = scored.width * scored.height;
      const chosen: number[] = [];
      // Chances add up along the pixels, and one is taken each time that the sum passes a whole number.
      for (let i = 0, owed = random(); i < shares.length; i++) {
        const chance = Math.min(1, density * shares[i] * (1 - probabilities[i] + floor));
        owed -= chance;
        if (owed >= 0) continue;
        owed += 1;
        chosen.push(i % planeSize);
        labels.push(Math.floor(i / planeSize));
        weights.push(shares[i] / chance);
      }
      return chosen;
    }),
  );
  return { pixels, labels, weights };
}

function totalError(shares: Float32Array, probabilities: Float32Array): { error: number; area: number } {
  let error = 0;
  let area = 0;
  for (let i = 0; i < shares.length; i++) {
    error += shares[i] * (1 - probabilities[i]);
    area += shares[i];
  }
  return { error, area };
}
