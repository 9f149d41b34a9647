import { counted } from "../../core/wording.js";
import { findSource } from "../classifier.js";
import { hasOnlyStrokes, needsBackbone, type Segmenter, type TrainingReport } from "../segmenter.js";

/** Below this held-out IoU, masks are too often wrong to measure by. */
const POOR_IOU = 0.6;

/** What training chose and why, what to expect, and what to do about a poor result, as sentences. */
export function describeTraining(model: Segmenter): string[] {
  const { training, heldOutIoU, objects } = model;
  if (!training) return [];
  const sentences = [
    training.backbone && describeBackbone(needsBackbone(model), training.backbone),
    training.unlabelled > 0 &&
      `The network also learned from ${counted(training.unlabelled, "frame")} without labels.`,
    findSource(model, "temperature") &&
      "The model uses degrees, since held-out images were clearly worse without them. It refuses frames that have none.",
    objects && "The labelled objects touch, so the model learned to part them. Use `split` to measure each.",
    describeExpectation(model, training),
    heldOutIoU !== null && heldOutIoU < POOR_IOU && adviceFor(training),
  ];
  return sentences.filter((sentence) => typeof sentence === "string");
}

function describeBackbone(
  isKept: boolean,
  { iouWith, iouWithout, agreement }: NonNullable<TrainingReport["backbone"]>,
): string {
  const reasons = [
    ...(iouWith !== null && iouWithout !== null
      ? [`held-out IoU was ${iouWith.toFixed(3)} with it and ${iouWithout.toFixed(3)} without`]
      : []),
    ...(agreement === null
      ? []
      : [
          `on unseen frames, masks made without it have an IoU of ${agreement.toFixed(2)} with those made with it`,
        ]),
  ];
  const why =
    reasons.length > 0
      ? `: ${reasons.join(", and ")}`
      : isKept
        ? ": too few frames could show that it is not needed"
        : "";
  return isKept
    ? `The model keeps the backbone${why}. Segmenting needs its weights; for a faster model, set \`backbone: teacher\`.`
    : `The backbone served in training only${why}. The model needs no weights.`;
}

function describeExpectation(model: Segmenter, { heldOut, byGroup }: TrainingReport): string {
  if (hasOnlyStrokes(model))
    return "Held-out IoU: unknown, since strokes do not show where an outline runs. Look at the least confident masks.";
  if (model.heldOutIoU === null)
    return "Held-out IoU: unknown, since too few images are labelled to hold any out.";
  const meaning = byGroup
    ? "from other folders, videos or days than it had learned from"
    : "of the same series; expect less from another day or place";
  return `Held-out IoU: ${model.heldOutIoU.toFixed(3)} (on ${counted(heldOut, "image")} ${meaning}).`;
}

function adviceFor({ backbone, isQuick }: TrainingReport): string {
  const steps = [
    ...(isQuick ? ["train without `quick`"] : []),
    ...(backbone ? [] : ["use the backbone if you can"]),
    "check that all labels follow one rule",
    "segment the folder, then correct the least confident masks and train again with them",
  ];
  return `That is poor. To do better: ${steps.join("; ")}.`;
}
