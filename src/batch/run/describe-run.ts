import { hash } from "node:crypto";
import { InputError } from "../../core/input-error.js";
import { VERSION } from "../../core/version.js";
import type { ClassNames } from "../../labels/index.js";
import { checkMeasureOptions, findClass, hasThreshold, thresholdClasses } from "../../regions/index.js";
import type { Segmenter } from "../../segment/index.js";
import { FIND_CHOICES, FIND_CLASSES } from "../../segment/unsupervised/find-choices.js";
import { PALETTE_NAMES } from "../../thermal/palettes.js";
import { checkReadOptions } from "../../thermal/read-options.js";
import { type Stamp, stampOf } from "../files/stamps.js";
import type { InputFile } from "../inputs/input-names.js";
import { stampOfInputs } from "../inputs/shards.js";
import { alignClasses } from "../labels/index.js";
import { DEFAULT_OUTPUTS, FRAME_OUTPUTS, MEASURE_DEFAULTS, OUTPUT_KINDS } from "../results/result-layout.js";
import { RUN_FORMAT, type RunRecord } from "../results/run-record.js";
import type { RunOptions } from "./options.js";

interface Found {
  readonly inputs: readonly InputFile[];
  readonly model?: Segmenter;
  /** Those of the masks to measure, or of the corrections. */
  readonly labelledClasses?: ClassNames;
  readonly fields: readonly string[];
}

/** Puts the options in the one form that is recorded. `indexes` say where the labels' classes are among the run's. */
export function describeRun(
  options: RunOptions,
  { inputs, model, labelledClasses, fields }: Found,
): { run: RunRecord; indexes: readonly number[] } {
  const { command, read = {}, rois, roiName, blackbody, span, palette, title, note, shard } = options;
  const wanted = new Set(options.outputs ?? (command === "segment" ? DEFAULT_OUTPUTS : MEASURE_DEFAULTS));
  if (wanted.has("video")) wanted.add("overlays");
  const { above = options.measure?.above, below = options.measure?.below } = options;
  const split = options.measure?.instances || wanted.has("instances") || options.measure?.split;
  const measure = { ...options.measure, split, above, below };

  const isFoundOtherwise = rois !== undefined || hasThreshold(measure);
  const find =
    model || command === "measure" ? undefined : (options.find ?? (isFoundOtherwise ? undefined : "warm"));
  const onlyThreshold = hasThreshold(measure) && rois === undefined && options.labels === undefined;
  const predicted =
    model?.classes ?? (find ? FIND_CLASSES[find] : onlyThreshold ? thresholdClasses(measure) : []);
  const { classes, indexes } = alignClasses(predicted, labelledClasses ?? []);
  // The names of drawn regions are not known until each frame's are read.
  checkMeasureOptions({ ...measure, classes, rois: rois === undefined ? undefined : [] });
  for (const name of Object.keys((rois === undefined && measure.classEmissivity) || {}))
    findClass(classes, name);

  const run: RunRecord = {
    format: RUN_FORMAT,
    version: VERSION,
    command,
    model: model && { sha256: hash("sha256", JSON.stringify(model)), heldOutIoU: model.heldOutIoU },
    ...{ find, classes, read, measure, roiName, blackbody, span, palette, title, note },
    corrections: options.corrections === undefined ? undefined : true,
    rois: rois === undefined ? undefined : true,
    fields: fields.length > 0 ? fields : undefined,
    outputs: OUTPUT_KINDS.filter((kind) => wanted.has(kind)),
    shard: shard && { ...shard, inputs: stampOfInputs(inputs) },
  };
  return { run, indexes };
}

/** All that a frame's entry depends on, besides its own files. The table and the report are made afresh anyway. */
export function recipeOf({
  outputs,
  shard,
  corrections,
  title,
  note,
  fields,
  ...settings
}: RunRecord): Stamp {
  return stampOf(JSON.stringify([settings, outputs.filter((kind) => FRAME_OUTPUTS.includes(kind))]));
}

/** Refuses what can be seen to be wrong before any file is read. */
export function checkOptions(options: RunOptions): void {
  const {
    command,
    out,
    labels,
    rois,
    blackbody,
    find,
    outputs = [],
    span,
    palette,
    shard,
    workers = 1,
  } = options;
  const refuse = (problem: string, remedy: string) => {
    throw new InputError("bad-option", { problem, remedy });
  };
  const checkChoice = (name: string, value: string | undefined, choices: readonly string[]) => {
    if (value === undefined || choices.includes(value)) return;
    refuse(`\`${name}\` cannot be "${value}"`, `Choose from: ${choices.join(", ")}.`);
  };
  const isCount = (value: number) => Number.isInteger(value) && value >= 1;
  if (!out) refuse("there is no folder for the results", "Give one as `out`.");
  if (
    command === "measure" &&
    !labels &&
    !rois &&
    !hasThreshold(options) &&
    !hasThreshold(options.measure ?? {})
  )
    refuse("there is nothing to measure", "Give `labels`, `rois`, `above` or `below`.");
  if (blackbody && !rois) refuse("`blackbody` names a drawn region, and there are none", "Give `rois` too.");
  if (options.roiName && !rois)
    refuse("`roiName` is for drawn regions, and there are none", "Give `rois` too.");
  if (options.measure?.instances && !labels)
    refuse("`instances` says how to read masks", "Give `labels` too.");
  if (blackbody && !Number.isFinite(blackbody.temperature))
    refuse("`blackbody` has no temperature", "Give it in °C.");
  if (span && !(span[0] < span[1]))
    refuse(`\`span\` cannot be ${span}`, "Give two numbers, the lower first.");
  if (shard && !(isCount(shard.index) && isCount(shard.count) && shard.index <= shard.count))
    refuse(`there is no shard ${shard.index} of ${shard.count}`, "Count them from 1.");
  if (!isCount(workers)) refuse(`\`workers\` cannot be ${workers}`, "Give a whole number, 1 or more.");
  checkChoice("find", find, FIND_CHOICES);
  checkChoice("palette", palette, PALETTE_NAMES);
  for (const kind of outputs) checkChoice("outputs", kind, OUTPUT_KINDS);
  checkReadOptions(options.read ?? {});
}
