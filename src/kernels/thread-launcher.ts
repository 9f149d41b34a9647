import { kernelInstance } from "./instance.js";
import { openTaskQueue } from "./task-queue.js";

// `getBuiltinModule` keeps `node:` imports out of sight of bundlers.
const nodeProcess = typeof process === "undefined" ? undefined : process;

const SERVE_SOURCE = `({ state, memory, module }) => {
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  const queue = (${openTaskQueue})(state, memory, exports);
  for (;;) { queue.awaitWork(); queue.drain(); }
}`;

/** How many threads could run kernels here, the calling one included. `THERMOLOGIT_THREADS` overrides it. */
export function availableThreads(): number {
  if (typeof SharedArrayBuffer === "undefined") return 1;
  if (nodeProcess?.getBuiltinModule) {
    const setting = Math.floor(Number(nodeProcess.env.THERMOLOGIT_THREADS));
    return setting >= 1 ? setting : nodeProcess.getBuiltinModule("node:os").availableParallelism();
  }
  // A page's main thread may not wait for others.
  return "WorkerGlobalScope" in globalThis && crossOriginIsolated ? navigator.hardwareConcurrency : 1;
}

/** Starts one thread that serves the queue. It never keeps the process alive. */
export function launchThread(state: Int32Array): void {
  const { memory, module } = kernelInstance();
  const shared = { state, memory, module };
  if (nodeProcess?.getBuiltinModule) {
    const { Worker } = nodeProcess.getBuiltinModule("node:worker_threads");
    const source = `(${SERVE_SOURCE})(require("node:worker_threads").workerData)`;
    const worker = new Worker(source, { eval: true, workerData: shared, execArgv: [] });
    // A thread that fails to start claims nothing, so the caller simply does all the tasks.
    worker.on("error", () => {}).unref();
  } else {
    const script = new Blob([`onmessage = ({ data }) => (${SERVE_SOURCE})(data)`], {
      type: "text/javascript",
    });
    new Worker(URL.createObjectURL(script)).postMessage(shared);
  }
}
