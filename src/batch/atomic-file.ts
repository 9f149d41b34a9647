import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { threadId } from "node:worker_threads";
import { atFile } from "./file-errors.js";

export type Piece = string | Uint8Array;
/** A file's contents, whole or as pieces that need not all be in memory. */
export type Contents = Piece | Iterable<Piece>;

interface AtomicOptions {
  /** Where the file is assembled; on the same disk. Default: a hidden name beside it. */
  readonly draft?: string;
  /** Wait for the disk, so that the file also outlives a power cut. Default true. */
  readonly durable?: boolean;
  /** Runs when the draft is complete. If it throws, the old file stays. */
  readonly beforeRename?: () => void;
}

export function piecesOf(contents: Contents): Iterable<Piece> {
  return typeof contents === "string" || contents instanceof Uint8Array ? [contents] : contents;
}

/** Replaces a file in one step, making its folder if need be: a reader sees the old or the new, never a part. */
export function writeAtomically(path: string, contents: Contents, options: AtomicOptions = {}): void {
  const { draft = join(dirname(path), `.${basename(path)}.${process.pid}-${threadId}.part`) } = options;
  atFile(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeDraft(draft, contents, options.durable ?? true);
      options.beforeRename?.();
      renameSync(draft, path);
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  });
}

function writeDraft(draft: string, contents: Contents, durable: boolean): void {
  const descriptor = openSync(draft, "w");
  try {
    for (const piece of piecesOf(contents)) writeFileSync(descriptor, piece);
    if (durable) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
