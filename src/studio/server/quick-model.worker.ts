// Trains the quick model and draws masks, off the thread that saves strokes.
import { serve } from "../../batch/pool-worker.js";
import type { ClassNames, LabelMap } from "../../labels/index.js";
import { measureRegions, outlines } from "../../regions/index.js";
import {
  type Example,
  type Segmentation,
  type Segmenter,
  segmentFrame,
  trainSegmenter,
} from "../../segment/index.js";
import { simulateScenes } from "../../segment/simulated-scenes.js";
import type { Frame } from "../../thermal/index.js";
import type { MaskDetails, Packet, RegionFigures } from "../protocol.js";
import { passInputError } from "./files.js";

/** Its pixels are in shared memory, so every task can carry it. */
export interface TrainingSet {
  readonly revision: number;
  readonly classes: ClassNames;
  readonly examples: Example[];
}

export interface PredictionTask {
  readonly frame: Frame;
  readonly classes: ClassNames;
  /** Absent while there is nothing to learn from. */
  readonly model?: TrainingSet | Segmenter;
  /** Labels that leave no pixel open, and so take the prediction's place. */
  readonly wholeMask?: LabelMap;
  readonly probabilityOf?: number;
}

export type Prediction = Packet<MaskDetails> & { readonly model?: Segmenter };

let trained: { readonly revision: number; readonly model: Segmenter } | undefined;

function train({ revision, examples, classes }: TrainingSet): Segmenter {
  if (trained?.revision !== revision)
    trained = { revision, model: trainSegmenter(examples, { classes, live: true }) };
  return trained.model;
}

function describeRegions({ frame, classes }: PredictionTask, mask: LabelMap): RegionFigures[] {
  const { parts } = outlines(mask, { classes });
  return measureRegions(frame, mask, { classes }).map((region) => {
    const rings = parts.filter((part) => part.classIndex === region.classIndex).flatMap((part) => part.rings);
    return { ...region, outline: rings.map((ring) => `M${ring.join(" ")}Z`).join("") };
  });
}

function segment({
  frame,
  model: given,
  probabilityOf,
}: PredictionTask): Partial<Segmentation & { model: Segmenter; problem: string }> {
  if (!given) return {};
  try {
    const model = "examples" in given ? train(given) : given;
    return { model, ...segmentFrame(model, frame, { probabilities: probabilityOf !== undefined }) };
  } catch (error) {
    return { problem: passInputError(error) };
  }
}

function predict(task: PredictionTask): Prediction {
  const { model, mask: predicted, probabilities: planes, confidence, problem } = segment(task);
  const mask = task.wholeMask ?? predicted;
  if (!mask) return { details: { source: "none", regions: [], problem }, bytes: new Uint8Array() };

  const pixels = mask.indexes.length;
  const probabilities = planes?.[task.probabilityOf ?? 0] ?? [];
  const bytes = new Uint8Array(pixels + probabilities.length);
  bytes.set(mask.indexes);
  for (let pixel = 0; pixel < probabilities.length; pixel++)
    bytes[pixels + pixel] = 255 * probabilities[pixel] + 0.5;
  const source = task.wholeMask ? "labels" : "model";
  return { details: { source, regions: describeRegions(task, mask), confidence, problem }, bytes, model };
}

// A first training takes three times as long as later ones, so it is done before the user has painted.
const scenes = simulateScenes(1);
segmentFrame(trainSegmenter(scenes, { live: true }), scenes[0].frame);

export default serve(() => predict, { allCores: true });
