import { parentPort } from "node:worker_threads";
import { limitThreads } from "../../kernels/threads.js";
import { inTurn } from "./in-turn.js";
import { type Message, serviceHost } from "./services.js";
import { keepOwnHeapSmall } from "./small-heaps.js";

// The other cores are busy with frames of their own.
limitThreads(1);
const collectGarbageIfDue = keepOwnHeapSmall();

const [handle, queue] = [serviceHost(), inTurn()];
parentPort?.on("message", async (message: Message) => {
  const outcome = await queue(() => handle(message));
  if (!("task" in message)) return;
  parentPort?.postMessage(outcome);
  collectGarbageIfDue();
});
