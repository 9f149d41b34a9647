import { errorCode } from "../batch/files/file-errors.js";
import type { OutputKind } from "../batch/results/result-layout.js";
import type { BatchOptions } from "../batch/run/options.js";
import type { BatchSummary } from "../batch/run/run-folder.js";
import { counted } from "../core/wording.js";
import type { BatchFlags } from "./batch-options.js";
import { readOptionsFrom } from "./frame-options.js";
import { type Progress, startProgress } from "./progress.js";
import { inFlags, warn } from "./terminal.js";
import { ensureWeights } from "./weights.js";

const INTERRUPTED = 130;

/** What `segment` and `measure` do with their flags. */
export async function runCommand(
  command: "segment" | "measure",
  inputs: readonly string[],
  flags: BatchFlags,
  defaults: readonly OutputKind[],
): Promise<void> {
  const { measureFolder, segmentFolder } = await import("../batch/run/run-folder.js");
  const { only = defaults, also = [] } = flags;
  const { shave, percentiles, hottest: hottestPercent, reference, classEmissivity } = flags;
  const { fahrenheit, split, instances, minPixels } = flags;
  const options = {
    ...flags,
    reword: inFlags,
    outputs: [...only, ...also],
    read: readOptionsFrom(flags),
    measure: {
      shave,
      percentiles,
      hottestPercent,
      reference,
      classEmissivity,
      fahrenheit,
      split,
      instances,
      minPixels,
    },
  };
  if (fahrenheit && (flags.above ?? flags.below ?? flags.span ?? flags.blackbody) !== undefined)
    warn("The results are in °F, but the temperatures in your options are read as °C.");
  const segment = () =>
    withProgress("Segmenting", (hooks) => segmentFolder(inputs, { ...options, ...hooks }));
  // The library never downloads, so it says when the model needs weights that are not here.
  const fetchWeights = async (error: unknown) => {
    if (errorCode(error) !== "missing-weights") throw error;
    await ensureWeights("backbone", flags.models);
    return segment();
  };
  const summary = await (command === "segment"
    ? segment().catch(fetchWeights)
    : withProgress("Measuring", (hooks) => measureFolder(inputs, { ...options, ...hooks })));
  if (summary) (await import("./batch-summary.js")).printRunSummary(flags.out, summary);
}

/** Runs a batch with a progress bar. Gives nothing if the user stopped it. */
export async function withProgress(
  title: string,
  run: (hooks: Pick<BatchOptions, "signal" | "onProgress" | "onNote">) => Promise<BatchSummary>,
): Promise<BatchSummary | undefined> {
  let progress: Progress | undefined;
  const interruption = new AbortController();
  const { signal } = interruption;
  const interrupt = () => (signal.aborted ? process.exit(INTERRUPTED) : interruption.abort());
  process.on("SIGINT", interrupt);
  try {
    return await run({
      signal,
      onNote: warn,
      onProgress({ done, total, fraction }) {
        // The notes come first, and would break into the bar.
        progress ??= startProgress(title);
        progress.update(fraction, `${done} of ${counted(total, "frame")}`);
      },
    }).finally(() => progress?.stop());
  } catch (error) {
    if (!signal.aborted) throw error;
    warn("Stopped. The same command resumes from here.");
    process.exitCode = INTERRUPTED;
    return undefined;
  } finally {
    process.off("SIGINT", interrupt);
  }
}
