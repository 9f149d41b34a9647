// Trains the quick model, and finds and measures the shown frame's regions, off the thread that saves strokes.
import { applyCorrection, isWhole } from "../../batch/run/correction.js";
import { serve } from "../../batch/workers/pool-worker.js";
import type { ClassNames, LabelMap, Roi } from "../../labels/index.js";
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
import { type MaskDetails, type Packet, type RegionOptions, svgPath } from "../protocol.js";
import { passInputError } from "./files.js";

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

export type FoundMask = Packet<Omit<MaskDetails, "takesLabels">>;

let trained: { readonly key: string; readonly model: Segmenter } | undefined;

function train({ key, examples, classes }: TrainingSet): Segmenter {
  if (trained?.key !== key) trained = { key, model: trainSegmenter(examples, { classes, live: true }) };
  return trained.model;
}

function segment(task: SegmentTask): Partial<Segmentation> & { problem?: string } {
  const { frame, embedding, model, probabilityOf } = task;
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
  const uncut = labels && isWhole(labels) ? labels : found && labels ? applyCorrection(found, labels) : found;
  const { regions, objects, cut } = describeRegions(task, uncut);
  const plane = probabilities?.[task.probabilityOf ?? 0];
  const levels = plane && new Uint8Array(plane.map((probability) => 255 * probability + 0.5));
  const planes = [cut?.indexes, uncut?.indexes, levels].flatMap((it) => (it ? [it] : []));
  return {
    details: { acceptable: !!uncut, regions, objects, confidence, ...(problem && { problem }) },
    bytes: Buffer.concat(planes),
  };
}

function handle(task: MaskTask | TrainingSet): FoundMask | Segmenter {
  if (!trained) setImmediate(warmUp);
  return "examples" in task ? train(task) : findMask(task);
}

/** A first training takes three times as long as later ones, so it is done before the user has painted. */
function warmUp(): void {
  const examples = trained ? [] : simulateScenes(1);
  for (const { frame } of examples)
    segment({ frame, model: { key: "", classes: ["background", "region"], examples } });
}

export default serve(() => handle, { allCores: true });
