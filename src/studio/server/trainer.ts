import { on } from "node:events";
import { Worker } from "node:worker_threads";
import type { Segmenter } from "../../segment/index.js";
import type { Lesson } from "./lessons.js";

export type TrainingNews =
  { readonly fraction: number; readonly phase: string } | { readonly model: Segmenter };

/** What `thermologit train` does, on a thread of its own. */
export async function trainFullModel(
  lesson: Lesson,
  signal: AbortSignal,
  onProgress: (fraction: number, phase: string) => void,
): Promise<Segmenter> {
  const worker = new Worker(new URL("./trainer.worker.js", import.meta.url), { workerData: lesson });
  try {
    for await (const [news] of on(worker, "message", { signal }) as AsyncIterable<[TrainingNews]>) {
      if ("model" in news) return news.model;
      onProgress(news.fraction, news.phase);
    }
    throw new Error("Training stopped without a model.");
  } finally {
    await worker.terminate();
  }
}
