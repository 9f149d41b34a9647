import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { threadId } from "node:worker_threads";
import { atFile, errorCode } from "./file-errors.js";

export type Piece = string | Uint8Array;
/** A file's contents, whole or as pieces that need not all be in memory. */
export type Contents = Piece | Iterable<Piece>;

const DRAFT = /^\.(.*)\.(\d+)-\d+\.part$/;
/** A draft this old is no longer being written, not even by another machine. */
const ABANDONED_MILLISECONDS = 3_600_000;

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
    makeFolder(dirname(path));
    removeAbandonedDrafts(path);
    try {
      writePieces(draft, contents, { durable: true });
      renameSync(draft, path);
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  });
}

/** Clears away what killed processes left beside a file. */
function removeAbandonedDrafts(path: string): void {
  for (const entry of readdirSync(dirname(path))) {
    const [, name, pid] = DRAFT.exec(entry) ?? [];
    if (!pid || isRunning(Number(pid))) continue;
    const draft = join(dirname(path), entry);
    const age = Date.now() - (statSync(draft, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (name === basename(path) || age > ABANDONED_MILLISECONDS) rmSync(draft, { force: true });
  }
}

/** Throws if a file could not be made in this folder, which need not exist yet, or if it is no folder. */
export function checkWritable(folder: string): void {
  const parent = dirname(resolve(folder));
  if (existsSync(folder) || parent === resolve(folder)) accessSync(`${folder}/.`, constants.W_OK);
  else checkWritable(parent);
}

export function makeFolder(path: string): void {
  if (existsSync(path)) return;
  // On a read-only disk, `mkdir` would report a missing parent.
  checkWritable(path);
  mkdirSync(path, { recursive: true });
}

/** Writes a file and its folder. A `durable` write waits for the disk, so that it outlives a power cut. */
export function writePieces(path: string, contents: Contents, { durable = false } = {}): void {
  makeFolder(dirname(path));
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
