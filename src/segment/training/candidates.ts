import type { Random } from "../../core/random.js";
import type { Classifier, Source } from "../classifier.js";
import type { Embedding } from "../embedding.js";
import { hasOnlyStrokes } from "../segmenter.js";
import type { BackboneSource } from "../sources/backbone.js";
import type { Effort } from "./effort.js";
import type { CrossFitted } from "./fit-regression.js";
import { trainCascade } from "./train-cascade.js";
import { trainProbe } from "./train-probe.js";
import type { TrainingSet } from "./training-set.js";
import type { Augmentation } from "./views.js";
import { voteOf } from "./vote.js";

export interface TrainingPlan {
  readonly effort: Effort;
  readonly teacherOnly: boolean;
}

/** A regression cannot follow the distortions that a network needs. */
const CASCADE_STRENGTH = 0.5;
/** Strokes keep to the middle of things, and a regression that fits them closely is wrong elsewhere. So is one of very few masks. */
const PENALTIES = { masks: { probe: 0.06, cascade: 0.02 }, strokes: { probe: 0.5, cascade: 0.05 } };
/** A class that is fewer patches across than this gets a probe for each quarter of a patch. */
const NARROW_PATCHES = 2;

/** A cascade for each choice of backbone and degrees. The first has the backbone if any has, and no degrees. */
export function trainCandidates(
  set: TrainingSet,
  augmentation: Augmentation,
  effort: Effort,
  random: Random,
): CrossFitted<Classifier>[] {
  const probe = probeOf(set, effort, random);
  const withDegrees = set.settings.unit === "celsius" && set.folds > 1 ? [false, true] : [false];
  return withDegrees.flatMap((degrees) =>
    (probe ? [probe, undefined] : [undefined]).map((first) =>
      cascadeOf(set, { probe: first, degrees }, augmentation, effort, random),
    ),
  );
}

/** A live model has one cascade, and no network in its vote. */
export function trainLive(
  set: TrainingSet,
  augmentation: Augmentation,
  { effort, teacherOnly }: TrainingPlan,
  random: Random,
): Classifier {
  const probe = teacherOnly ? undefined : probeOf(set, effort, random);
  return voteOf(
    cascadeOf(set, { probe, degrees: false }, augmentation, effort, random).whole,
    undefined,
    set,
  );
}

/**
 * On an image that is unlike the labelled ones, a probe falls back on the commonest class and misses the region.
 * The fewer images it has seen, the more a rare class must weigh. From one mask of an udder, IoU rises from 0.01 to 0.45.
 */
function balanceFor(images: number): number {
  return 1 / Math.sqrt(images);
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
  const stages = probe ? 1 : 2;
  // Without folds, the cascade cannot learn how much the probe misses in new images.
  const balance = probe && folds === 1 ? balanceFor(images.length) : 0;
  const plan = { ...effort.cascade, folds, penalty, stages, balance };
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
  const count = embedded.length;
  const penalty = Math.max(PENALTIES[strokes ? "strokes" : "masks"].probe, PENALTIES.strokes.probe / count);
  const balance = balanceFor(count);
  return trainProbe(embedded, { classes, folds, side, rows: effort.probeRows, penalty, balance }, random);
}
