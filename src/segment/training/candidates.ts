import type { Random } from "../../core/random.js";
import type { Classifier, ContextSource, Source } from "../classifier.js";
import type { Embedding } from "../embedding.js";
import { hasOnlyStrokes } from "../segmenter.js";
import type { BackboneSource } from "../sources/backbone.js";
import type { Effort } from "./effort.js";
import type { CrossFitted } from "./fit-regression.js";
import { trainCascade } from "./train-cascade.js";
import { trainProbe } from "./train-probe.js";
import type { TrainingSet } from "./training-set.js";
import type { Augmentation } from "./views.js";

/** A regression that might vote beside the networks, and what it needs beside a frame's levels. */
export interface Candidate extends CrossFitted<ContextSource | BackboneSource> {
  readonly backbone: boolean;
  readonly degrees: boolean;
}

export interface TrainingPlan {
  readonly effort: Effort;
  readonly teacherOnly: boolean;
}

/** A regression cannot follow the distortions that a network needs. */
const CASCADE_STRENGTH = 0.5;
/** Strokes keep to the middle of things, and a regression that fits them closely is wrong elsewhere. */
const PENALTIES = { masks: { probe: 0.06, cascade: 0.02 }, strokes: { probe: 0.5, cascade: 0.05 } };
/** A class that is fewer patches across than this gets a probe for each quarter of a patch. */
const NARROW_PATCHES = 2;

/** A cascade for each choice of backbone and degrees, and the probe alone. The first has the backbone if any has, and no degrees. */
export function trainCandidates(
  set: TrainingSet,
  augmentation: Augmentation,
  effort: Effort,
  random: Random,
): Candidate[] {
  const probe = probeOf(set, effort, random);
  const withDegrees = set.settings.unit === "celsius" && set.folds > 1 ? [false, true] : [false];
  const cascades = withDegrees.flatMap((degrees) =>
    (probe ? [probe, undefined] : [undefined]).map((first) => {
      const cascade = cascadeOf(set, { probe: first, degrees }, augmentation, effort, random);
      const voters = mapFolds(
        cascade,
        (classifier): ContextSource => ({ name: "context", classifier, filtered: false }),
      );
      return { ...voters, backbone: first !== undefined, degrees };
    }),
  );
  if (!probe) return cascades;
  // Alone it is often the better partner, since the filters err where the networks do.
  return [
    ...cascades,
    { ...mapFolds(probe, (source) => ({ ...source, filtered: false })), backbone: true, degrees: false },
  ];
}

/** The one cascade of a live model. */
export function trainLive(
  set: TrainingSet,
  augmentation: Augmentation,
  { effort, teacherOnly }: TrainingPlan,
  random: Random,
): Classifier {
  const probe = teacherOnly ? undefined : probeOf(set, effort, random);
  return cascadeOf(set, { probe, degrees: false }, augmentation, effort, random).whole;
}

function mapFolds<T, U>({ whole, byFold }: CrossFitted<T>, change: (model: T) => U): CrossFitted<U> {
  return { whole: change(whole), byFold: byFold.map(change) };
}

function cascadeOf(
  { settings, images, folds }: TrainingSet,
  { probe, degrees }: { probe?: CrossFitted<BackboneSource>; degrees: boolean },
  augmentation: Augmentation,
  effort: Effort,
  random: Random,
): CrossFitted<Classifier> {
  const sources: Source[] = degrees ? [{ name: "filters" }, { name: "temperature" }] : [{ name: "filters" }];
  const penalty = PENALTIES[hasOnlyStrokes(settings) ? "strokes" : "masks"].cascade;
  // The probe takes the place of the first stage.
  const plan = { ...effort.cascade, folds, penalty, stages: probe ? 1 : 2 };
  return trainCascade(
    images,
    { sources, probe },
    { ...augmentation, strength: CASCADE_STRENGTH, inverts: false },
    plan,
    random,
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
