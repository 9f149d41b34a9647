// What `thermologit train` does. Training never yields, so it is cancelled by ending this thread.
import { type FileTrainOptions, loadExamples, trainFromFiles } from "../../batch/examples.js";
import type { InputFile } from "../../batch/index.js";
import { serve } from "../../batch/workers/pool-worker.js";
import type { JobProgress } from "../protocol.js";

export interface TrainingTask extends Pick<FileTrainOptions, "read" | "backbone" | "models"> {
  readonly inputs: readonly InputFile[];
  readonly labels: string;
}

async function train({ inputs, labels, ...options }: TrainingTask, report: (progress: JobProgress) => void) {
  // The page lists the files that cannot be used.
  const loaded = await loadExamples(inputs, labels, { read: options.read, onError() {} });
  const onProgress = (fraction: number, phase: string) => report({ kind: "train", fraction, phase });
  return trainFromFiles(inputs, loaded, { ...options, onProgress });
}

export default serve(() => train, { allCores: true });
