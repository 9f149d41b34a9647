import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../core/input-error.js";
import { differenceFrom, type WeightsFile, weightsUrl } from "../../pretrained/weights.js";
import { writeAtomically } from "../files/atomic-file.js";
import { errorCode, explainFileError } from "../files/file-errors.js";
import { findWeights, type ModelsOption, storedPath } from "./folder.js";

export interface DownloadOptions extends ModelsOption {
  readonly signal?: AbortSignal;
  /** Called before anything is fetched, and not at all if the weights are there. */
  readonly onStart?: (file: WeightsFile & { readonly url: string; readonly path: string }) => void;
  readonly onProgress?: (received: number, total: number) => void;
}

/** Hugging Face's own client waits as long. */
const STALL_SECONDS = 10;
const LOCK_POLL_MILLISECONDS = 250;

/** Gives the file's path, after fetching it if it is not there. Of several processes, only one fetches. */
export async function download(file: WeightsFile, options: DownloadOptions): Promise<string> {
  const present = findWeights(file, options);
  if (present) return present;
  const path = storedPath(file, options);
  const url = weightsUrl(file, process.env.HF_ENDPOINT?.replace(/\/+$/, "") || undefined);
  try {
    if (/^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? "")) throw new Error("HF_HUB_OFFLINE is set");
    mkdirSync(dirname(path), { recursive: true });
    options.onStart?.({ ...file, url, path });
    const unlock = await waitForLock(path, options.signal);
    try {
      if (!findWeights(file, options)) writeAtomically(path, await receive(file, url, options));
    } finally {
      // The lock is gone already if another process took it for stale.
      await unlock().catch(() => {});
    }
    return path;
  } catch (error) {
    options.signal?.throwIfAborted();
    throw new InputError("download-failed", {
      problem: `the weights of ${file.title} could not be downloaded: ${reasonOf(error)}`,
      remedy: `Try again, or fetch ${weightsUrl(file)} on another machine and give its folder as \`models\`.`,
      cause: error,
    });
  }
}

async function waitForLock(path: string, signal?: AbortSignal): Promise<() => Promise<void>> {
  const { lock } = await import("proper-lockfile");
  for (;;) {
    try {
      // Losing the lock costs a second download at worst, since the file is replaced in one step.
      return await lock(path, { realpath: false, onCompromised: () => {} });
    } catch (error) {
      if (errorCode(error) !== "ELOCKED") throw error;
    }
    await sleep(LOCK_POLL_MILLISECONDS, undefined, { signal });
  }
}

/** The bytes stay in memory until they are checked, so an interrupted download leaves nothing behind. */
async function receive(
  file: WeightsFile,
  url: string,
  { signal, onProgress }: DownloadOptions,
): Promise<Uint8Array> {
  const seconds = Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT) || STALL_SECONDS;
  const stop = new AbortController();
  const stall = setTimeout(() => stop.abort(new Error(`nothing came for ${seconds} s`)), 1000 * seconds);
  try {
    const response = await fetch(url, {
      signal: AbortSignal.any(signal ? [signal, stop.signal] : [stop.signal]),
    });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const bytes = new Uint8Array(file.bytes);
    let received = 0;
    for await (const piece of response.body as unknown as AsyncIterable<Uint8Array>) {
      if (received + piece.length > file.bytes) throw new Error(`there are more than ${file.bytes} bytes`);
      bytes.set(piece, received);
      received += piece.length;
      stall.refresh();
      onProgress?.(received, file.bytes);
    }
    const difference = await differenceFrom(file, bytes.subarray(0, received));
    if (difference) throw new Error(difference);
    return bytes;
  } finally {
    clearTimeout(stall);
    stop.abort();
  }
}

function reasonOf(thrown: unknown): string {
  const error = explainFileError(thrown) as Error;
  if (error instanceof InputError) return `${error.at.file}: ${error.problem}`;
  // `fetch` says only "fetch failed" or "terminated", and keeps the reason in the cause.
  const cause = error.cause instanceof Error ? error.cause.message || errorCode(error.cause) : undefined;
  return cause ? `the connection failed (${cause})` : error.message;
}
