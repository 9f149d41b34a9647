import { InputError } from "../core/input-error.js";
import {
  type ClassNames,
  checkSameSize,
  completeClassNames,
  countPixels,
  type LabelMap,
  runsByClass,
} from "../labels/index.js";
import type { Frame } from "../thermal/index.js";
import { BLOCK_CHANNELS, type Embedding, type EmbeddingSettings, haveSameSettings } from "./embedding.js";

/** A frame to learn from. */
export interface Unlabelled {
  readonly frame: Frame;
  /** Its features from `embedFrame`. Training uses the backbone on the frames that have them. */
  readonly embedding?: Embedding;
}

/** A frame with its labels, full or only strokes. */
export interface Example extends Unlabelled {
  /** For messages. */
  readonly name?: string;
  readonly labels: LabelMap;
  /** Such as its folder, video or day. The examples of a group are held out together. */
  readonly group?: string;
}

export const MOST_CLASSES = 32;

function checkLength(what: string, { width, height }: Frame | LabelMap, length: number, file?: string): void {
  if (
    Number.isInteger(width) &&
    Number.isInteger(height) &&
    width > 0 &&
    length > 0 &&
    length === width * height
  )
    return;
  throw new InputError("bad-frame", {
    at: { file },
    problem: `the ${what} says that it is ${width} × ${height} pixels, but it holds ${length}`,
    remedy: "Give one value for each pixel, row after row.",
  });
}

export function checkFrame(frame: Frame, file?: string): void {
  checkLength("frame", frame, frame.values?.length, file);
}

function checkExample({ name, frame, labels }: Example): void {
  checkFrame(frame, name);
  checkLength("label map", labels, labels.indexes?.length, name);
  checkSameSize(labels, frame, name);
}

function checkSeenClasses(seen: readonly number[], classes: ClassNames, examples: readonly Example[]): void {
  const at = { file: examples.length === 1 ? examples[0].name : undefined };
  if (seen.length === 0) {
    throw new InputError("no-labels", {
      at,
      problem: "no pixel has a label",
      remedy: "Label the region, and what lies around it, in at least one image.",
    });
  }
  if (seen.length === 1) {
    throw new InputError("one-class", {
      at,
      problem: `every labelled pixel is "${classes[seen[0]]}", so there is nothing to tell apart`,
      remedy: "Label both the region and what lies around it.",
    });
  }
  if (seen.length > MOST_CLASSES) {
    throw new InputError("too-many-classes", {
      at,
      problem: `the labels have ${seen.length} classes, and a model can learn ${MOST_CLASSES}`,
      remedy: "Give all regions of one kind the same class; --split tells them apart afterwards.",
    });
  }
}

export function checkEmbedding(embedding: Embedding, settings: EmbeddingSettings): void {
  const { width, height, channels, values } = embedding;
  const isWhole =
    channels === BLOCK_CHANNELS * settings.blocks.length && values?.length === width * height * channels;
  if (isWhole && values.length > 0 && haveSameSettings(embedding, settings)) return;
  throw new InputError("bad-embedding", {
    problem: "the `embedding` is incomplete, or was made with other settings",
    remedy:
      "Make it with embedFrame(backbone, frame, model), or for training with embedFrame(backbone, frame).",
  });
}

export function checkEmbeddings(frames: readonly Unlabelled[]): void {
  const embeddings = frames.flatMap(({ embedding }) => embedding ?? []);
  for (const embedding of embeddings) checkEmbedding(embedding, embeddings[0]);
}

/** Refuses examples that cannot be learned from. Gives each one's pixels by class, and the classes that have any. */
export function checkExamples(given: readonly Example[], names?: ClassNames) {
  for (const example of given) checkExample(example);
  const areas = given.map(({ labels }) => runsByClass(labels).map(countPixels));
  const classes = completeClassNames(
    names,
    areas.reduce((most, { length }) => Math.max(most, length), 0),
  );
  const seenClasses = [...classes.keys()].filter((index) => areas.some((area) => area[index] > 0));
  checkSeenClasses(seenClasses, classes, given);
  return { areas, classes, seenClasses };
}
