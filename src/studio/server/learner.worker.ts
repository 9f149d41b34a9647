// Trains the quick model and draws masks, off the thread that saves strokes.
import { parentPort } from "node:worker_threads";
import { InputError } from "../../core/input-error.js";
import type { LabelMap } from "../../labels/label-map.js";
import { measureRegions, outlines } from "../../regions/index.js";
import { type Segmenter, segmentFrame, trainSegmenter } from "../../segment/index.js";
import { simulateScenes } from "../../segment/simulated-scenes.js";
import { messageOf } from "../message-of.js";
import type { Packet } from "../packet.js";
import type { MaskDetails, RegionFigures } from "../protocol.js";
import type { MaskTask, Outcome, Task } from "./learner.js";
import type { Lesson } from "./lessons.js";

let learned: { readonly id: number; readonly model: Segmenter } | undefined;

function modelOf(lesson: Lesson): Segmenter {
  const { id, examples, classes } = lesson;
  if (learned?.id !== id) learned = { id, model: trainSegmenter(examples, { classes, live: true }) };
  return learned.model;
}

function describeRegions({ frame, classes }: MaskTask, mask: LabelMap): RegionFigures[] {
  const { parts } = outlines(mask, { classes });
  return measureRegions(frame, mask, { classes }).map(
    ({ classIndex, pixels, mean = null, min = null, max = null }) => {
      const rings = parts.filter((part) => part.classIndex === classIndex).flatMap((part) => part.rings);
      return {
        classIndex,
        pixels,
        mean,
        min,
        max,
        outline: rings.map((ring) => `M${ring.join(" ")}Z`).join(""),
      };
    },
  );
}

function predict({ frame, teacher, probabilityOf }: MaskTask) {
  if (!teacher) return {};
  try {
    const model = "examples" in teacher ? modelOf(teacher) : teacher;
    return { prediction: segmentFrame(model, frame, { probabilities: probabilityOf !== undefined }) };
  } catch (error) {
    if (error instanceof InputError) return { problem: error.message };
    throw error;
  }
}

function drawMask(task: MaskTask): Packet<MaskDetails> {
  const { prediction, problem } = predict(task);
  const mask = task.wholeMask ?? prediction?.mask;
  if (!mask) return { details: { source: "none", regions: [], problem }, bytes: new Uint8Array() };

  const pixels = mask.indexes.length;
  const probabilities = prediction?.probabilities?.[task.probabilityOf ?? 0] ?? [];
  const bytes = new Uint8Array(pixels + probabilities.length);
  bytes.set(mask.indexes);
  for (let pixel = 0; pixel < probabilities.length; pixel++)
    bytes[pixels + pixel] = 255 * probabilities[pixel] + 0.5;
  const source = task.wholeMask ? "labels" : "model";
  return {
    details: { source, regions: describeRegions(task, mask), confidence: prediction?.confidence },
    bytes,
  };
}

function perform(task: Task): Outcome {
  try {
    if (task.kind === "model") return { model: modelOf(task.lesson) };
    return task.kind === "mask"
      ? { mask: drawMask(task) }
      : { confidence: predict(task).prediction?.confidence };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

/** A first training takes three times as long as later ones, so it is done before the user has painted. */
function warmUp(): void {
  const scenes = simulateScenes(1);
  segmentFrame(trainSegmenter(scenes, { live: true }), scenes[0].frame);
}

parentPort?.on("message", (task: Task) => parentPort?.postMessage(perform(task)));
parentPort?.once("message", () => learned ?? warmUp());
