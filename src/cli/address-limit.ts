import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";

// Node reserves 10 GB of addresses for every WebAssembly memory, so that the processor catches stray accesses.
// Clusters often allow a job less than that (`ulimit -v`). Only a flag at Node's start can switch it off.
const CHECKED_ACCESS = "--disable-wasm-trap-handler";

const GIB = 2 ** 30;
const PAGE_BYTES = 65_536;
const MOST_PAGES = 65_536;
/** Kept free for Node itself. */
const NODE_BYTES = 2 * GIB;
const BYTES_A_THREAD = 12 * GIB;
/** The kernels', and those of the codecs and the networks' runtime. Tables need only the first. */
const MEMORIES = { aThread: 4, mainThread: 3 };
const TABLE_COMMANDS = ["fit", "predict"];

/** Whether this process has too few addresses for WebAssembly as Node starts it. */
export function needsRelaunch(): boolean {
  return addressLimit() < Infinity && !process.execArgv.includes(CHECKED_ACCESS);
}

/** Runs the same command in a Node that shares the addresses out, and ends as that does. */
export async function relaunch(): Promise<void> {
  const limit = addressLimit();
  const threads = Math.max(1, Math.min(availableParallelism(), Math.floor(limit / BYTES_A_THREAD)));
  const memories = TABLE_COMMANDS.includes(process.argv[2])
    ? 1
    : MEMORIES.mainThread + threads * MEMORIES.aThread;
  const pages = Math.floor(Math.max(limit - NODE_BYTES, limit / 4) / memories / PAGE_BYTES);
  const flags = [...process.execArgv, CHECKED_ACCESS, `--wasm-max-mem-pages=${Math.min(pages, MOST_PAGES)}`];
  // The C library would reserve 64 MB more for each thread.
  const env = { THERMOLOGIT_THREADS: String(threads), MALLOC_ARENA_MAX: "2", ...process.env };
  const child = spawn(process.execPath, [...flags, ...process.argv.slice(1)], { stdio: "inherit", env });
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  // A terminal sends Ctrl-C to both processes, and a second one would cut the clean stop short.
  for (const signal of signals)
    process.on(signal, () => (signal !== "SIGINT" || !process.stdin.isTTY) && child.kill(signal));
  const [code, signal] = await once(child, "exit");
  for (const name of signals) process.removeAllListeners(name);
  if (signal) process.kill(process.pid, signal);
  process.exitCode = code;
}

/** In bytes. Only Linux enforces it. */
function addressLimit(): number {
  const limits = existsSync("/proc/self/limits") ? readFileSync("/proc/self/limits", "utf8") : "";
  return Number(/^Max address space\s+(\d+)/m.exec(limits)?.[1] ?? Infinity);
}
