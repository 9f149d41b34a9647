import { setFlagsFromString } from "node:v8";
import type { OutputKind } from "../batch/results/result-layout.js";
import { type BatchOptions, type BatchSummary, runBatch } from "../batch/run/run-batch.js";
import { counted } from "../core/counted.js";
import type { BatchFlags } from "./batch-options.js";
import { printRunSummary } from "./batch-summary.js";
import { findInputs } from "./find-inputs.js";
import { readOptionsFrom } from "./frame-options.js";
import { startProgress } from "./progress.js";
import { someOf, warn } from "./terminal.js";

const INTERRUPTED = 130;

/** The common part of `segment` and `measure`. */
export async function runAndReport(
  paths: readonly string[],
  flags: BatchFlags,
  defaults: readonly OutputKind[],
  source: Pick<BatchOptions, "model" | "find" | "masks" | "corrections">,
): Promise<void> {
  keepHeapSmall();
  const { out, shard, workers, only = defaults, also = [] } = flags;
  const {
    shave,
    percentiles,
    hottest: hottestPercent,
    reference,
    classEmissivity,
    fahrenheit,
    split,
  } = flags;
  const summary = await runWithProgress({
    ...source,
    ...{ out, shard, workers, outputs: [...only, ...also] },
    inputs: findInputs(paths, source.masks ?? source.corrections),
    read: readOptionsFrom(flags),
    measure: { shave, percentiles, hottestPercent, reference, classEmissivity, fahrenheit, split },
  });
  if (!summary) return;
  for (const note of summary.notes) warn(note);
  if (summary.unmatched.length > 0) {
    warn(
      `No image was found for ${counted(summary.unmatched.length, "label file")}: ${someOf(summary.unmatched)}.`,
    );
  }
  printRunSummary(out, summary);
}

/** Left alone, V8 lets garbage grow to four times what is alive, and a long run looks like a leak. */
function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=20");
  setFlagsFromString("--semi-space-growth-factor=1");
}

/** Runs a batch with a progress bar. Gives nothing if the user stopped it. */
export async function runWithProgress(options: BatchOptions): Promise<BatchSummary | undefined> {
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
