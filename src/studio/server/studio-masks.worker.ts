// Trains the quick model, and finds and measures the shown frame's regions, off the thread that saves strokes.
import { applyCorrection } from "../../batch/index.js";
import { serve } from "../../batch/workers/pool-worker.js";
import { type ClassNames, type LabelMap, type Roi, UNLABELLED } from "../../labels/index.js";
import { hasThreshold, measureFrame, outlineRegions } from "../../regions/index.js";
import {
  type Embedding,
  type Example,
  type Segmentation,
  type Segmenter,
  segmentFrame,
  simulateScenes,
  trainSegmenter,
} from "../../segment/index.js";
import type { Frame } from "../../thermal/index.js";
import type { MaskDetails, Packet, RegionOptions } from "../protocol.js";
import { passInputError } from "./files.js";
import { svgPath } from "./svg-path.js";

/** Its pixels and features are in shared memory, so every task can carry it. */
export interface TrainingSet {
  readonly key: string;
  readonly classes: ClassNames;
  readonly examples: readonly Example[];
}

export interface SegmentTask {
  readonly frame: Frame;
  readonly embedding?: Embedding;
  /** Absent while there is nothing to learn from. */
  readonly model?: TrainingSet | Segmenter;
  readonly probabilityOf?: number;
}

export interface MaskTask extends SegmentTask {
  /** From the results. It takes the place of a model. */
  readonly measured?: LabelMap;
  /** They are laid over the mask, as in a run. */
  readonly labels?: LabelMap;
  readonly options: RegionOptions & { readonly classes: ClassNames; readonly rois?: readonly Roi[] };
}

type FoundMask = Packet<Omit<MaskDetails, "takesLabels">>;

export interface Tasks {
  readonly mask: [MaskTask, FoundMask];
  readonly confidence: [SegmentTask, number | undefined];
  readonly train: [TrainingSet, Segmenter];
}

let trained: { readonly key: string; readonly model: Segmenter } | undefined;

function train({ key, examples, classes }: TrainingSet): Segmenter {
  if (trained?.key !== key) trained = { key, model: trainSegmenter(examples, { classes, live: true }) };
  return trained.model;
}

function segment({
  frame,
  embedding,
  model,
  probabilityOf,
}: SegmentTask): Partial<Segmentation> & { problem?: string } {
  if (!model) return {};
  try {
    const options = { embedding, probabilities: probabilityOf !== undefined };
    return segmentFrame("examples" in model ? train(model) : model, frame, options);
  } catch (error) {
    return { problem: passInputError(error) };
  }
}

/** A row for each class and drawn region, however many objects there are. */
function describeRegions({ frame, options }: MaskTask, mask?: LabelMap) {
  if (!mask && !options.rois && !hasThreshold(options)) return { regions: [] };
  const whole = measureFrame(frame, mask, { ...options, split: false });
  const split = options.split ? measureFrame(frame, mask, options) : undefined;
  const drawn = split ?? whole;
  const { parts } = outlineRegions(frame, drawn.regions, drawn.runs);
  const regions = whole.regions.map((region) => {
    const pieces = parts.filter(({ object = 0 }) => drawn.regions[object].class === region.class);
    const count = split?.regions.find((part) => part.class === region.class)?.count;
    // The page draws a drawn region's own shape, so only what a threshold leaves of it needs an outline.
    return { ...region, count, outline: region.drawn && !hasThreshold(options) ? "" : svgPath(pieces) };
  });
  const objects = split?.regions.flatMap(({ classIndex, part, centroid }) =>
    part ? [{ classIndex, part, centroid }] : [],
  );
  return { regions, objects, cut: whole.mask };
}

function findMask(task: MaskTask): FoundMask {
  const { labels, measured } = task;
  const { mask: found = measured, probabilities, confidence, problem } = segment(task);
  const isWhole = labels && !labels.indexes.includes(UNLABELLED);
  const uncut = isWhole ? labels : found && labels ? applyCorrection(found, labels) : found;
  const { regions, objects, cut } = describeRegions(task, uncut);
  const plane = probabilities?.[task.probabilityOf ?? 0];
  const levels = plane && new Uint8Array(plane.map((probability) => 255 * probability + 0.5));
  const planes = [cut?.indexes, uncut?.indexes, levels].flatMap((it) => (it ? [it] : []));
  return {
    details: { acceptable: !!uncut, regions, objects, confidence, ...(problem && { problem }) },
    bytes: Buffer.concat(planes),
  };
}

const HANDLERS: { [Kind in keyof Tasks]: (task: Tasks[Kind][0]) => Tasks[Kind][1] } = {
  mask: findMask,
  confidence: (task) => segment(task).confidence,
  train,
};

function handle<Kind extends keyof Tasks>([kind, task]: [Kind, Tasks[Kind][0]]): Tasks[Kind][1] {
  const outcome = HANDLERS[kind](task);
  if (!trained) setImmediate(warmUp);
  return outcome;
}

/** A first training takes three times as long as later ones, so it is done before the user has painted. */
function warmUp(): void {
  const examples = trained ? [] : simulateScenes(1);
  for (const { frame } of examples)
    segment({ frame, model: { key: "", classes: ["background", "region"], examples } });
}

export default serve(() => handle, { allCores: true });
