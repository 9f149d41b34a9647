import type { Random } from "../../core/random.js";
import { sum } from "../../core/sum.js";
import { view, withScratch } from "../../kernels/memory.js";
import { fit } from "../../logistic/fit.js";
import { samplePixels } from "../cascade/sample-pixels.js";
import { type Stage, scoreCascade } from "../cascade/stage.js";
import type { Decision } from "../decision.js";
import { copyPlanes, newPlanes } from "../features/canvas.js";
import { type Network, networkScores } from "../network/encoder-decoder.js";
import { forEachScene } from "./for-each-scene.js";
import { drawScoredViews } from "./scored-views.js";
import type { TrainingImage } from "./training-image.js";
import type { Variation } from "./views.js";

const VIEW_PIXELS = 1.5e6;
const ROWS = 10_000;
/** The weights where there are no held-out images to fit them on. The fit is drawn towards these. */
const USUAL_DECISION: Decision = [0.5, 4.5];
/** The L2 penalty, per unit of disagreement between the parts, so that it weighs alike on rare and common regions. */
const PULL = 0.1;

/**
 * Fits the decision on images of fold f, as scored by cascade f and network f, which have not seen them.
 * Each sampled pixel is a contest between its label and the strongest other class, entered once from each side.
 */
export function fitDecision(
  images: readonly TrainingImage[],
  cascades: readonly Stage[][],
  networks: readonly Network[],
  variation: Variation,
  random: Random,
): Decision {
  const { classes } = variation;
  if (images.length === 0) return USUAL_DECISION;
  return withScratch(() => {
    const views = drawScoredViews(images, variation, VIEW_PIXELS, random).map((scored) => ({
      ...scored,
      opinions: [newPlanes(scored, classes), newPlanes(scored, classes)],
    }));
    forEachScene(views, (canvas, scored) => {
      const [learned] = networkScores(canvas, scored, classes, [networks[scored.fold]]);
      const fixed = scoreCascade(canvas, scored, cascades[scored.fold]);
      copyPlanes(canvas, scored.scores, learned, classes);
      for (const [i, scores] of [fixed, learned].entries())
        canvas.kernels.softmaxPlanes(scored.opinions[i], scores, canvas.pixels, classes);
    });

    const sample = samplePixels(views, classes, ROWS, random);
    let row = 0;
    const leads = views.flatMap(({ opinions, width, height }, index) => {
      const planes = opinions.map((first) => view(Float32Array, first, width * height * classes));
      return sample.pixels[index].map((pixel) => {
        const byClass = Array.from({ length: classes }, (_, k) =>
          planes.map((values) => values[k * width * height + pixel]),
        );
        return leadOf(byClass, sample.labels[row++]);
      });
    });
    return fitContests(leads, sample.weights);
  });
}

const usualScore = ([fixed, learned]: readonly number[]) =>
  USUAL_DECISION[0] * fixed + USUAL_DECISION[1] * learned;

/** By how much each part's probability of the true class exceeds that of its strongest rival. */
function leadOf(byClass: readonly number[][], label: number): number[] {
  const rivals = byClass.filter((_, k) => k !== label);
  const rival = rivals.reduce((best, other) => (usualScore(other) > usualScore(best) ? other : best));
  return byClass[label].map((value, i) => value - rival[i]);
}

function fitContests(leads: readonly number[][], weights: readonly number[]): Decision {
  const rows = [...leads, ...leads.map((lead) => lead.map((value) => -value))];
  const won = rows.map((_, row) => row < leads.length);
  const disagreement =
    sum(leads.map(([fixed, learned], row) => weights[row] * (fixed - learned) ** 2)) / sum(weights);
  const options = {
    weights: [...weights, ...weights],
    offsets: rows.map(usualScore),
    l2: PULL * disagreement + 1e-9,
  };
  const [change] = fit(rows, won, options).coefficients;
  // Neither part is ever read backwards, however badly it did on these few images.
  return [Math.max(0, USUAL_DECISION[0] + change[0]), Math.max(0.5, USUAL_DECISION[1] + change[1])];
}
