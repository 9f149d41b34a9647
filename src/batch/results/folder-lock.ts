import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../core/input-error.js";
import { atFile, errorCode } from "../file-errors.js";
import { statePath } from "../output-folder.js";

const BEAT_MILLISECONDS = 500;
/** A lock that stays unchanged this long was left by a run that died. */
const SILENCE_MILLISECONDS = 10_000;

/**
 * Runs work as the only writer of a folder. The holder keeps rewriting the lock, so a lock left by a killed
 * run, even on another machine, is told from a live one and never has to be removed by hand.
 */
export async function withFolderLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const path = statePath(folder, "lock");
  let beats = 0;
  const beat = (flag: string) => writeFileSync(path, `${process.pid}\n${hostname()}\n${beats++}`, { flag });
  for (;;) {
    try {
      atFile(path, () => beat("wx"));
      break;
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
    if (await isAlive(path)) {
      throw new InputError("folder-busy", {
        at: { file: folder },
        problem: "another run is writing to this folder",
        remedy: "Wait for it to end, or give this one a folder of its own; each shard needs one.",
      });
    }
    rmSync(path, { force: true });
  }
  const timer = setInterval(() => attempt(() => beat("r+")), BEAT_MILLISECONDS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    rmSync(path, { force: true });
  }
}

async function isAlive(path: string): Promise<boolean> {
  const read = () => attempt(() => readFileSync(path, "utf8"));
  const first = read();
  const [pid, host] = first?.split("\n") ?? [];
  if (host === hostname() && !processExists(Number(pid))) return false;
  for (let waited = 0; first !== undefined && waited < SILENCE_MILLISECONDS; waited += 100) {
    await sleep(100);
    const now = read();
    if (now !== first) return now !== undefined;
  }
  return false;
}

function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== "ESRCH";
  }
}

/** The lock may vanish at any moment, and a fault of the disk shows in the run's own writes. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
