import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../../core/input-error.js";
import { counted, shortList } from "../../core/wording.js";
import { availableThreads } from "../../kernels/thread-launcher.js";
import { contentStamper, fileVersion, type Stamp, stampOf } from "../files/stamps.js";
import { type InputFile, isInside } from "../inputs/input-names.js";
import { masksIn } from "../inputs/walk.js";
import { findLabels, findRois, type LabelMatches } from "../labels/index.js";
import type { Origin } from "../results/entries.js";
import { RESULT_FILES, RESULT_FOLDERS } from "../results/result-layout.js";
import type { Pool } from "../workers/pool.js";
import { checkOptions, describeRun, recipeOf } from "./describe-run.js";
import type { FrameSetup, Job } from "./frame-task.js";
import type { RunOptions } from "./options.js";

/** What a run is to do. Making it reads the model, the labels and the field log, and writes nothing. */
export interface Plan {
  readonly inputs: readonly InputFile[];
  readonly setup: FrameSetup;
  readonly recipe: Stamp;
  /** Ask before the frame is read, so that a change of its files during the run is noticed by the next. */
  jobFor(input: InputFile, frame: number): { job: Job; origin: Origin };
}

export async function planRun(listed: readonly InputFile[], options: RunOptions, pool?: Pool): Promise<Plan> {
  checkOptions(options);
  checkOutsideResults(listed, options);
  const { out, models, roiName, onNote } = options;
  const model =
    typeof options.model === "string"
      ? (await import("../model-file.js")).readModelFile(options.model)
      : options.model;
  const { inputs, columns } = await withFieldLog(listed, options);

  const place = options.labels ?? options.corrections;
  const required = options.labels !== undefined;
  const masks =
    place === undefined
      ? undefined
      : await findLabels(inputs, place, { required, pool, instances: options.measure?.instances });
  const rois =
    options.rois === undefined ? undefined : findRois(inputs, options.rois, { roiName, required: true });
  for (const note of [
    ...(masks?.notes ?? []),
    ...unmatchedNote(masks, "label file"),
    ...unmatchedNote(rois, "file of regions", "files of regions"),
  ])
    onNote?.(note);

  const needsSpan = options.outputs?.includes("video") && !options.span;
  const span = needsSpan
    ? await (await import("./find-span.js")).findSpan(inputs, options.read)
    : options.span;
  const found = { inputs, model, labelledClasses: masks?.legend.classes, fields: columns };
  const { run, indexes } = describeRun({ ...options, span }, found);
  const labels = masks && { legend: masks.legend, indexes };
  const recipe = recipeOf(run);
  const legend = masks && stampOf(JSON.stringify([{ ...masks.legend, notes: [] }, indexes]));
  const coresEach = Math.max(1, Math.floor((options.workers ?? availableThreads()) / inputs.length));
  const stampOfFile = contentStamper();
  return {
    inputs,
    recipe,
    setup: { run, out, model, models, labels, coresEach, skipsNotes: inputs.length > 1 },
    jobFor(input, frame) {
      const job = { frame, label: masks?.labelOf(input, frame), drawn: rois?.labelOf(input, frame) };
      const files = [job.label ?? [], job.drawn ?? []].flat();
      const origin: Origin = {
        recipe,
        legend: job.label && legend,
        read: input.read,
        sources: [[resolve(input.path), fileVersion(input.path)]],
        // A label with a fault, such as a rival, gives no result whatever it holds.
        labels: files.map(({ path, fault }) => [resolve(path), fault ? 0 : stampOfFile(path)]),
      };
      return { job, origin };
    },
  };
}

async function withFieldLog(inputs: readonly InputFile[], options: RunOptions) {
  if (options.metadata === undefined && options.namePattern === undefined)
    return { inputs, columns: [...new Set(inputs.flatMap(({ fields = {} }) => Object.keys(fields)))] };
  const logged = await (await import("../field-log/index.js")).applyFieldLog(inputs, options);
  for (const note of logged.notes) options.onNote?.(note);
  return logged;
}

function unmatchedNote(matches: LabelMatches | undefined, noun: string, plural?: string): string[] {
  const names = matches?.unmatched ?? [];
  if (names.length === 0) return [];
  return [`No image was found for ${counted(names.length, noun, plural)}: ${shortList(names, 3)}.`];
}

/** A run replaces and removes its own earlier files, so none of them can be its input. */
function checkOutsideResults(inputs: readonly InputFile[], options: RunOptions): void {
  const { out, labels, corrections, rois, metadata } = options;
  if (!existsSync(out)) return;
  const real = (path: string) => (existsSync(path) ? realpathSync.native(path) : resolve(path));
  const results = [...RESULT_FOLDERS, ...Object.values(RESULT_FILES)].map((name) => real(join(out, name)));
  const others = [labels && masksIn(labels), corrections && masksIn(corrections), rois, metadata];
  for (const path of [...others, ...inputs.map((input) => input.path)]) {
    const source = path && real(path);
    if (!source || !results.some((result) => isInside(source, result))) continue;
    throw new InputError("output-is-input", {
      at: { file: path },
      problem: "this input lies where the results would be written",
      remedy: "Choose another `out`, or move the input out of it.",
    });
  }
}
