import { type Inputs, listInputs } from "../inputs/list-inputs.js";
import { holdsResults } from "../inputs/walk.js";
import type { FolderSummary } from "../results/result-folder.js";
import { type Service, withPool } from "../workers/pool.js";
import type { FrameSetup, FrameTask, TaskOutcome } from "./frame-task.js";
import type { MeasureFolderOptions, RunOptions, SegmentFolderOptions } from "./options.js";
import type { Reuse } from "./run-frames.js";

export interface BatchSummary extends FolderSummary, Readonly<Reuse> {}

const FRAMES: Service<FrameSetup, FrameTask, TaskOutcome, number> = {
  script: new URL("./frames.worker.js", import.meta.url),
  handful: 8,
  load: async () => (await import("./process-frames.js")).frameProcessor,
};

/**
 * Finds the region in every frame of the inputs, measures it and writes the results. A frame that fails is listed
 * and the others finish. However a run ends, the next one with the same options does only what is left.
 */
export function segmentFolder(inputs: Inputs, options: SegmentFolderOptions): Promise<BatchSummary> {
  return runFolder(inputs, { ...options, command: "segment", labels: undefined });
}

/** Like `segmentFolder`, for regions that the user gives. */
export function measureFolder(inputs: Inputs, options: MeasureFolderOptions): Promise<BatchSummary> {
  return runFolder(inputs, { ...options, command: "measure" });
}

async function runFolder(given: Inputs, options: RunOptions): Promise<BatchSummary> {
  const { out, shard, workers, signal, labels, corrections, metadata, onNote } = options;
  const inputs = listInputs(given, { labels: labels ?? corrections, metadata, onNote });
  return withPool(
    workers,
    async (pool) => {
      // A run that resumes may have nothing left for workers to do.
      if (!holdsResults(out)) pool.warmUp(FRAMES, Math.ceil(inputs.length / (shard?.count ?? 1)));
      // Most of the code loads while the workers start.
      const { planRun } = await import("./plan.js");
      const { runFrames } = await import("./run-frames.js");
      const { writeResults } = await import("../results/result-folder.js");
      const plan = await planRun(inputs, options, pool);
      const counts = { reused: 0, kept: 0 };
      const summary = await writeResults(options, plan.setup.run, pool, (record) =>
        runFrames(plan, pool.use(FRAMES, plan.setup), record, options, counts),
      );
      return { ...summary, ...counts };
    },
    signal,
  );
}
