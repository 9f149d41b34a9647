import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { threadId } from "node:worker_threads";
import { atFile, errorCode } from "./file-errors.js";

export type Piece = string | Uint8Array;
/** A file's contents, whole or as pieces that need not all be in memory. */
export type Contents = Piece | Iterable<Piece>;

export function piecesOf(contents: Contents): Iterable<Piece> {
  return typeof contents === "string" || contents instanceof Uint8Array ? [contents] : contents;
}

/**
 * Replaces a file in one step, making its folder if need be: a reader sees the old or the new, never a part.
 * The `atomically` package cannot do this job: on a full disk it puts the cut file in place without an error.
 */
export function writeAtomically(path: string, contents: Contents): void {
  const draft = join(dirname(path), `.${basename(path)}.${process.pid}-${threadId}.part`);
  atFile(path, () => {
    try {
      writePieces(draft, contents, { durable: true });
      renameSync(draft, path);
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  });
}

/** Writes a file and its folder. A `durable` write waits for the disk, so that it outlives a power cut. */
export function writePieces(path: string, contents: Contents, { durable = false } = {}): void {
  mkdirSync(dirname(path), { recursive: true });
  const descriptor = openSync(path, "w");
  try {
    for (const piece of piecesOf(contents)) writeFileSync(descriptor, piece);
    if (durable) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Whether a process on this machine has this number. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== "ESRCH";
  }
}
