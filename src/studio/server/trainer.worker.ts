// Trains the full model. Training never yields, so it is cancelled by ending this thread.
import { parentPort, workerData } from "node:worker_threads";
import { trainSegmenter } from "../../segment/index.js";
import type { Lesson } from "./lessons.js";
import type { TrainingNews } from "./trainer.js";

const { examples, classes }: Lesson = workerData;
const tell = (news: TrainingNews) => parentPort?.postMessage(news);

tell({
  model: trainSegmenter(examples, { classes, onProgress: (fraction, phase) => tell({ fraction, phase }) }),
});
