import { evenlySpaced } from "../../core/evenly-spaced.js";
import { type Random, seededRandom } from "../../core/random.js";
import { sum } from "../../core/sum.js";
import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { classify } from "../classifier.js";
import { canvasOf, eachPlane, forEachImage, type Plane } from "../image/canvas.js";
import { mix, product, scaleSpace } from "../image/filters.js";
import { totalsOf } from "./sample-pixels.js";
import { trainCascade } from "./train-cascade.js";
import { classAreas, modelFor } from "./training-image.js";
import type { TrainingSet } from "./training-set.js";
import { type Augmentation, drawScoredViews, EVERY_ORIENTATION, type Orientation, UPRIGHT } from "./views.js";

const TRIAL = { stages: 1, pixels: 500_000, rows: 6_000, penalty: 0.02 };
const HALF_TURN: Orientation = [-1, 0, 0, -1];
/** Where direction matters, turning multiplies the error; where it does not, only chance changes it. */
const MOST_ERROR_RATIO = 1.22;

/** With less distortion, a network learns the images by heart. */
const NETWORK_STRENGTH = 1.4;
/** A class whose level, or contrast, differs from the rest by this many standard deviations is told by being warm or cold. */
const TELLING_EFFECT = 0.9;

/** The changes to the images under which their labels still hold. */
export function chooseAugmentation(set: TrainingSet, random: Random): Augmentation {
  const orientations = chooseOrientations(set, random);
  return {
    classes: set.classes,
    orientations,
    strength: NETWORK_STRENGTH,
    inverts: set.folds > 1 && warmthEffect(set) < TELLING_EFFECT,
  };
}

/**
 * The largest difference between two classes' means, in standard deviations, of the
 * level and its contrast at two scales. Where it is small, the region may be warm at night and cold by day.
 */
function warmthEffect({ images, classes }: TrainingSet): number {
  const tallies = [0, 1, 2].map(() => ({ sums: new Array<number>(classes).fill(0), squares: 0 }));
  const sample = evenlySpaced(images, 32);
  for (const image of sample) {
    withScratch(() => {
      const canvas = canvasOf(kernels(), image);
      const blurred = scaleSpace(canvas, image.level, 5);
      const planes = [image.level, ...[2, 4].map((scale) => mix(canvas, image.level, 1, blurred[scale], -1))];
      const total = (plane: Plane) => canvas.pixels * kernels().planeMean(plane, canvas.width, canvas.height);
      for (const [k, shares] of eachPlane(canvas, image.shares, classes).entries()) {
        for (const [i, plane] of planes.entries()) {
          const weighted = product(canvas, plane, shares);
          tallies[i].sums[k] += total(weighted);
          tallies[i].squares += total(product(canvas, weighted, plane));
        }
      }
    });
  }
  const areas = classAreas(sample);
  const effects = tallies.flatMap(({ sums, squares }) => {
    const means = sums.map((total, k) => total / areas[k]);
    const deviation = Math.sqrt(squares / sum(areas) - (sum(sums) / sum(areas)) ** 2);
    return (Math.max(...means) - Math.min(...means)) / deviation;
  });
  return Math.max(...effects);
}

/**
 * Whether the labels hold however the image is turned, as for a view from above. A small regression learns from
 * upright views, and is tried on other images both upright and turned half round.
 */
function chooseOrientations({ images, classes, folds }: TrainingSet, random: Random): readonly Orientation[] {
  if (folds < 2) return [UPRIGHT];
  const only = (orientation: Orientation) => ({ classes, orientations: [orientation], strength: 0.3 });
  const { byFold } = trainCascade(
    images,
    { sources: [{ name: "filters" }] },
    only(UPRIGHT),
    { ...TRIAL, folds },
    random,
  );
  const seed = random() * 2 ** 32;
  const [upright, turned] = [UPRIGHT, HALF_TURN].map((orientation) =>
    withScratch(() => {
      const views = drawScoredViews(images, only(orientation), TRIAL.pixels, seededRandom(seed));
      forEachImage(views, (canvas, image) =>
        classify({ canvas, image, classes }, modelFor(byFold, image), image.scores),
      );
      const { error, area } = totalsOf(views, classes);
      return error / area;
    }),
  );
  return turned < MOST_ERROR_RATIO * upright ? EVERY_ORIENTATION : [UPRIGHT];
}
