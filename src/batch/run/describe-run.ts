import { createHash } from "node:crypto";
import { VERSION } from "../../core/version.js";
import { checkMeasureOptions, findClass } from "../../regions/options.js";
import { FIND_CLASSES } from "../../segment/unsupervised/find-choices.js";
import { checkReadOptions } from "../../thermal/read-options.js";
import { stampOfInputs } from "../inputs/shards.js";
import { alignClasses } from "../labels/align-classes.js";
import type { LabelIndex } from "../labels/label-files.js";
import { DEFAULT_OUTPUTS, OUTPUT_KINDS, RESULT_FOLDERS } from "../results/result-layout.js";
import { RUN_FORMAT, type RunRecord } from "../results/run-record.js";
import { type Stamp, stampOf } from "../stamps.js";
import type { BatchOptions } from "./run-batch.js";

/** Checks the options, and puts them in the one form that is recorded. */
export function describeRun(
  options: BatchOptions,
  labels?: LabelIndex,
): { run: RunRecord; indexes: readonly number[] } {
  const { model, masks, read = {}, measure = {}, outputs = DEFAULT_OUTPUTS, shard } = options;
  const find = model || masks !== undefined ? undefined : (options.find ?? "warm");
  const predicted = model?.classes ?? (find ? FIND_CLASSES[find] : []);
  const aligned = alignClasses(predicted, labels?.legend.classes ?? []);
  const { classes } = aligned;
  checkReadOptions(read);
  checkMeasureOptions({ ...measure, classes });
  for (const name of Object.keys(measure.classEmissivity ?? {})) findClass(classes, name);
  const sha256 = model && createHash("sha256").update(JSON.stringify(model)).digest("hex");
  const run: RunRecord = {
    format: RUN_FORMAT,
    version: VERSION,
    command: masks === undefined ? "segment" : "measure",
    model: model && sha256 ? { sha256, heldOutIoU: model.heldOutIoU } : undefined,
    ...{ find, classes, read, measure, note: options.note },
    corrections: options.corrections === undefined ? undefined : true,
    outputs: OUTPUT_KINDS.filter((kind) => outputs.includes(kind)),
    shard: shard && { ...shard, inputs: stampOfInputs(options.inputs) },
  };
  return { run, indexes: aligned.indexes };
}

/** All that a frame's entry depends on, besides its own files. The table and the report are made afresh anyway. */
export function recipeOf({ outputs, shard, corrections, note, ...settings }: RunRecord): Stamp {
  const ofFrames = outputs.filter((kind) => kind === "coco" || RESULT_FOLDERS.includes(kind));
  return stampOf(JSON.stringify([settings, ofFrames]));
}
