import { InputError } from "../../core/input-error.js";
import { isDoubtful } from "../../segment/confidence.js";
import type { Recording } from "../../thermal/index.js";
import { faultUnlessFatal } from "../files/file-errors.js";
import { frameName, type InputFile } from "../inputs/input-names.js";
import { recordingOpener } from "../inputs/open-input.js";
import { readLabelRuns, readLabels, readRois, renumber, renumberRuns } from "../labels/index.js";
import { isMap } from "../maps/index.js";
import type { Entry, FrameResult } from "../results/entries.js";
import { describeProblem } from "../results/problems.js";
import type { Handler } from "../workers/pool-worker.js";
import type { FrameContext, FrameFindings, FrameSetup, FrameTask, Job, TaskOutcome } from "./frame-task.js";
import { measureOneFrame } from "./measure-frame.js";
import { measureMap } from "./measure-map.js";
import { asRecording } from "./video-frames.js";

/** Gives the function that does a run's tasks. It answers with problems, and throws only what must end the run. */
export function frameProcessor(setup: FrameSetup): Handler<FrameTask, TaskOutcome, number> {
  const open = recordingOpener(setup.run.read);
  return async ({ input, jobs, video }, onProgress, signal) => {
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
      const entry = processFrame({ setup, recording, onProgress, signal }, input, job);
      entries.push(await entry.catch((error) => ({ ...problemAt(job.frame, error), frames })));
    }
    return { frames, entries };
  };
}

async function processFrame(
  task: Pick<FrameContext, "setup" | "recording" | "onProgress" | "signal">,
  input: InputFile,
  job: Job,
): Promise<FrameResult> {
  const { setup, recording } = task;
  const { frames, width, height, camera, gps, orientation, basis, settings } = recording;
  checkHasRegions(setup, job);
  const name = frameName(input.stem, job.frame, frames);
  const warnings = [...recording.warnings];
  const { roiName, rois: hasRois } = setup.run;
  const rois = job.drawn ? await readRois(job.drawn, recording, { roiName }) : hasRois && [];
  const warn = (warning: string) => void warnings.push(warning);
  const findings = await measureWithLabels({ ...task, index: job.frame, name, rois, warn }, job);
  const { confidence } = findings;
  return {
    ...{
      file: input.file,
      frame: job.frame,
      frames,
      name,
      width,
      height,
      camera,
      gps,
      orientation,
      basis,
      settings,
    },
    ...findings,
    ...(confidence !== undefined && isDoubtful(confidence) && { doubtful: true }),
    ...(warnings.length > 0 && { warnings }),
  };
}

async function measureWithLabels(context: FrameContext, { label }: Job): Promise<FrameFindings> {
  const { setup, recording, warn } = context;
  if (!label || !setup.labels) return isMap(recording) ? measureMap(context) : measureOneFrame(context);
  const { legend, indexes } = setup.labels;
  // That one shape covers another matters only where the shapes themselves are measured.
  const onWarning = setup.run.command === "measure" ? warn : undefined;
  return isMap(recording)
    ? measureMap(context, renumberRuns(await readLabelRuns(label, legend, recording, onWarning), indexes))
    : measureOneFrame(context, renumber(await readLabels(label, legend, recording, onWarning), indexes));
}

/** Skips a frame that has neither a mask nor drawn regions, in a run that has nothing else to measure. */
function checkHasRegions({ run, labels }: FrameSetup, { label, drawn }: Job): void {
  const needsOwn = run.command === "measure" ? labels || run.rois : run.rois && !run.model && !run.find;
  if (!needsOwn || label || drawn) return;
  throw new InputError("no-mask", {
    problem: run.rois ? "it has no drawn regions" : "it has no mask",
    remedy: `Save a file under the image's name, or give \`${run.rois ? "rois" : "labels"}\` one file to use for every frame.`,
  });
}
