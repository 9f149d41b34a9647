import { isMainThread } from "node:worker_threads";
import { InputError } from "../../core/input-error.js";
import { quote } from "../../core/wording.js";
import type { LabelMap, Roi } from "../../labels/index.js";
import type { Backbone } from "../../pretrained/index.js";
import {
  correctByBlackbody,
  findClass,
  hasThreshold,
  type MeasureOptions,
  measureFrame,
  offsetFrame,
} from "../../regions/index.js";
import { isDoubtful } from "../../segment/confidence.js";
import type { Segmentation } from "../../segment/segmentation.js";
import { needsBackbone } from "../../segment/segmenter.js";
import { segmentWithBackbone } from "../../segment/with-backbone.js";
import type { Frame, Recording } from "../../thermal/index.js";
import { faultUnlessFatal } from "../file-errors.js";
import { recordingOpener } from "../file-source.js";
import { frameName, type InputFile } from "../inputs/input-names.js";
import { readLabels, readRois, renumber } from "../labels/index.js";
import type { Entry, FrameResult } from "../results/entries.js";
import { describeProblem } from "../results/problems.js";
import type { RunRecord } from "../results/run-record.js";
import { applyCorrection, isWhole } from "./correction.js";
import { stageFrameFiles } from "./frame-files.js";
import type { FrameSetup, FrameTask, Job, TaskOutcome } from "./frame-task.js";
import { asRecording } from "./video-frames.js";

const NO_VALUES = "It has a frame in which no pixel has a value, so that nothing could be measured there.";

type Warn = (warning: string) => void;

/** Gives the function that does a run's tasks. It answers with problems, and throws only what must end the run. */
export function frameProcessor(setup: FrameSetup): (task: FrameTask) => Promise<TaskOutcome> {
  const open = recordingOpener(setup.run.read);
  return async ({ input, jobs, video }) => {
    const problemAt = (frame: number, error: unknown) =>
      describeProblem(faultUnlessFatal(error, input.path), input, frame, setup.skipsNotes);
    let recording: Recording;
    try {
      recording = video ? asRecording(video) : await open(input);
    } catch (error) {
      return { entries: jobs.map(({ frame }) => problemAt(frame, error)) };
    }
    const { frames } = recording;
    const entries: Entry[] = [];
    for (const job of jobs) {
      const entry = processFrame(setup, input, recording, job);
      entries.push(await entry.catch((error) => ({ ...problemAt(job.frame, error), frames })));
    }
    return { frames, entries };
  };
}

/** The way of one frame: read it, find its regions, measure them, and stage its files. */
async function processFrame(
  setup: FrameSetup,
  input: InputFile,
  recording: Recording,
  job: Job,
): Promise<FrameResult> {
  const { run } = setup;
  const { frames, width, height, camera, gps, orientation, basis, settings } = recording;
  const name = frameName(input.stem, job.frame, frames);
  const warnings = [...recording.warnings];
  const warn: Warn = (warning) => warnings.push(warning);
  const { labels, rois } = await readUsersRegions(setup, recording, job, warn);

  const stored = await recording.frame(job.frame);
  if (stored.values.every(Number.isNaN)) warn(NO_VALUES);
  const { frame, offset } = run.blackbody
    ? correctByBlackbody(stored, rois ?? [], run.blackbody)
    : { frame: stored, offset: undefined };
  const { mask, confidence, probabilities, corrected } = await findMask(setup, frame, labels);
  const readAt = async (emissivity: number) =>
    offsetFrame(await recording.frame(job.frame, { emissivity }), offset ?? 0);
  // Values that are no degrees do not depend on the emissivity.
  const ownFrames = basis && (await framesByEmissivity(run, rois, readAt, warn));
  const measured = measureFrame(frame, mask, { ...run.measure, classes: run.classes, rois, ...ownFrames });
  return {
    ...{ file: input.file, frame: job.frame, frames, name, regions: measured.regions, confidence, corrected },
    ...{
      width,
      height,
      camera,
      gps,
      orientation,
      basis,
      settings,
      clipped: frame.clipped,
      seconds: frame.seconds,
      blackbodyOffset: offset,
    },
    ...(confidence !== undefined && isDoubtful(confidence) && { doubtful: true }),
    ...(warnings.length > 0 && { warnings }),
    ...(await stageFrameFiles(setup, { ...measured, name, frame, recording, rois, probabilities })),
  };
}

/** A frame's mask or correction, and its drawn regions. A frame that is left with nothing to measure is skipped. */
async function readUsersRegions(
  { run, labels: known }: FrameSetup,
  recording: Recording,
  { label, drawn }: Job,
  warn: Warn,
): Promise<{ labels?: LabelMap; rois?: readonly Roi[] }> {
  const needsOwn = run.command === "measure" ? known || run.rois : run.rois && !run.model && !run.find;
  if (needsOwn && !label && !drawn) {
    throw new InputError("no-mask", {
      problem: run.rois ? "it has no drawn regions" : "it has no mask",
      remedy: `Save them under the image's name, or give \`${run.rois ? "rois" : "labels"}\` one file to use for every frame.`,
    });
  }
  const onWarning = run.command === "measure" ? warn : undefined;
  return {
    labels:
      label && known && renumber(await readLabels(label, known.legend, recording, onWarning), known.indexes),
    rois: drawn ? await readRois(drawn, recording, { roiName: run.roiName }) : run.rois && [],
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
  if (model) {
    const network = needsBackbone(model) ? await sharedBackbone(models) : undefined;
    return segmentWithBackbone(network, model, frame, { probabilities });
  }
  if (!run.find) return undefined;
  const { findRegion } = await import("../../segment/unsupervised/find-region.js");
  return findRegion(frame, { find: run.find, probabilities });
}

let backbone: Promise<Backbone> | undefined;

/** Loaded once for a thread. A worker keeps to its own core, since the others have frames of their own. */
function sharedBackbone(models?: string): Promise<Backbone> {
  backbone ??= import("../weights/index.js")
    .then(({ openBackbone }) => openBackbone({ models, threads: isMainThread ? undefined : 1 }))
    .catch((error) => {
      backbone = undefined;
      throw error;
    });
  return backbone;
}

/** Reads the frame again for each class or drawn region that has an emissivity of its own. */
async function framesByEmissivity(
  { measure, classes }: RunRecord,
  rois: readonly Roi[] | undefined,
  readAt: (emissivity: number) => Promise<Frame>,
  warn: Warn,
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
