// Runs the backbone on one core, and leaves the others to painting.

import { type ModelsOption, openBackbone } from "../../batch/weights/index.js";
import { serve } from "../../batch/workers/pool-worker.js";
import { inSharedMemory } from "../../core/shared-memory.js";
import { embedFrame, type Segmenter } from "../../segment/index.js";
import type { Frame } from "../../thermal/index.js";
import { passInputError } from "./files.js";

export interface FeatureTask {
  readonly frame: Frame;
  readonly model?: Segmenter;
}

export default serve(async (options: ModelsOption) => {
  const backbone = await openBackbone({ ...options, threads: 1 });
  return async ({ frame, model }: FeatureTask) => {
    try {
      const embedding = await embedFrame(backbone, frame, model);
      return { ...embedding, values: inSharedMemory(embedding.values) };
    } catch (error) {
      // Segmenting such a frame says what is wrong with it.
      passInputError(error);
      return undefined;
    }
  };
});
