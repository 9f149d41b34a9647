// What `thermologit train` does. Training never yields, so it is cancelled by ending this thread.
import { loadExamples } from "../../batch/examples.js";
import type { InputFile } from "../../batch/inputs/input-names.js";
import { serve } from "../../batch/pool-worker.js";
import { trainSegmenter } from "../../segment/index.js";
import type { ReadOptions } from "../../thermal/index.js";
import type { JobProgress } from "../protocol.js";

export interface TrainingTask {
  readonly inputs: readonly InputFile[];
  readonly labels: string;
  readonly read: ReadOptions;
}

async function train({ inputs, labels, read }: TrainingTask, report: (progress: JobProgress) => void) {
  // The page lists the files that cannot be used.
  const { examples, classes } = await loadExamples(inputs as never, labels, { read, onError() {} });
  const onProgress = (fraction: number, phase: string) => report({ kind: "train", fraction, phase });
  return trainSegmenter(examples, { classes, onProgress });
}

export default serve(() => train, { allCores: true });
