// The backbone runs asynchronously. These calls embed frames with it, and then train or segment as usual.

import { evenlySpaced } from "../core/evenly-spaced.js";
import { runsByClass } from "../labels/index.js";
import type { Backbone } from "../pretrained/index.js";
import type { Frame } from "../thermal/index.js";
import { checkFrame, type Example, type Unlabelled } from "./checks.js";
import { findSource } from "./classifier.js";
import { type Embedding, type EmbeddingSettings, embed, USUAL_EMBEDDING } from "./embedding.js";
import { checkFrameKind, segmentFrame } from "./segment-frame.js";
import type { Segmentation, SegmentOptions } from "./segmentation.js";
import { needsBackbone, type Segmenter } from "./segmenter.js";
import { type Effort, effortOf } from "./training/effort.js";
import { type TrainOptions, trainSegmenter } from "./training/train.js";
import { type Survey, surveyOf } from "./training/training-set.js";

/** In patches at the usual size. A narrower class is shown larger, and one under the least is beyond the backbone. */
const NARROW_BREADTH = 1.5;
/** Broad classes lose nothing at a smaller size, which takes half the time. */
const BROAD = { least: 2, size: 336 };
const LEAST_BREADTH = 0.4;
const PATCHES_ACROSS = 32;
/** With few classes, the last two blocks add nothing to these. */
const FEW_CLASSES = { most: 3, blocks: [6, 8, 10] };
/** Of the time, for progress. */
const EMBEDDING_SHARE = 0.3;

/** The backbone's features of a frame: those that `model` needs, or else the usual ones. */
export async function embedFrame(backbone: Backbone, frame: Frame, model?: Segmenter): Promise<Embedding> {
  checkFrame(frame);
  return embed(backbone, frame, (model && findSource(model, "backbone")) ?? USUAL_EMBEDDING, model?.scale);
}

/** `segmentFrame` for any model. The backbone is run only if the model needs it. */
export async function segmentWithBackbone(
  backbone: Backbone | undefined,
  model: Segmenter,
  frame: Frame,
  options: SegmentOptions = {},
): Promise<Segmentation> {
  checkFrameKind(model, frame);
  const embedding =
    options.embedding ??
    (backbone && needsBackbone(model) ? await embedFrame(backbone, frame, model) : undefined);
  return segmentFrame(model, frame, { ...options, embedding });
}

/** `trainSegmenter`, after embedding as many of the frames as the effort allows. */
export async function trainWithBackbone(
  backbone: Backbone | undefined,
  examples: readonly Example[],
  options: TrainOptions = {},
): Promise<Segmenter> {
  const { unlabelled = [], onProgress = () => {} } = options;
  const effort = effortOf(options);
  const survey = surveyOf(examples, options.classes, effort.mostPixels);
  const settings = embeddingSettingsFor(survey, effort);
  if (!backbone || !settings) return trainSegmenter(examples, options);

  // The backbone's time grows about as the cube of the side.
  const most = effort.embeddings * (USUAL_EMBEDDING.size / settings.size) ** 3;
  const labelled = withEveryClass(survey.examples, Math.max(most / 2, most - unlabelled.length));
  const frames = [...labelled, ...evenlySpaced(options.live ? [] : unlabelled, most - labelled.length)].map(
    ({ frame }) => frame,
  );
  const embeddings = new Map<Frame, Embedding>();
  for (const [index, frame] of frames.entries()) {
    onProgress((EMBEDDING_SHARE * index) / frames.length, "running the backbone");
    embeddings.set(frame, await embed(backbone, frame, settings, survey.settings.scale));
  }
  const embedded = <T extends Unlabelled>(each: T): T => ({ ...each, embedding: embeddings.get(each.frame) });
  return trainSegmenter(examples.map(embedded), {
    ...options,
    unlabelled: unlabelled.map(embedded),
    onProgress: (fraction, phase) => onProgress(EMBEDDING_SHARE + (1 - EMBEDDING_SHARE) * fraction, phase),
  });
}

/** None where the regions are tiny beside a patch. */
function embeddingSettingsFor(
  { settings, breadth, examples }: Survey,
  effort: Effort,
): EmbeddingSettings | undefined {
  const { width, height } = settings.scale.frame ?? examples[0].frame;
  const patches = (PATCHES_ACROSS * breadth) / Math.max(width, height);
  const hasFewClasses = settings.seenClasses.length <= FEW_CLASSES.most;
  if (settings.scale.extremes && hasFewClasses && patches < LEAST_BREADTH) return undefined;
  return {
    size:
      patches < NARROW_BREADTH
        ? effort.largerSize
        : patches < BROAD.least
          ? USUAL_EMBEDDING.size
          : BROAD.size,
    blocks: hasFewClasses ? FEW_CLASSES.blocks : USUAL_EMBEDDING.blocks,
  };
}

/** About `most` of the examples, and more if a class would otherwise be left out. */
function withEveryClass(examples: readonly Example[], most: number): Example[] {
  const chosen = evenlySpaced(examples, most);
  const classesOf = ({ labels }: Example) =>
    runsByClass(labels).flatMap((runs, index) => (runs.length > 0 ? [index] : []));
  const shown = new Set(chosen.flatMap(classesOf));
  for (const example of examples) {
    const missing = classesOf(example).filter((index) => !shown.has(index));
    if (missing.length > 0) chosen.push(example);
    for (const index of missing) shown.add(index);
  }
  return chosen;
}
