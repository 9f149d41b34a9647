import { isMainThread } from "node:worker_threads";
import { quote } from "../../core/wording.js";
import type { LabelMap, Roi } from "../../labels/index.js";
import {
  correctByBlackbody,
  findClass,
  hasThreshold,
  type MeasureOptions,
  measureFrame,
  offsetFrame,
} from "../../regions/index.js";
import { segmentFrame } from "../../segment/segment-frame.js";
import type { Segmentation } from "../../segment/segmentation.js";
import { needsBackbone } from "../../segment/segmenter.js";
import type { Frame } from "../../thermal/index.js";
import type { RunRecord } from "../results/run-record.js";
import { applyCorrection, isWhole } from "./correction.js";
import { stageFrameFiles } from "./frame-files.js";
import type { FrameContext, FrameFindings, FrameSetup } from "./frame-task.js";

const NO_VALUES = "It has a frame in which no pixel has a value, so that nothing could be measured there.";

/** The way of one frame: read it, find its regions, measure them, and stage its files. */
export async function measureOneFrame(context: FrameContext, labels?: LabelMap): Promise<FrameFindings> {
  const { setup, recording, index, rois, warn } = context;
  const { run } = setup;
  const stored = await recording.frame(index);
  if (stored.values.every(Number.isNaN)) warn(NO_VALUES);
  const { frame, offset } = run.blackbody
    ? correctByBlackbody(stored, rois ?? [], run.blackbody)
    : { frame: stored, offset: undefined };
  const { mask, confidence, probabilities, corrected } = await findMask(setup, frame, labels);
  const readAt = async (emissivity: number) =>
    offsetFrame(await recording.frame(index, { emissivity }), offset ?? 0);
  // Values that are no degrees do not depend on the emissivity.
  const ownFrames = recording.basis && (await framesByEmissivity(run, rois, readAt, warn));
  const measured = measureFrame(frame, mask, { ...run.measure, classes: run.classes, rois, ...ownFrames });
  return {
    regions: measured.regions,
    confidence,
    corrected,
    clipped: frame.clipped,
    seconds: frame.seconds,
    blackbodyOffset: offset,
    ...(await stageFrameFiles(context, { ...measured, frame, probabilities })),
  };
}

/** There is no mask where drawn regions or a threshold are all that a run has. */
async function findMask(
  setup: FrameSetup,
  frame: Frame,
  labels?: LabelMap,
): Promise<Partial<Segmentation> & { corrected: boolean }> {
  const { command, measure, rois } = setup.run;
  if (command === "measure") return { mask: labels, corrected: false };
  if (labels && isWhole(labels)) return { mask: labels, corrected: true };
  const predicted = await predict(setup, frame);
  if (!labels) return { ...predicted, corrected: false };
  // A threshold alone looks at the whole frame, as class 1.
  const everywhere = Number(hasThreshold(measure) && !rois);
  const before = predicted?.mask ?? {
    ...labels,
    indexes: new Uint8Array(labels.indexes.length).fill(everywhere),
  };
  const mask = applyCorrection(before, labels);
  return { ...predicted, mask, corrected: mask !== before };
}

async function predict({ model, models, run }: FrameSetup, frame: Frame): Promise<Segmentation | undefined> {
  const probabilities = run.outputs.includes("probabilities");
  if (model && needsBackbone(model)) {
    // This module also holds training, which would slow every worker's start.
    const { segmentWithBackbone } = await import("../../segment/with-backbone.js");
    const { sharedBackbone } = await import("../weights/index.js");
    // A worker keeps to its own core, since the others have frames of their own.
    const backbone = await sharedBackbone({ models, threads: isMainThread ? undefined : 1 });
    return segmentWithBackbone(backbone, model, frame, { probabilities });
  }
  if (model) return segmentFrame(model, frame, { probabilities });
  if (!run.find) return undefined;
  const { findRegion } = await import("../../segment/unsupervised/find-region.js");
  return findRegion(frame, { find: run.find, probabilities });
}

/** Reads the frame again for each class or drawn region that has an emissivity of its own. */
async function framesByEmissivity(
  { measure, classes }: RunRecord,
  rois: readonly Roi[] | undefined,
  readAt: (emissivity: number) => Promise<Frame>,
  warn: FrameContext["warn"],
): Promise<Pick<MeasureOptions, "classFrames" | "roiFrames">> {
  const classFrames: Record<number, Frame> = {};
  const roiFrames = new Map<string, Frame>();
  for (const [name, emissivity] of Object.entries(measure.classEmissivity ?? {})) {
    if (rois?.some((roi) => roi.name === name)) roiFrames.set(name, await readAt(emissivity));
    else if (!rois || classes.includes(name))
      classFrames[findClass(classes, name)] = await readAt(emissivity);
    else warn(`It has no region ${quote(name)}, for which an emissivity is given.`);
  }
  return { classFrames, roiFrames };
}
