import { hash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../../core/input-error.js";
import { VERSION } from "../../core/version.js";
import { counted, shortList } from "../../core/wording.js";
import { checkMeasureOptions, findClass } from "../../regions/options.js";
import type { Segmenter } from "../../segment/index.js";
import { FIND_CLASSES } from "../../segment/unsupervised/find-choices.js";
import { checkReadOptions } from "../../thermal/read-options.js";
import { type InputFile, isInside } from "../inputs/input-names.js";
import { masksIn } from "../inputs/own-results.js";
import { stampOfInputs } from "../inputs/shards.js";
import { alignClasses } from "../labels/align-classes.js";
import { LazyList } from "../lists/lazy-list.js";
import type { Source } from "../results/entries.js";
import {
  DEFAULT_OUTPUTS,
  MEASURE_DEFAULTS,
  OUTPUT_KINDS,
  RESULT_FILES,
  RESULT_FOLDERS,
} from "../results/result-layout.js";
import { RUN_FORMAT, type RunRecord } from "../results/run-record.js";
import { fileVersion, type Stamp, stampOf } from "../stamps.js";
import type { FrameSetup, Job } from "./frame-task.js";
import type { RunOptions } from "./options.js";

/** What a run is to do. Making it reads the model and the labels, and writes nothing. */
export interface Plan {
  readonly inputs: readonly InputFile[];
  readonly setup: FrameSetup;
  readonly recipe: Stamp;
  /** Ask before the frame is read, so that a change of its files during the run is noticed by the next. */
  jobFor(input: InputFile, frame: number): Job;
}

export async function planRun(inputs: readonly InputFile[], options: RunOptions): Promise<Plan> {
  checkOutsideResults(inputs, options);
  const model =
    typeof options.model === "string"
      ? (await import("../model-file.js")).readModelFile(options.model)
      : options.model;
  const found = await findMasks(inputs, options);
  const { run, indexes } = describeRun(inputs, options, model, found?.legend.classes);
  const labels = found && { legend: found.legend, indexes };
  const recipe = recipeOf(run);
  const legend = found && stampOf(JSON.stringify(labels));
  return {
    inputs,
    recipe,
    setup: { run, out: options.out, model, labels, skipsNotes: inputs.length > 1 },
    jobFor(input, frame) {
      const label = found?.labelOf(input, frame);
      const sources = [input, label].flatMap((file): Source[] =>
        file ? [[resolve(file.path), fileVersion(file.path)]] : [],
      );
      return { frame, label, origin: { recipe, legend: label && legend, sources } };
    },
  };
}

/** The masks to measure, or the corrections. */
async function findMasks(inputs: readonly InputFile[], { labels, corrections, onNote }: RunOptions) {
  const place = labels ?? corrections;
  if (place === undefined) return undefined;
  const { checkSomeLabels, findLabels } = await import("../labels/label-files.js");
  const found = await findLabels(LazyList.of(inputs), place);
  const hint = " To use one mask for every frame, give its file instead of the folder.";
  if (labels !== undefined) checkSomeLabels(found, LazyList.of(inputs), place, hint);
  const { unmatched } = found;
  for (const note of found.legend.notes) onNote?.(note);
  if (unmatched.length > 0)
    onNote?.(
      `No image was found for ${counted(unmatched.length, "label file")}: ${shortList(unmatched, 3)}.`,
    );
  return found;
}

/** Checks the options, and puts them in the one form that is recorded. */
function describeRun(
  inputs: readonly InputFile[],
  options: RunOptions,
  model: Segmenter | undefined,
  labelledClasses: readonly string[] = [],
): { run: RunRecord; indexes: readonly number[] } {
  const { command, read = {}, measure = {}, shard, note } = options;
  const { outputs = command === "segment" ? DEFAULT_OUTPUTS : MEASURE_DEFAULTS } = options;
  const find = model || command === "measure" ? undefined : (options.find ?? "warm");
  const predicted = model?.classes ?? (find ? FIND_CLASSES[find] : []);
  const { classes, indexes } = alignClasses(predicted, labelledClasses);
  checkReadOptions(read);
  checkMeasureOptions({ ...measure, classes });
  for (const name of Object.keys(measure.classEmissivity ?? {})) findClass(classes, name);
  const run: RunRecord = {
    format: RUN_FORMAT,
    version: VERSION,
    command,
    model: model && { sha256: hash("sha256", JSON.stringify(model)), heldOutIoU: model.heldOutIoU },
    ...{ find, classes, read, measure, note },
    corrections: options.corrections === undefined ? undefined : true,
    outputs: OUTPUT_KINDS.filter((kind) => outputs.includes(kind)),
    shard: shard && { ...shard, inputs: stampOfInputs(inputs) },
  };
  return { run, indexes };
}

/** All that a frame's entry depends on, besides its own files. The table and the report are made afresh anyway. */
function recipeOf({ outputs, shard, corrections, note, ...settings }: RunRecord): Stamp {
  const ofFrames = outputs.filter((kind) => kind === "coco" || RESULT_FOLDERS.includes(kind));
  return stampOf(JSON.stringify([settings, ofFrames]));
}

/** A run replaces and removes its own earlier files, so none of them can be its input. */
function checkOutsideResults(inputs: readonly InputFile[], { out, labels, corrections }: RunOptions): void {
  if (!existsSync(out)) return;
  const real = (path: string) => (existsSync(path) ? realpathSync.native(path) : resolve(path));
  const results = [...RESULT_FOLDERS, ...Object.values(RESULT_FILES)].map((name) => real(join(out, name)));
  const masks = [labels ?? [], corrections ?? []].flat().map(masksIn);
  for (const path of [...masks, ...inputs.map((input) => input.path)]) {
    const source = real(path);
    if (!results.some((result) => isInside(source, result))) continue;
    throw new InputError("output-is-input", {
      at: { file: path },
      problem: "this input lies where the results would be written",
      remedy: "Choose another `out`, or move the input out of it.",
    });
  }
}
