import { parentPort, workerData } from "node:worker_threads";
import { limitThreads } from "../../kernels/threads.js";
import type { FrameTask } from "./frame-task.js";
import { frameProcessor } from "./process-frames.js";

// The other cores are busy with frames of their own.
limitThreads(1);

const processTask = frameProcessor(workerData);
let queue = Promise.resolve();
parentPort?.on("message", (task: FrameTask) => {
  queue = queue.then(async () => parentPort?.postMessage(await processTask(task)));
});
