import type { Random } from "../../core/random.js";
import type { Classifier, Source } from "../classifier.js";
import type { Embedding } from "../embedding.js";
import { hasOnlyStrokes } from "../segmenter.js";
import type { Effort } from "./effort.js";
import type { CrossFitted } from "./fit-regression.js";
import { trainCascade } from "./train-cascade.js";
import { trainProbe } from "./train-probe.js";
import type { TrainingSet } from "./training-set.js";
import type { Augmentation } from "./views.js";

/** A cascade that a model might keep, and what it would then need beside a frame's levels. */
export interface Candidate {
  readonly backbone: boolean;
  readonly degrees: boolean;
  readonly cascade: CrossFitted<Classifier>;
}

export interface TrainingPlan {
  readonly effort: Effort;
  readonly teacherOnly: boolean;
}

/** A regression cannot follow the distortions that a network needs. */
const CASCADE_STRENGTH = 0.5;
/** Strokes keep to the middle of things, and a regression that fits them closely is wrong elsewhere. */
const PENALTIES = { masks: { probe: 0.03, cascade: 0.01 }, strokes: { probe: 0.5, cascade: 0.05 } };
/** A class that is fewer patches across than this gets a probe for each quarter of a patch. */
const NARROW_PATCHES = 2;

/** A cascade for each set of sources that is worth comparing. Those with the backbone and without degrees come first. */
export function trainCandidates(
  set: TrainingSet,
  augmentation: Augmentation,
  { effort, teacherOnly }: TrainingPlan,
  random: Random,
): Candidate[] {
  const { settings, images, classes, folds } = set;
  const isLive = effort.networkSteps === 0;
  const probe = isLive && teacherOnly ? undefined : probeOf(set, effort, random);
  const penalty = PENALTIES[hasOnlyStrokes(settings) ? "strokes" : "masks"].cascade;
  const withBackbone = probe ? (isLive ? [true] : [true, false]) : [false];
  const withDegrees = settings.unit === "celsius" && folds > 1 ? [false, true] : [false];
  return withDegrees.flatMap((degrees) =>
    withBackbone.map((backbone) => {
      const sources: Source[] = degrees
        ? [{ name: "filters" }, { name: "temperature" }]
        : [{ name: "filters" }];
      // The probe takes the place of the first stage.
      const plan = { ...effort.cascade, folds, penalty, stages: effort.cascade.stages - Number(backbone) };
      const views = { ...augmentation, classes, strength: CASCADE_STRENGTH, inverts: false };
      return {
        backbone,
        degrees,
        cascade: trainCascade(images, { sources, probe: backbone ? probe : undefined }, views, plan, random),
      };
    }),
  );
}

function probeOf({ settings, images, classes, folds, breadth }: TrainingSet, effort: Effort, random: Random) {
  const embedded = images.flatMap((image) =>
    image.embedding ? [{ ...image, embedding: image.embedding as Embedding }] : [],
  );
  if (embedded.length === 0) return undefined;
  const patchSide = embedded[0].frame.width / embedded[0].embedding.width;
  const strokes = hasOnlyStrokes(settings);
  const side = !strokes && breadth < NARROW_PATCHES * patchSide ? 2 : 1;
  const penalty = PENALTIES[strokes ? "strokes" : "masks"].probe;
  return trainProbe(embedded, { classes, folds, side, rows: effort.probeRows, penalty }, random);
}
