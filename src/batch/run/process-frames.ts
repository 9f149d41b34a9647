import { InputError } from "../../core/input-error.js";
import { type LabelMap, UNLABELLED } from "../../labels/index.js";
import { findClass, measureRegions } from "../../regions/index.js";
import { segmentFrame } from "../../segment/segment-frame.js";
import type { Segmentation } from "../../segment/segmentation.js";
import type { Frame, Recording } from "../../thermal/index.js";
import { faultUnlessFatal } from "../file-errors.js";
import { recordingOpener } from "../file-source.js";
import { frameName, type InputFile } from "../inputs/input-names.js";
import { renumber } from "../labels/align-classes.js";
import { readLabels } from "../labels/read-labels.js";
import type { Entry, FrameResult } from "../results/entries.js";
import { describeProblem } from "../results/problems.js";
import { stageFrameFiles } from "./frame-files.js";
import type { FrameSetup, FrameTask, Job, TaskOutcome } from "./frame-task.js";

const NO_VALUES = "It has a frame in which no pixel has a value, so that nothing could be measured there.";

/** Gives the function that does a run's tasks. It answers with problems, and throws only what must end the run. */
export function frameProcessor(setup: FrameSetup): (task: FrameTask) => Promise<TaskOutcome> {
  const open = recordingOpener(setup.run.read);
  return async ({ input, jobs }) => {
    const problemAt = (frame: number, error: unknown) =>
      describeProblem(faultUnlessFatal(error, input.path), input, frame, setup.skipsNotes);
    let recording: Recording;
    try {
      recording = await open(input);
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

async function processFrame(
  setup: FrameSetup,
  input: InputFile,
  recording: Recording,
  job: Job,
): Promise<FrameResult> {
  const { frames, width, height, camera, gps, basis, settings } = recording;
  const name = frameName(input.stem, job.frame, frames);
  const own = await usersMask(setup, recording, job);
  const frame = await recording.frame(job.frame);
  const { mask, confidence, probabilities }: Partial<Segmentation> & { mask: LabelMap } = own
    ? { mask: own }
    : await predict(setup, frame);
  const classFrames = await framesByClass(setup, recording, job.frame);
  const regions = measureRegions(frame, mask, {
    ...setup.run.measure,
    classes: setup.run.classes,
    classFrames,
  });
  const warnings = frame.values.every(Number.isNaN) ? [...recording.warnings, NO_VALUES] : recording.warnings;
  return {
    ...{ file: input.file, frame: job.frame, frames, name, regions, confidence },
    corrected: own !== undefined && setup.run.command === "segment",
    ...{ width, height, camera, gps, basis, settings, clipped: frame.clipped },
    ...(warnings.length > 0 && { warnings }),
    origin: job.origin,
    ...stageFrameFiles(setup, { name, frame, basis, mask, probabilities }),
  };
}

/** The mask to be measured or, in `segment`, a correction. Strokes correct nothing: they are for training. */
async function usersMask(
  { run: { command }, labels }: FrameSetup,
  recording: Recording,
  { label }: Job,
): Promise<LabelMap | undefined> {
  const map = label && labels && renumber(await readLabels(label, labels.legend, recording), labels.indexes);
  if (command === "segment") return map?.indexes.includes(UNLABELLED) ? undefined : map;
  if (map) return map;
  throw new InputError("no-mask", {
    problem: "it has no mask",
    remedy: "Save one under the image's name, or give `labels` one PNG to use for every frame.",
  });
}

async function predict({ model, run: { find, outputs } }: FrameSetup, frame: Frame): Promise<Segmentation> {
  const probabilities = outputs.includes("probabilities");
  if (model) return segmentFrame(model, frame, { probabilities });
  const { findRegion } = await import("../../segment/unsupervised/find-region.js");
  return findRegion(frame, { find, probabilities });
}

async function framesByClass({ run: { measure, classes } }: FrameSetup, recording: Recording, index: number) {
  const frames: Record<number, Frame> = {};
  // Values that are no degrees do not depend on the emissivity.
  for (const [name, emissivity] of Object.entries((recording.basis && measure.classEmissivity) || {})) {
    frames[findClass(classes, name)] = await recording.frame(index, { emissivity });
  }
  return frames;
}
