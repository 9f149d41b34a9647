import { holdsResults } from "../batch/inputs/own-results.js";
import type { OutputKind } from "../batch/results/result-layout.js";
import type { BatchOptions, BatchSummary } from "../batch/run/run-batch.js";
import { keepHeapsSmall } from "../batch/threads/small-heaps.js";
import { withThreads } from "../batch/threads/threads.js";
import { counted } from "../core/wording.js";
import type { BatchFlags } from "./batch-options.js";
import { findInputs } from "./find-inputs.js";
import { readOptionsFrom } from "./frame-options.js";
import { startProgress } from "./progress.js";
import { NAMES_SHOWN, someOf, warn } from "./terminal.js";

const INTERRUPTED = 130;

/** Where the masks come from. */
interface MaskSource extends Pick<BatchOptions, "find" | "masks" | "corrections"> {
  readonly modelFile?: string;
}

/** The common part of `segment` and `measure`. Most of its code, and the model, load while the workers start. */
export async function runAndReport(
  paths: readonly string[],
  flags: BatchFlags,
  defaults: readonly OutputKind[],
  { modelFile, ...source }: MaskSource,
): Promise<void> {
  keepHeapsSmall();
  const { out, shard, workers, only = defaults, also = [] } = flags;
  const inputs = findInputs(paths, source.masks ?? source.corrections);
  const summary = await withThreads(workers, async (threads) => {
    // A run that resumes may have nothing left for them to do.
    if (!holdsResults(out)) threads.warmUp("frames", Math.ceil(inputs.length / (shard?.count ?? 1)));
    const model =
      modelFile === undefined ? undefined : (await import("../batch/model-file.js")).readModelFile(modelFile);
    const [read, measure] = [readOptionsFrom(flags), measureOptionsFrom(flags)];
    return runWithProgress({
      ...source,
      inputs,
      out,
      model,
      shard,
      threads,
      read,
      measure,
      outputs: [...only, ...also],
    });
  });
  if (!summary) return;
  for (const note of summary.notes) warn(note);
  const { unmatched } = summary;
  if (unmatched.length > 0) {
    const names = someOf(unmatched.slice(0, NAMES_SHOWN), unmatched.length);
    warn(`No image was found for ${counted(unmatched.length, "label file")}: ${names}.`);
  }
  (await import("./batch-summary.js")).printRunSummary(out, summary);
}

function measureOptionsFrom(flags: BatchFlags): BatchOptions["measure"] {
  const { shave, percentiles, hottest, reference, classEmissivity, fahrenheit, split } = flags;
  return { shave, percentiles, hottestPercent: hottest, reference, classEmissivity, fahrenheit, split };
}

/** Runs a batch with a progress bar. Gives nothing if the user stopped it. */
export async function runWithProgress(options: BatchOptions): Promise<BatchSummary | undefined> {
  const { runBatch } = await import("../batch/run/run-batch.js");
  const progress = startProgress(options.masks === undefined ? "Segmenting" : "Measuring");
  const interruption = new AbortController();
  const interrupt = () => interruption.abort();
  process.once("SIGINT", interrupt);
  try {
    return await runBatch({
      ...options,
      signal: interruption.signal,
      onProgress: ({ done, total, fraction }) =>
        progress.update(fraction, `${done} of ${counted(total, "frame")}`),
    });
  } catch (error) {
    if (!interruption.signal.aborted) throw error;
    progress.stop();
    warn("Stopped. The same command resumes from here.");
    process.exitCode = INTERRUPTED;
    return undefined;
  } finally {
    progress.stop();
    process.off("SIGINT", interrupt);
  }
}
