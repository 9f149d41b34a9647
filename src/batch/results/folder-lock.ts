import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { lock } from "proper-lockfile";
import { InputError } from "../../core/input-error.js";
import { isRunning } from "../files/atomic-file.js";
import { errorCode } from "../files/file-errors.js";
import { statePath } from "../files/journal.js";

/** The holder keeps touching the lock, so one that is this old was left by a run that died. */
const STALE_SECONDS = 10;

// Node ignores this signal, so that a file beyond `ulimit -f` is an error that can be explained. The lock's library
// would end the process on it, unless somebody else listens too.
process.on("SIGXFSZ", () => {});

/** Runs work as the only writer of a folder. The lock of a killed run never has to be removed by hand. */
export async function withFolderLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const holderPath = statePath(folder, "lock");
  const lockfilePath = statePath(folder, "locked");
  const [pid, host] = existsSync(holderPath) ? readFileSync(holderPath, "utf8").split("\n") : [];
  // On this machine there is no need to wait and see whether the holder is alive.
  const isLocal = host === hostname();
  if (isLocal && !isRunning(Number(pid))) rmSync(lockfilePath, { recursive: true, force: true });
  const release = await lock(folder, {
    lockfilePath,
    stale: 1000 * STALE_SECONDS,
    retries: { retries: isLocal ? 0 : STALE_SECONDS + 2, factor: 1 },
    // The default ends the process. A lost lock shows below, when it is released.
    onCompromised: () => {},
  }).catch((error) => {
    throw errorCode(error) === "ELOCKED" ? busyError(folder) : error;
  });
  try {
    writeFileSync(holderPath, `${process.pid}\n${hostname()}`);
    return await work();
  } finally {
    rmSync(holderPath, { force: true });
    await release().catch(() => Promise.reject(busyError(folder)));
  }
}

function busyError(folder: string): InputError {
  return new InputError("folder-busy", {
    at: { file: folder },
    problem: "another run is writing to this folder",
    remedy: "Wait for it to end, or give this one a folder of its own; each shard needs one.",
  });
}
