import { statSync } from "node:fs";
import { DEFAULT_OUTPUTS } from "../../batch/results/result-layout.js";
import type { Find } from "../../segment/unsupervised/find-choices.js";
import type { BatchFlags } from "../batch-options.js";
import { runAndReport } from "../batch-run.js";

interface SegmentFlags extends BatchFlags {
  readonly model?: string;
  readonly find?: Find;
  readonly corrections?: string;
}

export async function segment(inputs: string[], flags: SegmentFlags): Promise<void> {
  const { model: modelFile, find, corrections } = flags;
  // A mistyped folder must not pass for one without corrections.
  if (corrections !== undefined) statSync(corrections);
  await runAndReport(inputs, flags, DEFAULT_OUTPUTS, { modelFile, find, corrections });
}
