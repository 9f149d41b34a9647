import { parentPort } from "node:worker_threads";
import { limitThreads } from "../../kernels/threads.js";
import { type Message, serviceHost } from "./services.js";
import { collectGarbageIfDue } from "./small-heaps.js";

// The other cores are busy with frames of their own.
limitThreads(1);

const handle = serviceHost();
parentPort?.on("message", async (message: Message) => {
  const outcome = await handle(message);
  if (!("task" in message)) return;
  parentPort?.postMessage(outcome);
  collectGarbageIfDue();
});
