import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../../core/input-error.js";
import type { Segmenter } from "../../segment/index.js";
import type { Find } from "../../segment/unsupervised/find-choices.js";
import type { ReadOptions } from "../../thermal/read-options.js";
import { type InputFile, isInside } from "../inputs/input-names.js";
import { masksIn } from "../inputs/own-results.js";
import type { Shard } from "../inputs/shards.js";
import { finishRun, type RunSummary } from "../results/finish-run.js";
import { withResultFolder } from "../results/result-folder.js";
import { type OutputKind, RESULT_FILES, RESULT_FOLDERS } from "../results/result-layout.js";
import { stampOf } from "../stamps.js";
import type { Threads } from "../threads/threads.js";
import { describeRun, recipeOf } from "./describe-run.js";
import { fillJournal, type Plan, type Reuse } from "./fill-journal.js";
import type { BatchMeasureOptions, FrameSetup } from "./frame-task.js";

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
  /** Results never depend on them. They are closed once the frames are done, to make room for the report. */
  readonly threads: Threads;
}

export interface BatchSummary extends RunSummary, Reuse {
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
  const { inputs, out, model, masks, corrections, shard, signal, onProgress, threads } = options;
  checkOutsideResults(options);
  const place = masks ?? (corrections && existsSync(corrections) ? corrections : undefined);
  const labels =
    place === undefined ? undefined : await (await import("./find-masks.js")).findMasks(place, options);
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
    const counts = await fillJournal(plan, threads.use("frames", setup)).finally(() => threads.close());
    const summary = await finishRun(folder, run);
    return {
      ...summary,
      ...counts,
      unmatched: labels?.unmatched ?? [],
      notes: labels?.legend.notes ?? [],
    };
  });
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
