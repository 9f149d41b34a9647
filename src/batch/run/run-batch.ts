import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../../core/input-error.js";
import { VERSION } from "../../core/version.js";
import { checkMeasureOptions, findClass } from "../../regions/index.js";
import type { Segmenter } from "../../segment/index.js";
import { FIND_CLASSES, type Find } from "../../segment/unsupervised/find-choices.js";
import { checkReadOptions, type ReadOptions } from "../../thermal/read-options.js";
import { type InputFile, isInside } from "../inputs/input-names.js";
import { alignClasses } from "../labels/align-classes.js";
import { checkSomeLabels, findLabels, type LabelIndex, masksIn } from "../labels/label-files.js";
import { type Entry, isResult } from "../results/entries.js";
import { finishRun, type RunSummary } from "../results/finish-run.js";
import { Journal, writeJournal } from "../results/journal.js";
import { RUN_FORMAT, type RunRecord } from "../results/read-results.js";
import { withResultFolder } from "../results/result-folder.js";
import {
  DEFAULT_OUTPUTS,
  OUTPUT_KINDS,
  type OutputKind,
  RESULT_FILES,
  RESULT_FOLDERS,
} from "../results/result-layout.js";
import { fileVersion, type Stamp, stampOf } from "../stamps.js";
import { FrameRunner } from "./frame-runner.js";
import type { BatchMeasureOptions, FrameSetup } from "./frame-task.js";
import { outputsAreIntact, type Plan, Schedule } from "./schedule.js";
import { type Shard, stampOfInputs } from "./shards.js";

export interface BatchOptions extends Pick<Plan, "signal" | "onProgress"> {
  /** From `listInputs`. */
  readonly inputs: readonly InputFile[];
  readonly out: string;
  /** Segment with this model. */
  readonly model?: Segmenter;
  /** What to look for without a model. Default `warm`. */
  readonly find?: Find;
  /** Instead of segmenting, measure these masks: a folder of labels, or one mask for every frame. */
  readonly masks?: string;
  /** A folder of labels, if it exists. Those without an unlabelled pixel replace the predicted masks. */
  readonly corrections?: string;
  /** Default: masks, overlays, table and report. */
  readonly outputs?: readonly OutputKind[];
  readonly read?: ReadOptions;
  readonly measure?: BatchMeasureOptions;
  readonly shard?: Shard;
  /** A sentence about the inputs, for the top of the report. */
  readonly note?: string;
  /** Default: one for each core, and none for a handful of frames. Results never depend on it. */
  readonly workers?: number;
}

export interface BatchSummary extends RunSummary {
  /** Frames whose results were already there. */
  readonly reused: number;
  /** Frames of other inputs whose files from an earlier run still hold, and were left in the folder. */
  readonly kept: number;
  /** The names of masks or corrections that belong to no input. */
  readonly unmatched: readonly string[];
  /** What was decided about the labels, as sentences. */
  readonly notes: readonly string[];
}

/**
 * Segments or measures every frame of the inputs, and writes the results. A frame that fails is reported and
 * the others finish. However a run ends, the next one with the same options does only what is left.
 */
export async function runBatch(options: BatchOptions): Promise<BatchSummary> {
  const { inputs, out, model, shard, signal, onProgress } = options;
  checkOutsideResults(options);
  const labels = findMasks(options);
  const { run, indexes } = describeRun(options, labels);
  const recipe = recipeOf(run);
  const legend =
    labels && stampOf(JSON.stringify([labels.legend.classOfPaint, labels.legend.byPaletteIndex, indexes]));

  return withResultFolder(out, run, async (folder) => {
    const plan: Plan = { inputs, labels, shard, recipe, legend, folder, signal, onProgress };
    const setup: FrameSetup = {
      ...run,
      ...{ model, folder, skipsNotes: inputs.length > 1 },
      labels: labels && { legend: labels.legend, indexes },
    };
    const counts = await fillJournal(plan, new FrameRunner(setup, options.workers));
    const summary = await finishRun(folder, run);
    return { ...summary, ...counts, unmatched: labels?.unmatched ?? [], notes: labels?.legend.notes ?? [] };
  });
}

/** Does the frames, and leaves the journal with this run's entries in order. */
async function fillJournal(plan: Plan, runner: FrameRunner): Promise<{ reused: number; kept: number }> {
  const journal = new Journal(plan.folder.path, plan.inputs);
  const schedule = new Schedule(plan, journal, runner);
  let kept = 0;
  function* entries(): Generator<Entry> {
    try {
      yield* schedule.entries();
      for (const entry of journal.others()) {
        if (!stillHolds(entry, plan)) continue;
        kept++;
        yield { ...entry, order: undefined };
      }
    } finally {
      // Windows will not replace a file that is open.
      journal.close();
    }
  }
  try {
    await schedule.run();
    writeJournal(plan.folder.path, entries());
  } finally {
    await runner.close();
    journal.close();
  }
  return { reused: schedule.reused, kept };
}

function stillHolds(entry: Entry, { recipe, folder }: Plan): boolean {
  if (!isResult(entry) || entry.origin.recipe !== recipe || Object.keys(entry.outputs).length === 0)
    return false;
  const isUnchanged = entry.origin.sources.every(([path, version]) => fileVersion(path) === version);
  return isUnchanged && outputsAreIntact(folder, entry);
}

function findMasks({ inputs, masks, corrections }: BatchOptions): LabelIndex | undefined {
  if (masks === undefined)
    return corrections && existsSync(corrections) ? findLabels(inputs, corrections) : undefined;
  const labels = findLabels(inputs, masks);
  checkSomeLabels(
    labels,
    inputs,
    masks,
    " To use one mask for every frame, give its file instead of the folder.",
  );
  return labels;
}

/** Checks the options, and puts them in the one form that is recorded. */
function describeRun(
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
function recipeOf({ outputs, shard, corrections, note, ...settings }: RunRecord): Stamp {
  const ofFrames = outputs.filter((kind) => kind === "coco" || RESULT_FOLDERS.includes(kind));
  return stampOf(JSON.stringify([settings, ofFrames]));
}

/** A run replaces and removes its own earlier files, so none of them can be its input. */
function checkOutsideResults({ inputs, out, masks, corrections }: BatchOptions): void {
  if (!existsSync(out)) return;
  const real = (path: string) => (existsSync(path) ? realpathSync.native(path) : resolve(path));
  const results = [...RESULT_FOLDERS, ...Object.values(RESULT_FILES)].map((name) => real(join(out, name)));
  const labels = [masks ?? [], corrections ?? []].flat().map(masksIn);
  for (const path of [...labels, ...inputs.map((input) => input.path)]) {
    const source = real(path);
    if (!results.some((result) => isInside(source, result))) continue;
    throw new InputError("output-is-input", {
      at: { file: path },
      problem: "this input lies where the results would be written",
      remedy: "Choose another --out, or move the input out of it.",
    });
  }
}
